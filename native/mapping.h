// Memory straight from the system: pages that two processes share, and room for very large buffers. Linux only.
#pragma once

#ifdef __linux__
#include <sys/mman.h>
#endif

#include <algorithm>
#include <array>
#include <atomic>

#include "values.h"

class Mapping {
 public:
  // Of a file, or without one of fresh pages. Null if the system refuses.
  static std::shared_ptr<Mapping> Create(size_t size, int file = -1) {
#ifdef __linux__
    const int flags = file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED | MAP_POPULATE;
    const size_t lane = std::min_element(lanes_.begin(), lanes_.end()) - lanes_.begin();
    void* data = mmap(file < 0 ? nullptr : FarPlace(lane, size), size, PROT_READ | PROT_WRITE, flags, file, 0);
    if (data != MAP_FAILED) return std::make_shared<Mapping>(data, size, lane);
#endif
    return nullptr;
  }

  Mapping(void* data, size_t size, size_t lane) : data(data), size(size), lane_(lane) { lanes_[lane]++; }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
#ifdef __linux__
  ~Mapping() {
    munmap(data, size);
    lanes_[lane_]--;
  }
#endif

  void* const data;
  const size_t size;

 private:
  // On a CPU driver, a kernel's stray write must not change a result that the program holds. No 32-bit index reaches
  // from the driver's buffers to here, nor from one lane to the next, and unlike protecting pages this costs nothing.
  static void* FarPlace(size_t lane, size_t size) {
    constexpr uint64_t kStart = 1ull << 45, kLane = 1ull << 38, kStep = 1 << 21;
    static std::atomic<uint64_t> used{0};
    return reinterpret_cast<void*>(kStart + lane * kLane + used.fetch_add((size / kStep + 1) * kStep) % (kLane / 4));
  }

  // How many lie in each.
  static inline std::array<std::atomic<size_t>, 128> lanes_{};
  const size_t lane_;
};

// A buffer or image, which `create` makes from flags and a host pointer. With `ownBytes` it lies in pages of our own.
template <class Create>
Shared NewMemory(Shared context, uint64_t flags, size_t ownBytes, Create create) {
  const auto pages = ownBytes ? Mapping::Create(ownBytes) : nullptr;
  const cl::Id id = pages ? create(flags | cl::kUseHostPointer, pages->data) : create(flags, nullptr);
  auto parents = std::make_shared<std::pair<Shared, std::shared_ptr<Mapping>>>(std::move(context), pages);
  return std::make_shared<Object>(id, cl::ReleaseMemObject, std::move(parents));
}

inline Napi::Value CreateMemoryFile(Call call) {
#ifdef __linux__
  return Napi::Number::New(call.Env(), memfd_create("kernelscope", MFD_CLOEXEC));
#else
  return Napi::Number::New(call.Env(), -1);
#endif
}

inline Napi::Value MapFile(Call call) {
  const auto mapping = Mapping::Create(Size(call[1]), static_cast<int>(Uint(call[0])));
  if (!mapping) throw Napi::Error::New(call.Env(), "The system refuses to map shared memory.");
  return ToJs(call.Env(), mapping);
}

// The array buffer has a share in the mapping until it is collected.
inline Napi::Value ViewMapping(Call call) {
  auto* share = new std::shared_ptr<Mapping>(Held<Mapping>(call[0]));
  return Napi::ArrayBuffer::New(
      call.Env(), (*share)->data, (*share)->size, [](Napi::Env, void*, auto* held) { delete held; }, share);
}

inline Napi::Value IsViewed(Call call) {
  return Napi::Boolean::New(call.Env(), call[0].As<Handle>().Data()->use_count() > 1);
}

inline void EndView(Call call) { call[0].As<Napi::ArrayBuffer>().Detach(); }

// Changes how much memory outside its heap V8 believes a collection might free.
inline void AdjustExternalMemory(Call call) {
  Napi::MemoryManagement::AdjustExternalMemory(call.Env(), call[0].As<Napi::Number>().Int64Value());
}
