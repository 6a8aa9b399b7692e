// The real drivers' dispatch tables as they were, and the recorder's own way to them.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <string>

#include "calls.h"

namespace cl {

DECLARE(GetContextInfo, Query<Id, uint32_t>);
DECLARE(GetMemObjectInfo, Query<Id, uint32_t>);
DECLARE(GetImageInfo, Query<Id, uint32_t>);
DECLARE(GetSamplerInfo, Query<Id, uint32_t>);
DECLARE(RetainEvent, Routine<Id>);

inline std::string TextOf(const Bytes& answer) { return {answer.begin(), std::find(answer.begin(), answer.end(), 0)}; }

template <class T>
std::vector<T> ListOf(const Bytes& answer) {
  std::vector<T> items(answer.size() / sizeof(T));
  if (!items.empty()) std::memcpy(items.data(), answer.data(), items.size() * sizeof(T));
  return items;
}

}  // namespace cl

namespace recorder {

constexpr int kMaxDrivers = 6;

struct Driver {
  void** patched;
  void* original[kSlots];
};

inline Driver drivers[kMaxDrivers];
inline std::atomic<int> driverCount;

// Every OpenCL object starts with a pointer to its driver's table.
inline void** TableOf(Id object) { return *static_cast<void***>(object); }

inline void* OriginalOf(Id object, Slot slot) {
  void** table = TableOf(object);
  for (int i = 0; i < driverCount; i++)
    if (drivers[i].patched == table) return drivers[i].original[slot];
  return table[slot];
}

template <Slot slot, class Result, class... Args>
Result Forward(Id object, Args... args) {
  return reinterpret_cast<Result (*)(Id, Args...)>(OriginalOf(object, slot))(object, args...);
}

template <Slot slot, class... Args>
void Bind(cl::Routine<Id, Args...>& routine) {
  routine.address = reinterpret_cast<void*>(Forward<slot, int32_t, Args...>);
}

// The routines of api.h then go past the wrappers, so the recorder never records itself.
inline void BindOwnCalls() {
#define BIND(name) Bind<k##name>(cl::name);
  BIND(GetPlatformInfo) BIND(GetDeviceInfo) BIND(GetContextInfo) BIND(GetSupportedImageFormats) BIND(GetSamplerInfo);
  BIND(GetProgramInfo) BIND(GetProgramBuildInfo) BIND(GetKernelInfo) BIND(GetKernelWorkGroupInfo);
  BIND(GetMemObjectInfo) BIND(GetImageInfo) BIND(ReleaseMemObject);
  BIND(EnqueueReadBuffer) BIND(EnqueueReadImage) BIND(EnqueueCopyBuffer) BIND(EnqueueCopyImageToBuffer) BIND(Flush);
  BIND(GetEventInfo) BIND(GetEventProfilingInfo) BIND(RetainEvent) BIND(ReleaseEvent);
#undef BIND
}

inline bool Await(Id event) {
  return !reinterpret_cast<int32_t (*)(uint32_t, const Id*)>(OriginalOf(event, kWaitForEvents))(1, &event);
}

constexpr uint32_t kEventState = 0x11D3;

// 0 once the command is complete, and negative if it has failed.
inline int32_t StateOf(Id event) {
  int32_t state = 0;
  const int32_t status = cl::GetEventInfo.Try(event, kEventState, sizeof state, &state, nullptr);
  return status ? status : state;
}

}  // namespace recorder
