// Makes a wrapper from each line of the table.
#pragma once

#include <cerrno>
#include <tuple>

#include "kernel-hooks.h"
#include "memory-hooks.h"
#include "native-stack.h"
#include "python-stack.h"
#include "queue-hooks.h"
#include "timing.h"

namespace recorder {

// Logs the parameters of one call, in order.
class Parameters {
 public:
  // `signature` is the table's text: "Object queue, Count, Objects waits".
  static std::vector<std::string> NamesIn(const char* signature) {
    std::vector<std::string> names;
    std::istringstream parts(signature);
    for (std::string part; std::getline(parts, part, ',');) {
      std::string kind;
      std::istringstream(part) >> kind >> names.emplace_back();
    }
    return names;
  }

  Parameters(Call& call, const std::string* names) : call_(call), name_(names - 1) {}

  template <class K>
  void Next(typename K::Type value) {
    name_++;
    Put(K(), value);
  }

 private:
  static constexpr uint32_t kLongest = 1 << 16;

  template <class T>
  void Put(Kind<T>, T value) {
    if (!name_->empty()) call_.given.Add(*name_, value);
  }
  template <class T>
  void PutAll(const T* items, uint32_t count) {
    if (items) call_.given.Add(*name_, items, count);
  }

  void Put(Count, uint32_t count) { count_ = count; }
  void Put(Dimensions, uint32_t count) { call_.given.Add(*name_, count_ = count); }
  void Put(Objects, const Id* items) { PutAll(items, count_ <= kLongest ? count_ : 0); }
  void Put(Sizes, cl::Sizes items) { PutAll(items, count_ <= 3 ? count_ : 0); }
  void Put(Triple, cl::Sizes items) { PutAll(items, 3); }
  void Put(Blocking, uint32_t flag) { call_.given.Add(*name_, call_.synchronises = flag); }
  void Put(Format, const cl::ImageFormat* format) { PutAll(format ? &format->order : nullptr, 2); }

  void Put(Text, const char* text) {
    if (text) call_.given.Add(*name_, std::string_view(text));
  }

  void Put(Description, const cl::ImageDescription* image) {
    if (!image) return;
    call_.given.Add("imageType", image->type).Add("width", image->width).Add("height", image->height);
    call_.given.Add("depth", image->depth).Add("layers", image->arraySize).Add("memory", image->buffer);
    call_.given.Add("hostRowPitch", image->rowPitch).Add("hostSlicePitch", image->slicePitch);
  }

  Call& call_;
  const std::string* name_;
  uint32_t count_ = 0;
};

inline void Begin(Call& call, const char* name, uint64_t start, void* site) {
  static std::atomic<uint32_t> threads;
  static thread_local const uint32_t thread = threads++;
  const NativeStack stack = nativeStacks.Current(site);
  call.given.Add("name", std::string_view(name)).Add("thread", thread).Add("start", start).Add("stack", stack.id);
  if (const uint32_t script = pythonStacks.Current(stack.isInPyOpenCl)) call.given.Add("script", script);
  call.number = log.Begin(call.given);
}

// `spent` is the time that the driver took over the program's own call.
inline void End(Call& call, uint64_t spent) {
  if (call.synchronises) {
    timing.Harvest();
    snapshots.Harvest();
  }
  log.Amend(call.number, call.outcome.Add("status", call.status).Add("spent", spent).Add("end", Now()));
}

// The recorder's own failures must never reach the program.
template <class Work>
void Quietly(Work work) {
  try {
    work();
  } catch (...) {
  }
}

template <Slot slot>
struct Line;

#define TEXT(...) #__VA_ARGS__
#define LINE(slot, call, shape, hook, ...)                  \
  template <>                                               \
  struct Line<k##call> {                                    \
    static constexpr const char* name = "cl" #call;         \
    static constexpr const char* names = TEXT(__VA_ARGS__); \
    static constexpr Form form = Form::shape;               \
    using Hook = hook;                                      \
    using Signature = void(__VA_ARGS__);                    \
  };
RECORDED_CALLS(LINE)
#undef LINE
#undef TEXT

struct WaitList {
  uint32_t count = 0;
  const Id* events = nullptr;
  Id* event = nullptr;
};

template <Slot slot, Form form = Line<slot>::form, class = typename Line<slot>::Signature>
struct Wrapper;

template <Slot slot, Form form, class... Kinds>
struct Wrapper<slot, form, void(Kinds...)> {
  static constexpr bool kEnqueues = form == Form::Command || form == Form::Mapper;
  static constexpr bool kReturnsPointer = form == Form::Maker || form == Form::Mapper;

  template <class Result, class... Ending>
  using Function = Result (*)(typename Kinds::Type..., Ending...);

  static void Invoke(void* real, Call& call, const WaitList& list, typename Kinds::Type... args) {
    if constexpr (form == Form::Maker)
      call.made = reinterpret_cast<Function<Id, int32_t*>>(real)(args..., &call.status);
    else if constexpr (form == Form::Command)
      call.status = reinterpret_cast<Function<int32_t, uint32_t, const Id*, Id*>>(real)(args..., list.count,
                                                                                        list.events, list.event);
    else if constexpr (form == Form::Mapper)
      call.made = reinterpret_cast<Function<Id, uint32_t, const Id*, Id*, int32_t*>>(real)(
          args..., list.count, list.events, list.event, &call.status);
    else call.status = reinterpret_cast<Function<int32_t>>(real)(args...);
  }

  static void Describe(Call& call, typename Kinds::Type... args) {
    static const auto& names = *new auto(Parameters::NamesIn(Line<slot>::names));
    Parameters parameters(call, names.data());
    (parameters.Next<Kinds>(args), ...);
  }

  // A query is logged only once it has turned out to matter.
  static void Ask(void* real, void* site, Call& call, typename Kinds::Type... args) {
    Invoke(real, call, {}, args...);
    Quietly([&] {
      typename Line<slot>::Hook().After(call, args...);
      if (!call.status && !call.isTelling) return;
      Describe(call, args...);
      Begin(call, Line<slot>::name, Now(), site);
      End(call, 0);
    });
  }

  static void Record(void* real, void* site, Call& call, const WaitList& given, typename Kinds::Type... args) {
    const uint64_t start = Now();
    // A list that contradicts its length goes to the driver as it is, to be refused.
    const bool isWellFormed = !given.count == !given.events;
    typename Line<slot>::Hook hook;
    std::vector<Id> reads;
    Quietly([&] {
      Describe(call, args...);
      if constexpr (kEnqueues) {
        commandCount++;
        call.queue = std::get<0>(std::tie(args...));
        if (isWellFormed) call.waits.assign(given.events, given.events + given.count);
        if (given.count || given.events) call.given.Add("waits", call.waits).Add("waitCount", given.count);
      }
      hook.Note(call, args...);
      Begin(call, Line<slot>::name, start, site);
      if (call.synchronises) BeginWaiting(call, call.waits);
      if (!call.waits.empty()) reads = snapshots.ReadsAfter(call.waits);
      call.waits.insert(call.waits.end(), reads.begin(), reads.end());
      hook.Before(call, args...);
    });
    const WaitList own{static_cast<uint32_t>(call.waits.size()), call.waitList(), &call.event};
    const uint64_t entered = Now();
    Invoke(real, call, isWellFormed ? own : WaitList{given.count, given.events, &call.event}, args...);
    const uint64_t spent = Now() - entered;
    const int error = errno;
    if (call.status) call.event = nullptr;
    if (call.event && given.event) {
      cl::RetainEvent.Try(*given.event = call.event);
      call.outcome.Add("event", call.event);
    }
    if (call.made) call.outcome.Add(form == Form::Mapper ? "host" : "made", call.made);
    Quietly([&] { hook.After(call, args...); });
    Quietly([&] {
      for (Id read : reads) cl::ReleaseEvent.Try(read);
      if (call.event) timing.Watch(call.number, call.event);
      call.outcome.Add("entered", entered);
      End(call, spent);
    });
    errno = error;
  }

  [[gnu::noinline]] static auto Pass(void* real, void* site, WaitList list, int32_t* status,
                                     typename Kinds::Type... args) {
    Call call;
    if (!isRecording) Invoke(real, call, list, args...);
    else if constexpr (form == Form::Query) Ask(real, site, call, args...);
    else Record(real, site, call, list, args...);
    if (status) *status = call.status;
    if constexpr (kReturnsPointer) return call.made;
    else return call.status;
  }

  // Each driver has its own entry points, since not every call has an object that tells whose it is.
  template <int driver>
  static void* EntryOf() {
#define PASS(...) Pass(drivers[driver].original[slot], __builtin_return_address(0), __VA_ARGS__, args...)
    if constexpr (form == Form::Maker)
      return reinterpret_cast<void*>(+[](typename Kinds::Type... args, int32_t* status) { return PASS({}, status); });
    else if constexpr (form == Form::Command)
      return reinterpret_cast<void*>(+[](typename Kinds::Type... args, uint32_t count, const Id* waits, Id* event) {
        return PASS({count, waits, event}, nullptr);
      });
    else if constexpr (form == Form::Mapper)
      return reinterpret_cast<void*>(
          +[](typename Kinds::Type... args, uint32_t count, const Id* waits, Id* event, int32_t* status) {
            return PASS({count, waits, event}, status);
          });
    else return reinterpret_cast<void*>(+[](typename Kinds::Type... args) { return PASS({}, nullptr); });
#undef PASS
  }
};

}  // namespace recorder
