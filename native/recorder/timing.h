// Logs when each command ran, once it has ended.
#pragma once

#include <deque>

#include "call.h"

namespace recorder {

class Timing {
 public:
  // Takes over a reference to the event.
  void Watch(uint64_t call, Id event) {
    std::unique_lock lock(mutex_);
    running_.push_back({call, event});
    if (++sinceHarvest_ < kHarvestEvery) return;
    lock.unlock();
    Harvest();
  }

  // Commands mostly end in order, so it gives up after a few that have not.
  void Harvest() {
    std::vector<Command> unfinished;
    for (Command command; unfinished.size() < kPatience && Take(command);) {
      const int32_t state = StateOf(command.event);
      if (state > 0) unfinished.push_back(command);
      else Report(command, state);
    }
    std::lock_guard lock(mutex_);
    running_.insert(running_.begin(), unfinished.begin(), unfinished.end());
    sinceHarvest_ = 0;
  }

 private:
  static constexpr size_t kHarvestEvery = 1024, kPatience = 16;

  struct Command {
    uint64_t call;
    Id event;
  };

  bool Take(Command& command) {
    std::lock_guard lock(mutex_);
    if (running_.empty()) return false;
    command = running_.front();
    running_.pop_front();
    return true;
  }

  static void Report(const Command& command, int32_t state) {
    uint64_t times[3];
    const auto ask = [&](uint32_t query, uint64_t& time) {
      return !cl::GetEventProfilingInfo.Try(command.event, query, sizeof time, &time, nullptr);
    };
    if (state) log.Amend(command.call, Fields().Add("fault", state));
    else if (ask(0x1280, times[0]) && ask(0x1282, times[1]) && ask(0x1283, times[2]))
      log.Amend(command.call, Fields()
                                  .Add("waited", static_cast<int64_t>(times[1] - times[0]))
                                  .Add("took", static_cast<int64_t>(times[2] - times[1])));
    cl::ReleaseEvent.Try(command.event);
  }

  std::mutex mutex_;
  std::deque<Command> running_;
  size_t sinceHarvest_ = 0;
};

inline Timing& timing = *new Timing;

}  // namespace recorder
