// What the recorder must know of the program's live objects. Everything else is worked out from the log afterwards.
#pragma once

#include <array>
#include <memory>
#include <unordered_map>
#include <utility>

#include "call.h"

namespace recorder {

// No lock is held during a driver's call, which may run the program's callbacks.
template <class T>
class Registry {
 public:
  void Add(Id handle, std::shared_ptr<T> object) {
    std::lock_guard lock(mutex_);
    entries_[handle] = {std::move(object), 1};
  }

  std::shared_ptr<T> Find(Id handle) {
    std::lock_guard lock(mutex_);
    const auto found = entries_.find(handle);
    return found == entries_.end() ? nullptr : found->second.object;
  }

  void Retain(Id handle) {
    std::lock_guard lock(mutex_);
    if (const auto found = entries_.find(handle); found != entries_.end()) found->second.references++;
  }

  void Release(Id handle) {
    std::lock_guard lock(mutex_);
    const auto found = entries_.find(handle);
    if (found != entries_.end() && !--found->second.references) entries_.erase(found);
  }

 private:
  struct Entry {
    std::shared_ptr<T> object;
    int references;
  };
  std::mutex mutex_;
  std::unordered_map<Id, Entry> entries_;
};

struct Memory {
  Id handle, context;
  // An image's are packed, whatever its pitch.
  size_t bytes;
  bool isReadable;
  // The buffer that a sub-buffer is part of.
  std::shared_ptr<Memory> parent = nullptr;
  // Both are 0 for a buffer.
  size_t pixelBytes = 0;
  std::array<size_t, 3> region = {};
  // The rows of an array of 1-D images lie a slice's pitch apart.
  bool hasRowsAsSlices = false;
};

struct Kernel {
  std::string name;
  // By argument. A kernel does not keep its memory alive, and neither does this.
  std::unordered_map<uint32_t, std::weak_ptr<Memory>> memories = {};
  std::mutex mutex = {};
};

struct Queue {
  Id device;
  // By the program's own wish. The recorder has all queues keep times.
  bool keepsTimes;
};

struct Program {
  std::string source;
};

inline Registry<Memory>* const memories = new Registry<Memory>;
inline Registry<Kernel>* const kernels = new Registry<Kernel>;
inline Registry<Queue>* const queues = new Registry<Queue>;
inline Registry<Program>* const programs = new Registry<Program>;

// While there is one, the recorder must not wait for a command: only the program can set it going.
inline std::atomic<int> openUserEvents;
inline std::atomic<uint64_t> commandCount;

}  // namespace recorder
