// Stores what a launch's memory holds before it and after it.
#pragma once

#include <list>

#include "contents.h"
#include "objects.h"

namespace recorder {

struct Subject {
  std::shared_ptr<Memory> memory;
  std::vector<uint32_t> arguments;
};

// Each memory once. Arguments that are different parts of one buffer get all of it, since the parts may overlap.
inline std::vector<Subject> SubjectsOf(Kernel& kernel) {
  const auto whole = [](const std::shared_ptr<Memory>& memory) { return memory->parent ? memory->parent : memory; };
  std::vector<Subject> subjects;
  std::lock_guard lock(kernel.mutex);
  for (const auto& [index, argument] : kernel.memories) {
    const std::shared_ptr<Memory> memory = argument.lock();
    if (!memory) continue;
    auto kin =
        std::find_if(subjects.begin(), subjects.end(), [&](auto& each) { return whole(each.memory) == whole(memory); });
    if (kin == subjects.end()) kin = subjects.insert(kin, {memory, {}});
    else if (kin->memory != memory) kin->memory = whole(memory);
    kin->arguments.push_back(index);
  }
  return subjects;
}

class Snapshots {
 public:
  // Reads the subjects once `waits` are over. Gives the reads that are still under way, which later commands must wait
  // for.
  std::vector<Id> Take(const Call& call, const char* moment, const std::vector<Subject>& subjects,
                       const std::vector<Id>& waits) {
    Snapshot snapshot{call.number, moment, call.event};
    const bool isDeferred = openUserEvents > 0;
    std::vector<Id> events;
    for (const Subject& subject : subjects) {
      Reading reading{subject.memory->handle, subject.arguments, Borrow(subject.memory->bytes), subject.memory->bytes};
      reading.event = Read(call.queue, *subject.memory, reading.bytes.data(), waits);
      if (!reading.event) continue;
      if (isDeferred) events.push_back(reading.event);
      snapshot.readings.push_back(std::move(reading));
    }
    if (!isDeferred) {
      Store(snapshot);
      return {};
    }
    cl::Flush.Try(call.queue);
    for (Id event : events) cl::RetainEvent.Try(event);
    std::lock_guard lock(mutex_);
    deferred_.push_back(std::move(snapshot));
    return events;
  }

  // A command that waits for a launch must not change its memory before that has been read. The events are retained.
  std::vector<Id> ReadsAfter(const std::vector<Id>& waits) {
    std::vector<Id> events;
    std::lock_guard lock(mutex_);
    for (const Snapshot& snapshot : deferred_) {
      if (!snapshot.launch || std::find(waits.begin(), waits.end(), snapshot.launch) == waits.end()) continue;
      for (const Reading& reading : snapshot.readings) events.push_back(reading.event);
    }
    for (Id event : events) cl::RetainEvent.Try(event);
    return events;
  }

  void Harvest() {
    std::list<Snapshot> taken;
    {
      std::lock_guard lock(mutex_);
      taken.swap(deferred_);
    }
    taken.remove_if([&](Snapshot& snapshot) {
      const auto isOver = [](const Reading& reading) { return StateOf(reading.event) <= 0; };
      const bool canEnd = !openUserEvents || std::all_of(snapshot.readings.begin(), snapshot.readings.end(), isOver);
      if (canEnd) Store(snapshot);
      return canEnd;
    });
    std::lock_guard lock(mutex_);
    deferred_.splice(deferred_.begin(), taken);
  }

 private:
  static constexpr size_t kSpares = 8;

  struct Reading {
    Id memory;
    std::vector<uint32_t> arguments;
    cl::Bytes bytes;
    size_t size;
    Id event = nullptr;
  };

  struct Snapshot {
    uint64_t call;
    const char* moment;
    Id launch;
    std::vector<Reading> readings = {};
  };

  // Fresh pages would cost more than the copy does.
  cl::Bytes Borrow(size_t size) {
    std::lock_guard lock(mutex_);
    const auto fit = std::find_if(spare_.begin(), spare_.end(), [&](auto& each) { return each.size() >= size; });
    if (fit == spare_.end()) return cl::Bytes(size);
    cl::Bytes bytes = std::move(*fit);
    spare_.erase(fit);
    return bytes;
  }

  void GiveBack(cl::Bytes bytes) {
    std::lock_guard lock(mutex_);
    spare_.push_back(std::move(bytes));
    if (spare_.size() > kSpares) spare_.pop_front();
  }

  static Id Read(Id queue, const Memory& memory, void* into, const std::vector<Id>& waits) {
    const size_t origin[3] = {};
    const uint32_t count = waits.size();
    const Id* list = count ? waits.data() : nullptr;
    const size_t* region = memory.region.data();
    Id event = nullptr;
    if (memory.isReadable) {
      if (memory.pixelBytes)
        cl::EnqueueReadImage.Try(queue, memory.handle, 0, origin, region, 0, 0, into, count, list, &event);
      else cl::EnqueueReadBuffer.Try(queue, memory.handle, 0, 0, memory.bytes, into, count, list, &event);
      return event;
    }
    // The host may not read it, but may read a copy. Dropping that flag instead would hide the program's own errors.
    int32_t status = 0;
    const Id copy = Forward<kCreateBuffer, Id>(memory.context, uint64_t{1}, memory.bytes, Id{}, &status);
    if (status) return nullptr;
    Id copied = nullptr;
    if (memory.pixelBytes)
      cl::EnqueueCopyImageToBuffer.Try(queue, memory.handle, copy, origin, region, 0, count, list, &copied);
    else cl::EnqueueCopyBuffer.Try(queue, memory.handle, copy, 0, 0, memory.bytes, count, list, &copied);
    if (copied) {
      cl::EnqueueReadBuffer.Try(queue, copy, 0, 0, memory.bytes, into, 1, &copied, &event);
      cl::ReleaseEvent.Try(copied);
    }
    cl::ReleaseMemObject.Try(copy);
    return event;
  }

  void Store(Snapshot& snapshot) {
    std::vector<Fields> stored;
    for (Reading& reading : snapshot.readings) {
      const bool isRead = Await(reading.event) && !StateOf(reading.event);
      const std::string name = isRead ? contents.Store(reading.bytes.data(), reading.size) : "";
      if (!name.empty())
        stored.push_back(Fields().Add("memory", reading.memory).Add("arguments", reading.arguments).Add("file", name));
      cl::ReleaseEvent.Try(reading.event);
      GiveBack(std::move(reading.bytes));
    }
    log.Amend(snapshot.call, Fields().Add(snapshot.moment, stored));
  }

  std::mutex mutex_;
  std::list<Snapshot> deferred_;
  std::list<cl::Bytes> spare_;
};

inline Snapshots& snapshots = *new Snapshots;

}  // namespace recorder
