// The hooks of contexts, queues and events.
#pragma once

#include "descriptions.h"
#include "hook.h"
#include "read-guards.h"
#include "snapshots.h"

namespace recorder {

struct MakesContext : NoHook {
  template <class... Args>
  void After(Call& call, Args...) {
    if (call.status) return;
    std::vector<Fields> devices;
    for (Id each : cl::ListOf<Id>(cl::GetContextInfo.Ask(call.made, 0x1081))) devices.push_back(DescribeDevice(each));
    call.outcome.Add("limits", devices);
  }
};

constexpr uint64_t kProfiling = 2, kQueueProperties = 0x1093;

struct MakesQueue : NoHook {
  uint64_t asked = 0;
  template <class Properties>
  void After(Call& call, Id, Id device, Properties) {
    if (!call.status) queues->Add(call.made, std::make_shared<Queue>(Queue{device, (asked & kProfiling) != 0}));
  }
};

struct MakesQueueFromFlags : MakesQueue {
  void Before(Call&, Id&, Id&, uint64_t& flags) { asked = std::exchange(flags, flags | kProfiling); }
};

struct MakesQueueFromList : MakesQueue {
  std::vector<uint64_t> properties;
  void Note(Call& call, Id, Id, void* given) {
    for (auto* pair = static_cast<uint64_t*>(given); pair && *pair; pair += 2) {
      if (*pair == kQueueProperties) asked = pair[1];
      else properties.insert(properties.end(), pair, pair + 2);
    }
    properties.insert(properties.end(), {kQueueProperties, asked | kProfiling, 0});
    call.given.Add("flags", asked);
  }
  void Before(Call&, Id&, Id&, void*& given) { given = properties.data(); }
};

inline bool HidesTimes(Id queue) {
  const auto known = queues->Find(queue);
  return known && !known->keepsTimes;
}

struct AsksOfQueue : NoHook {
  void After(Call& call, Id queue, uint32_t query, size_t, void* answer, void*) {
    if (!call.status && answer && query == kQueueProperties && HidesTimes(queue))
      *static_cast<uint64_t*>(answer) &= ~kProfiling;
  }
};

// Waiting.

inline void BeginWaiting(Call& call, const std::vector<Id>& awaited = {}) {
  call.synchronises = true;
  readGuards.LiftFor(call.queue, awaited);
  uploads.Check(call, awaited);
}

struct Finishes : NoHook {
  void Before(Call& call, Id& queue) {
    call.queue = queue;
    BeginWaiting(call);
  }
};

struct WaitsForEvents : NoHook {
  void Before(Call& call, uint32_t& count, const Id*& events) {
    BeginWaiting(call, {events, events + (events ? count : 0)});
  }
};

struct SetsCallback : NoHook {
  void Before(Call& call, Id& event, int32_t&, void*&, void*&) { BeginWaiting(call, {event}); }
};

struct AsksOfEvent : NoHook {
  void After(Call& call, Id event, uint32_t query, size_t, void* answer, void*) {
    call.isTelling = call.synchronises =
        !call.status && answer && query == kEventState && !*static_cast<int32_t*>(answer);
    if (call.isTelling) readGuards.LiftFor(nullptr, {event});
  }
};

struct AsksForTimes : NoHook {
  static constexpr int32_t kNotAvailable = -7;
  void After(Call& call, Id event, uint32_t, size_t, void*, void*) {
    if (!call.status && HidesTimes(cl::GetEventInfo.As<Id>(event, 0x11D0))) call.status = kNotAvailable;
    call.isTelling = !call.status;
    if (call.isTelling) readGuards.LiftFor(nullptr, {event});
  }
};

struct Marks : NoHook {
  void After(Call& call, Id, void* event) {
    commandCount++;
    if (!call.status) call.outcome.Add("event", *static_cast<Id*>(event));
  }
};

struct MakesUserEvent : NoHook {
  void After(Call& call, Id) { openUserEvents += !call.status; }
};

struct EndsUserEvent : NoHook {
  void After(Call& call, Id, int32_t) { openUserEvents -= !call.status; }
};

}  // namespace recorder
