// What some calls need beyond their line in the table. A hook is made for one call, and gets its parameters three
// times: Note before the call is logged, Before once it is (and may change them), and After when the driver has
// answered.
#pragma once

#include "descriptions.h"
#include "headers.h"
#include "read-guards.h"
#include "snapshots.h"

namespace recorder {

struct NoHook {
  template <class... Args>
  void Note(Call&, Args...) {}
  template <class... Args>
  void Before(Call&, Args&...) {}
  template <class... Args>
  void After(Call&, Args...) {}
};

template <Slot>
struct Hook : NoHook {};

// Counting references. An object is forgotten before the driver can hand its address out again.

template <auto& registry>
struct Retains : NoHook {
  void After(Call& call, Id object) {
    if (!call.status) registry->Retain(object);
  }
};

template <auto& registry>
struct Releases : NoHook {
  void Before(Call&, Id& object) { registry->Release(object); }
};

template <>
struct Hook<kRetainMemObject> : Retains<memories> {};
template <>
struct Hook<kReleaseMemObject> : Releases<memories> {};
template <>
struct Hook<kRetainKernel> : Retains<kernels> {};
template <>
struct Hook<kReleaseKernel> : Releases<kernels> {};
template <>
struct Hook<kRetainProgram> : Retains<programs> {};
template <>
struct Hook<kReleaseProgram> : Releases<programs> {};

// Contexts and queues.

struct MakesContext : NoHook {
  template <class... Args>
  void After(Call& call, Args...) {
    if (!call.status) DescribeContext(call);
  }
};

template <>
struct Hook<kCreateContext> : MakesContext {};
template <>
struct Hook<kCreateContextFromType> : MakesContext {};

constexpr uint64_t kProfiling = 2, kQueueProperties = 0x1093;

struct MakesQueue : NoHook {
  uint64_t asked = 0;
  template <class Properties>
  void After(Call& call, Id, Id device, Properties) {
    if (!call.status) queues->Add(call.made, std::make_shared<Queue>(Queue{device, (asked & kProfiling) != 0}));
  }
};

template <>
struct Hook<kCreateCommandQueue> : MakesQueue {
  void Before(Call&, Id&, Id&, uint64_t& flags) {
    asked = std::exchange(flags, flags | kProfiling);
  }
};

template <>
struct Hook<kCreateCommandQueueWithProperties> : MakesQueue {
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

template <>
struct Hook<kGetCommandQueueInfo> : NoHook {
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

template <>
struct Hook<kFinish> : NoHook {
  void Before(Call& call, Id& queue) {
    call.queue = queue;
    BeginWaiting(call);
  }
};

template <>
struct Hook<kWaitForEvents> : NoHook {
  void Before(Call& call, uint32_t& count, const Id*& events) {
    BeginWaiting(call, {events, events + (events ? count : 0)});
  }
};

template <>
struct Hook<kSetEventCallback> : NoHook {
  void Before(Call& call, Id& event, int32_t&, void*&, void*&) { BeginWaiting(call, {event}); }
};

template <>
struct Hook<kGetEventInfo> : NoHook {
  void After(Call& call, Id event, uint32_t query, size_t, void* answer, void*) {
    call.isTelling = call.synchronises =
        !call.status && answer && query == kEventState && !*static_cast<int32_t*>(answer);
    if (call.isTelling) readGuards.LiftFor(nullptr, {event});
  }
};

template <>
struct Hook<kGetEventProfilingInfo> : NoHook {
  static constexpr int32_t kNotAvailable = -7;
  void After(Call& call, Id event, uint32_t, size_t, void*, void*) {
    if (!call.status && HidesTimes(cl::GetEventInfo.As<Id>(event, 0x11D0))) call.status = kNotAvailable;
    call.isTelling = !call.status;
    if (call.isTelling) readGuards.LiftFor(nullptr, {event});
  }
};

template <>
struct Hook<kEnqueueMarker> : NoHook {
  void After(Call& call, Id, void* event) {
    commandCount++;
    if (!call.status) call.outcome.Add("event", *static_cast<Id*>(event));
  }
};

template <>
struct Hook<kCreateUserEvent> : NoHook {
  void After(Call& call, Id) { openUserEvents += !call.status; }
};

template <>
struct Hook<kSetUserEventStatus> : NoHook {
  void After(Call& call, Id, int32_t) { openUserEvents -= !call.status; }
};

// Memory.

struct MakesMemory : NoHook {
  template <class... Args>
  void Before(Call&, Args&...) {
    readGuards.Lift();
  }
  template <class... Args>
  void After(Call& call, Args...) {
    if (call.status) return;
    AddMemory(call);
    if (void* host = cl::GetMemObjectInfo.As<void*>(call.made, 0x1103))
      readGuards.Spare(host, cl::GetMemObjectInfo.As<size_t>(call.made, 0x1102));
  }
};

struct MakesImage : MakesMemory {
  template <class... Args>
  void After(Call& call, Id context, uint64_t flags, Args...) {
    MakesMemory::After(call);
    if (call.status) DescribeFormats(call, context, flags, cl::kImage2D);
  }
};

template <>
struct Hook<kCreateBuffer> : MakesMemory {};
template <>
struct Hook<kCreateBufferWithProperties> : MakesMemory {};
template <>
struct Hook<kCreateFromGLBuffer> : MakesMemory {};
template <>
struct Hook<kCreateFromGLTexture> : MakesMemory {};
template <>
struct Hook<kCreateImage> : MakesImage {};
template <>
struct Hook<kCreateImage2D> : MakesImage {};
template <>
struct Hook<kCreateImage3D> : MakesImage {};
template <>
struct Hook<kCreateImageWithProperties> : MakesMemory {};

template <>
struct Hook<kCreateSubBuffer> : MakesMemory {
  void Note(Call& call, Id, uint64_t, uint32_t, void* region) {
    if (region) call.given.Add("offset", static_cast<size_t*>(region)[0]).Add("size", static_cast<size_t*>(region)[1]);
  }
};

template <>
struct Hook<kCreateSamplerWithProperties> : NoHook {
  void After(Call& call, Id, void*) {
    if (!call.status) DescribeSampler(call);
  }
};

struct Maps : NoHook {
  template <class... Args>
  void After(Call& call, Id, Id memory, Args...) {
    const auto known = memories->Find(memory);
    if (!call.status && known) readGuards.Spare(call.made, known->bytes);
  }
};

template <>
struct Hook<kEnqueueMapBuffer> : Maps {};
template <>
struct Hook<kEnqueueMapImage> : Maps {};

// Transfers between the program's memory and the device's.

inline HostRegion Rectangle(void* host, size_t rowBytes, const size_t* region, size_t rowPitch, size_t slicePitch) {
  rowPitch = rowPitch ? rowPitch : rowBytes;
  return {static_cast<uint8_t*>(host),
          rowBytes,
          region[1],
          rowPitch,
          region[2],
          slicePitch ? slicePitch : rowPitch * region[1]};
}

inline HostRegion RegionOf(Id, size_t, size_t size, void* host) { return {static_cast<uint8_t*>(host), size}; }

inline HostRegion RegionOf(Id image, cl::Sizes, cl::Sizes region, size_t rowPitch, size_t slicePitch, void* host) {
  const auto known = memories->Find(image);
  if (!known || !region) return {};
  return Rectangle(host, region[0] * known->pixelBytes, region,
                   known->hasRowsAsSlices && slicePitch ? slicePitch : rowPitch, slicePitch);
}

inline HostRegion RegionOf(Id, cl::Sizes, cl::Sizes origin, cl::Sizes region, size_t, size_t, size_t rowPitch,
                           size_t slicePitch, void* host) {
  if (!origin || !region) return {};
  HostRegion found = Rectangle(host, region[0], region, rowPitch, slicePitch);
  found.start += origin[0] + origin[1] * found.rowPitch + origin[2] * found.slicePitch;
  return found;
}

template <bool isUpload>
struct Transfers : NoHook {
  HostRegion region = {};
  template <class... Args>
  void Note(Call& call, Id, Id memory, uint32_t, Args... args) {
    region = RegionOf(memory, args...);
    if (region.bytes()) call.given.Add("hostRange", std::vector<void*>{region.start, region.end()});
    readGuards.Lift(region);
  }
  template <class... Args>
  void After(Call& call, Args...) {
    if (call.status || !region.bytes()) return;
    if (isUpload) uploads.Watch(call, region);
    else readGuards.Guard(call, region);
  }
};

template <>
struct Hook<kEnqueueReadBuffer> : Transfers<false> {};
template <>
struct Hook<kEnqueueReadBufferRect> : Transfers<false> {};
template <>
struct Hook<kEnqueueReadImage> : Transfers<false> {};
template <>
struct Hook<kEnqueueWriteBuffer> : Transfers<true> {};
template <>
struct Hook<kEnqueueWriteBufferRect> : Transfers<true> {};
template <>
struct Hook<kEnqueueWriteImage> : Transfers<true> {};

// Programs.

template <>
struct Hook<kCreateProgramWithSource> : NoHook {
  void After(Call& call, Id, uint32_t count, void* texts, void* lengths) {
    if (call.status) return;
    const auto program = std::make_shared<Program>();
    for (uint32_t i = 0; i < count; i++) {
      const char* text = static_cast<const char**>(texts)[i];
      const size_t length = lengths ? static_cast<size_t*>(lengths)[i] : 0;
      program->source.append(text, length ? strnlen(text, length) : std::strlen(text));
    }
    call.outcome.Add("text", contents.Store(program->source));
    programs->Add(call.made, program);
  }
};

struct Builds : NoHook {
  void NoteHeaders(Call& call, Id program, const char* options, std::map<std::string, std::string> given = {}) {
    if (const auto known = programs->Find(program))
      call.given.Add("headers", Headers(options, given).Of(known->source));
  }
  template <class... Args>
  void After(Call& call, Id program, Args...) {
    if (programs->Find(program)) DescribeBuild(call, program);
  }
};

template <>
struct Hook<kBuildProgram> : Builds {
  void Note(Call& call, Id program, uint32_t, const Id*, const char* options, void*, void*) {
    NoteHeaders(call, program, options);
  }
};

template <>
struct Hook<kCompileProgram> : Builds {
  void Note(Call& call, Id program, uint32_t, const Id*, const char* options, uint32_t count, const Id* headers,
            void* names, void*, void*) {
    std::map<std::string, std::string> given;
    for (uint32_t i = 0; headers && names && i < count; i++)
      if (const auto header = programs->Find(headers[i])) given[static_cast<const char**>(names)[i]] = header->source;
    NoteHeaders(call, program, options, given);
  }
};

template <>
struct Hook<kLinkProgram> : NoHook {
  template <class... Args>
  void After(Call& call, Args...) {
    if (call.made) DescribeBuild(call, call.made);
  }
};

// Kernels.

template <>
struct Hook<kCreateKernel> : NoHook {
  void After(Call& call, Id, const char*) {
    if (!call.status) call.outcome.Add("kernels", std::vector{AddKernel(call.made)});
  }
};

template <>
struct Hook<kCloneKernel> : NoHook {
  void After(Call& call, Id original) {
    if (call.status) return;
    call.outcome.Add("kernels", std::vector{AddKernel(call.made)});
    if (const auto known = kernels->Find(original)) kernels->Find(call.made)->memories = known->memories;
  }
};

template <>
struct Hook<kCreateKernelsInProgram> : NoHook {
  uint32_t count = 0;
  void Before(Call&, Id&, uint32_t&, void*&, void*& made) { made = made ? made : &count; }
  void After(Call& call, Id, uint32_t, void* handles, void* made) {
    std::vector<Fields> described;
    for (uint32_t i = 0; !call.status && handles && i < *static_cast<uint32_t*>(made); i++)
      described.push_back(AddKernel(static_cast<Id*>(handles)[i]));
    call.outcome.Add("kernels", described);
  }
};

inline void SetMemory(const Call& call, Id kernel, uint32_t index, Id memory) {
  const auto known = kernels->Find(kernel);
  if (call.status || !known) return;
  std::lock_guard lock(known->mutex);
  known->memories[index] = memories->Find(memory);
}

template <>
struct Hook<kSetKernelArg> : NoHook {
  // No device takes more, and a wrong size must not make the recorder read past the value.
  static constexpr size_t kLongest = 1 << 15, kVector = 16;
  Id handle = nullptr;
  void Before(Call& call, Id&, uint32_t&, size_t& size, void*& value) {
    if (!value) return;
    cl::Bytes bytes(size <= kLongest ? size : 0);
    const iovec into{bytes.data(), bytes.size()}, from{value, bytes.size()};
    if (size <= kVector) std::copy_n(static_cast<uint8_t*>(value), size, bytes.begin());
    else if (process_vm_readv(getpid(), &into, 1, &from, 1, 0) != static_cast<ssize_t>(size)) bytes.clear();
    if (size == sizeof(Id)) std::memcpy(&handle, value, size);
    call.outcome.Add("value", Hex(bytes.data(), bytes.size()));
  }
  void After(Call& call, Id kernel, uint32_t index, size_t, void*) { SetMemory(call, kernel, index, handle); }
};

template <>
struct Hook<kSetKernelArgSVMPointer> : NoHook {
  void After(Call& call, Id kernel, uint32_t index, void*) { SetMemory(call, kernel, index, nullptr); }
};

struct Launches : NoHook {
  static inline std::atomic<uint64_t> count;
  std::shared_ptr<Kernel> known;
  std::vector<Subject> subjects;
  const char* leftOut = nullptr;
  std::vector<Id> reads;

  const char* WhyLeftOut(uint64_t number) {
    if (!settings.launchBytes) return "size";
    if (!known) return "unread";
    if (!settings.WantsKernel(known->name)) return "kernel";
    if (!settings.WantsLaunch(number)) return "number";
    subjects = SubjectsOf(*known);
    uint64_t bytes = 0;
    for (const Subject& subject : subjects) bytes += subject.memory->bytes;
    if (bytes > settings.launchBytes) return "size";
    return contents.bytes() + 2 * bytes > settings.totalBytes ? "total" : nullptr;
  }

  template <class... Args>
  void Note(Call& call, Id, Id kernel, Args...) {
    known = kernels->Find(kernel);
    leftOut = WhyLeftOut(++count);
    if (leftOut) call.given.Add("leftOut", std::string_view(leftOut));
  }

  template <class... Args>
  void Before(Call& call, Args&...) {
    if (leftOut) return;
    reads = snapshots.Take(call, "before", subjects, call.waits);
    call.waits.insert(call.waits.end(), reads.begin(), reads.end());
  }

  template <class... Args>
  void After(Call& call, Id queue, Id kernel, Args...) {
    if (!leftOut && !call.status) {
      // A kernel that kills the process has still been accepted.
      log.Amend(call.number, Fields().Add("status", 0));
      for (Id read : snapshots.Take(call, "after", subjects, {call.event})) reads.push_back(read);
    }
    for (Id read : reads) cl::ReleaseEvent.Try(read);
    if (const auto onto = call.status && known ? queues->Find(queue) : nullptr)
      DescribeGroups(call, kernel, onto->device);
  }
};

template <>
struct Hook<kEnqueueNDRangeKernel> : Launches {};
template <>
struct Hook<kEnqueueTask> : Launches {};

}  // namespace recorder
