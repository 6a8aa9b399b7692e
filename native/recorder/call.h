// One call of the program's, while it is on its way through the recorder.
#pragma once

#include "drivers.h"
#include "log.h"

namespace recorder {

struct Call {
  uint64_t number = 0;
  int32_t status = 0;
  // What it returns, if that is an object or a mapping.
  Id made = nullptr;
  Id queue = nullptr;
  // A command's wait list as the driver gets it.
  std::vector<Id> waits;
  // Every command gets one, whether or not the program asks.
  Id event = nullptr;
  // The program learns from it that commands have ended.
  bool synchronises = false;
  // A query that has succeeded is logged all the same.
  bool isTelling = false;
  // What is logged before the driver is called, and after.
  Fields given, outcome;

  const Id* waitList() const { return waits.empty() ? nullptr : waits.data(); }
};

}  // namespace recorder
