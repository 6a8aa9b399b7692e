// The part of OpenCL 1.2 that the addon calls. Each routine checks its own status.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "loader.h"

#ifdef _WIN32
#define CL_CALL __stdcall
#else
#define CL_CALL
#endif

namespace cl {

// Every OpenCL object is an opaque pointer.
using Id = void*;
using Bytes = std::vector<uint8_t>;

struct ImageFormat {
  uint32_t order, type;
};

struct ImageDescription {
  uint32_t type;
  size_t width, height, depth = 0, arraySize = 0, rowPitch = 0, slicePitch = 0;
  uint32_t mipLevels = 0, samples = 0;
  Id buffer = nullptr;
};

constexpr uint32_t kNonBlocking = 0;
constexpr uint64_t kUseHostPointer = 8;
constexpr uint32_t kImage2D = 0x10F1;

// What a routine throws.
struct Status {
  const char* routine;
  int32_t code;
  // The index of the kernel argument at fault, if one is.
  int32_t argument = -1;
};

// A routine that returns its status.
template <class... Args>
struct Routine : Symbol {
  using Symbol::Symbol;
  // For destructors, and for failures that the caller expects.
  int32_t Try(Args... args) const noexcept { return reinterpret_cast<int32_t(CL_CALL*)(Args...)>(address)(args...); }
  void operator()(Args... args) const {
    if (const int32_t code = Try(args...)) throw Status{name, code};
  }
};

// A routine that returns a pointer, and its status through a last parameter.
template <class... Args>
struct Creator : Symbol {
  using Symbol::Symbol;
  Id operator()(Args... args) const {
    int32_t code = 0;
    const Id id = reinterpret_cast<Id(CL_CALL*)(Args..., int32_t*)>(address)(args..., &code);
    if (code) throw Status{name, code};
    return id;
  }
};

// Ends in the size of the answer's place, the place, and the size needed.
template <class... Args>
struct Query : Routine<Args..., size_t, void*, size_t*> {
  using Routine<Args..., size_t, void*, size_t*>::Routine;
  Bytes Ask(Args... args) const {
    size_t size = 0;
    (*this)(args..., 0, nullptr, &size);
    Bytes answer(size);
    if (size) (*this)(args..., size, answer.data(), nullptr);
    return answer;
  }
  template <class T>
  T As(Args... args) const {
    T answer{};
    (*this)(args..., sizeof answer, &answer, nullptr);
    return answer;
  }
};

// Ends in the length of an array, the array, and the length needed.
template <class Item, class... Args>
struct Listing : Routine<Args..., uint32_t, Item*, uint32_t*> {
  using Routine<Args..., uint32_t, Item*, uint32_t*>::Routine;
  std::vector<Item> All(Args... args) const {
    uint32_t count = 0;
    (*this)(args..., 0, nullptr, &count);
    std::vector<Item> items(count);
    if (count) (*this)(args..., count, items.data(), nullptr);
    return items;
  }
};

// Starts with a queue, and ends in a wait list and the command's event.
template <class... Args>
struct Enqueuer : Routine<Id, Args..., uint32_t, const Id*, Id*> {
  using Routine<Id, Args..., uint32_t, const Id*, Id*>::Routine;
  [[nodiscard]] Id On(Id queue, Args... args) const {
    Id event = nullptr;
    (*this)(queue, args..., 0, nullptr, &event);
    return event;
  }
};

using Sizes = const size_t*;

#define DECLARE(name, ...) \
  inline __VA_ARGS__ name { "cl" #name }

DECLARE(GetPlatformIDs, Listing<Id>);
DECLARE(GetPlatformInfo, Query<Id, uint32_t>);
DECLARE(GetDeviceIDs, Listing<Id, Id, uint64_t>);
DECLARE(GetDeviceInfo, Query<Id, uint32_t>);

DECLARE(CreateContext, Creator<const intptr_t*, uint32_t, const Id*, void*, void*>);
DECLARE(GetSupportedImageFormats, Listing<ImageFormat, Id, uint64_t, uint32_t>);
DECLARE(ReleaseContext, Routine<Id>);

DECLARE(CreateProgramWithSource, Creator<Id, uint32_t, const char**, Sizes>);
DECLARE(BuildProgram, Routine<Id, uint32_t, const Id*, const char*, void*, void*>);
DECLARE(GetProgramInfo, Query<Id, uint32_t>);
DECLARE(GetProgramBuildInfo, Query<Id, Id, uint32_t>);
DECLARE(ReleaseProgram, Routine<Id>);

DECLARE(CreateKernel, Creator<Id, const char*>);
DECLARE(GetKernelInfo, Query<Id, uint32_t>);
DECLARE(GetKernelArgInfo, Query<Id, uint32_t, uint32_t>);
DECLARE(GetKernelWorkGroupInfo, Query<Id, Id, uint32_t>);
DECLARE(SetKernelArg, Routine<Id, uint32_t, size_t, const void*>);
DECLARE(EnqueueNDRangeKernel, Enqueuer<Id, uint32_t, Sizes, Sizes, Sizes>);
DECLARE(ReleaseKernel, Routine<Id>);

DECLARE(CreateBuffer, Creator<Id, uint64_t, size_t, void*>);
DECLARE(CreateSubBuffer, Creator<Id, uint64_t, uint32_t, Sizes>);
DECLARE(EnqueueWriteBuffer, Enqueuer<Id, uint32_t, size_t, size_t, const void*>);
DECLARE(EnqueueReadBuffer, Enqueuer<Id, uint32_t, size_t, size_t, void*>);
DECLARE(EnqueueFillBuffer, Enqueuer<Id, const void*, size_t, size_t, size_t>);
DECLARE(EnqueueCopyBuffer, Enqueuer<Id, Id, size_t, size_t, size_t>);
DECLARE(EnqueueMapBuffer, Creator<Id, Id, uint32_t, uint64_t, size_t, size_t, uint32_t, const Id*, Id*>);
DECLARE(EnqueueUnmapMemObject, Enqueuer<Id, void*>);
DECLARE(ReleaseMemObject, Routine<Id>);

DECLARE(CreateImage, Creator<Id, uint64_t, const ImageFormat*, const ImageDescription*, void*>);
DECLARE(EnqueueWriteImage, Enqueuer<Id, uint32_t, Sizes, Sizes, size_t, size_t, const void*>);
DECLARE(EnqueueReadImage, Enqueuer<Id, uint32_t, Sizes, Sizes, size_t, size_t, void*>);
DECLARE(EnqueueFillImage, Enqueuer<Id, const void*, Sizes, Sizes>);
DECLARE(EnqueueCopyImage, Enqueuer<Id, Id, Sizes, Sizes, Sizes>);
DECLARE(EnqueueCopyImageToBuffer, Enqueuer<Id, Id, Sizes, Sizes, size_t>);
DECLARE(EnqueueCopyBufferToImage, Enqueuer<Id, Id, size_t, Sizes, Sizes>);

DECLARE(CreateSampler, Creator<Id, uint32_t, uint32_t, uint32_t>);
DECLARE(ReleaseSampler, Routine<Id>);

DECLARE(CreateCommandQueue, Creator<Id, Id, uint64_t>);
DECLARE(Flush, Routine<Id>);
DECLARE(Finish, Routine<Id>);
DECLARE(ReleaseCommandQueue, Routine<Id>);

DECLARE(GetEventInfo, Query<Id, uint32_t>);
DECLARE(GetEventProfilingInfo, Query<Id, uint32_t>);
DECLARE(ReleaseEvent, Routine<Id>);

}  // namespace cl
