// Where in compiled code a call was made.
#pragma once

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <array>
#include <map>

#include "log.h"

namespace recorder {

struct NativeStack {
  uint32_t id = 0;
  bool isInPyOpenCl = false;
};

class NativeStacks {
 public:
  // `site` is the wrapper's return address.
  [[gnu::noinline]] NativeStack Current(void* site) {
    static thread_local Recent recent;
    const auto top = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    for (Trace& each : recent.traces)
      if (each.site == site && each.top == top && each.Holds()) return each.stack;
    Trace* trace = &recent.traces[recent.next++ % recent.traces.size()];
    *trace = Trace{site, top};
    _Unwind_Backtrace(Visit, trace);
    return trace->stack = Name(*trace);
  }

 private:
  static constexpr size_t kDepth = 24;

  // Unwinding costs microseconds, so a trace serves again while the stack has the same return addresses in the same
  // places.
  struct Trace {
    void* site = nullptr;
    uintptr_t top = 0;
    size_t depth = 0;
    bool isCheckable = true;
    NativeStack stack = {};
    std::array<uintptr_t, kDepth> returns = {};
    std::array<const uintptr_t*, kDepth> places = {};

    bool Holds() const {
      for (size_t i = 0; isCheckable && i < depth; i++)
        if (*places[i] != returns[i]) return false;
      return isCheckable;
    }
  };

  struct Recent {
    std::array<Trace, 128> traces;
    size_t next = 0;
  };

  static _Unwind_Reason_Code Visit(_Unwind_Context* context, void* data) {
    Trace& trace = *static_cast<Trace*>(data);
    const uintptr_t address = _Unwind_GetIP(context);
    if (!address) return _URC_END_OF_STACK;
    if (!trace.depth && address != reinterpret_cast<uintptr_t>(trace.site)) return _URC_NO_REASON;
    // x86 keeps a return address just below the caller's frame. Elsewhere the comparison fails.
    const uintptr_t* place = reinterpret_cast<const uintptr_t*>(_Unwind_GetCFA(context)) - 1;
    trace.isCheckable &= *place == address;
    trace.places[trace.depth] = place;
    trace.returns[trace.depth++] = address;
    return trace.depth < kDepth ? _URC_NO_REASON : _URC_END_OF_STACK;
  }

  static std::string PathOf(const link_map& module) {
    char* resolved = realpath(*module.l_name ? module.l_name : "/proc/self/exe", nullptr);
    const std::string path = resolved ? resolved : module.l_name;
    std::free(resolved);
    return path;
  }

  NativeStack Name(const Trace& trace) {
    const std::vector<uintptr_t> returns(trace.returns.begin(), trace.returns.begin() + trace.depth);
    {
      std::lock_guard lock(mutex_);
      if (const auto known = known_.find(returns); known != known_.end()) return known->second;
    }
    NativeStack stack{++count_};
    std::vector<Fields> frames;
    for (const uintptr_t address : returns) {
      Dl_info info;
      link_map* module;
      if (!dladdr1(reinterpret_cast<void*>(address - 1), &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP))
        continue;
      const std::string path = PathOf(*module);
      stack.isInPyOpenCl |= frames.size() < 2 && path.find("/pyopencl/") != std::string::npos;
      frames.push_back(Fields().Add("module", path).Add("address", address - 1 - module->l_addr));
    }
    log.Write(Fields().Add("nativeStack", stack.id).Add("frames", frames));
    std::lock_guard lock(mutex_);
    return known_[returns] = stack;
  }

  std::mutex mutex_;
  std::map<std::vector<uintptr_t>, NativeStack> known_;
  std::atomic<uint32_t> count_ = 0;
};

inline NativeStacks& nativeStacks = *new NativeStacks;

}  // namespace recorder
