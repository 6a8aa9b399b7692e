// Notices when the program touches the target of a read before it can have waited for it. The read is finished at
// once, and the pages that lie wholly inside the target are closed until then. A correct program never meets them.
#pragma once

#include <pthread.h>
#include <signal.h>

#include "objects.h"
#include "uploads.h"

namespace recorder {

class ReadGuards {
 public:
  void Guard(const Call& call, const HostRegion& region) {
    if (!settings.guardsReads || call.synchronises || openUserEvents || !region.isDense()) return;
    const uintptr_t page = getpagesize();
    const uintptr_t from = (At(region.start) + page - 1) / page * page, to = At(region.end()) / page * page;
    if (from >= to || IsOnStack(from) || IsDrivers(from, to) || !Await(call.event)) return;
    std::lock_guard lock(mutex_);
    const auto free = std::find_if(std::begin(guards_), std::end(guards_), [](auto& each) { return !each.to; });
    if (free == std::end(guards_)) return;
    Listen();
    free->call = call.number;
    free->commands = commandCount;
    free->queue = call.queue;
    free->event = call.event;
    free->isTouched = false;
    free->from = from;
    free->to = to;
    mprotect(reinterpret_cast<void*>(from), to - from, PROT_NONE);
  }

  // For a wait. One for another queue or event cannot cover the last command that was enqueued.
  void LiftFor(Id queue, const std::vector<Id>& awaited) {
    LiftWhere([&](const Pages& guard) {
      return guard.commands != commandCount || guard.queue == queue ||
             std::find(awaited.begin(), awaited.end(), guard.event) != awaited.end();
    });
  }

  void Lift(uintptr_t from = 0, uintptr_t to = UINTPTR_MAX) {
    LiftWhere([&](const Pages& guard) { return from < guard.to && guard.from < to; });
  }

  void Lift(const HostRegion& region) { Lift(At(region.start), At(region.end())); }

  // Memory that a driver maps, or works in, is its own to touch.
  void Spare(void* start, size_t bytes) {
    if (!settings.guardsReads) return;
    std::lock_guard lock(mutex_);
    spared_[At(start)] = std::max(spared_[At(start)], At(start) + bytes);
  }

 private:
  struct Pages {
    std::atomic<uintptr_t> from, to;
    std::atomic<bool> isTouched;
    uint64_t call, commands;
    Id queue, event;

    void Open() { mprotect(reinterpret_cast<void*>(from.load()), to - from, PROT_READ | PROT_WRITE); }
  };

  template <class Test>
  void LiftWhere(Test applies) {
    if (!settings.guardsReads) return;
    std::lock_guard lock(mutex_);
    for (Pages& guard : guards_) {
      if (!guard.to || !applies(guard)) continue;
      if (guard.isTouched) log.Amend(guard.call, Fields().Add("touched", true));
      else guard.Open();
      guard.to = 0;
    }
  }

  static uintptr_t At(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

  // A handler could not run on a stack that has grown into closed pages.
  static bool IsOnStack(uintptr_t address) {
    static thread_local void* start = nullptr;
    static thread_local size_t size = 0;
    pthread_attr_t attributes;
    if (!size && !pthread_getattr_np(pthread_self(), &attributes)) {
      pthread_attr_getstack(&attributes, &start, &size);
      pthread_attr_destroy(&attributes);
    }
    return !size || address - At(start) < size;
  }

  bool IsDrivers(uintptr_t from, uintptr_t to) {
    std::lock_guard lock(mutex_);
    return std::any_of(spared_.begin(), spared_.end(),
                       [&](auto& each) { return each.first < to && from < each.second; });
  }

  static void OnFault(int signal, siginfo_t* fault, void* context) {
    for (Pages& guard : guards_) {
      if (At(fault->si_addr) < guard.from || At(fault->si_addr) >= guard.to) continue;
      guard.isTouched = true;
      return guard.Open();
    }
    if (earlier_.sa_flags & SA_SIGINFO) return earlier_.sa_sigaction(signal, fault, context);
    if (earlier_.sa_handler != SIG_DFL && earlier_.sa_handler != SIG_IGN) return earlier_.sa_handler(signal);
    sigaction(SIGSEGV, &earlier_, nullptr);
    raise(signal);
  }

  // Once only: a handler that the program sets later may pass faults on to this one, and would get them back.
  static void Listen() {
    static bool isListening = false;
    if (std::exchange(isListening, true)) return;
    struct sigaction action = {};
    action.sa_sigaction = OnFault;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &earlier_);
  }

  static inline Pages guards_[64];
  static inline struct sigaction earlier_;
  std::mutex mutex_;
  std::unordered_map<uintptr_t, uintptr_t> spared_;
};

inline ReadGuards& readGuards = *new ReadGuards;

}  // namespace recorder
