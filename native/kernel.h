#pragma once

#include <cstring>

#include "queue.h"

struct Kernel : Object {
  using Object::Object;
  // Held from setting the arguments to enqueueing, since several queues may launch one kernel.
  std::mutex launching;
  // A driver may compile or load a kernel at its first launch.
  std::atomic<bool> hasLaunched{false};
  // The launches that have been recorded and not yet enqueued, any of which may hold the mutex.
  std::atomic<size_t> waiting{0};
};

// A copy of what main/opencl/launch-sheet.ts has written, with the objects that are passed after it.
class LaunchSheet {
 public:
  LaunchSheet(Call call, size_t first) {
    const double* words = call[first].As<Napi::Float64Array>().Data();
    const double* end = words + kHeadWords;
    for (size_t i = 0; i < words[kHeadWords - 1]; i++) end = After(end);
    // By bytes, since an argument's need not be a number.
    words_.resize(end - words);
    std::memcpy(words_.data(), words, sizeof(double) * words_.size());
    objects_.reserve(call.Length() - first - 1);
    for (size_t i = first + 1; i < call.Length(); i++) objects_.push_back(Held(call[i]));
  }

  void SetArguments(cl::Id kernel) const {
    auto object = objects_.begin();
    const double* argument = words_.data() + kHeadWords;
    for (int32_t i = 0; i < words_[kHeadWords - 1]; i++, argument = After(argument)) {
      const int32_t code = argument[0] == kObject
                               ? cl::SetKernelArg.Try(kernel, i, sizeof(cl::Id), &(*object++)->id)
                               : cl::SetKernelArg.Try(kernel, i, static_cast<size_t>(argument[1]),
                                                      argument[0] == kBytes ? argument + 2 : nullptr);
      if (code) throw cl::Status{cl::SetKernelArg.name, code, i};
    }
  }

  cl::Id Enqueue(cl::Id queue, cl::Id kernel) const {
    const Triple global = TripleAt(1), local = TripleAt(4), offset = TripleAt(7);
    return cl::EnqueueNDRangeKernel.On(queue, kernel, static_cast<uint32_t>(words_[0]),
                                       offset == Triple{} ? nullptr : offset.data(), global.data(),
                                       local[0] ? local.data() : nullptr);
  }

 private:
  static constexpr size_t kHeadWords = 11;
  static constexpr double kObject = 0, kBytes = 2;

  static const double* After(const double* argument) {
    return argument + 2 + (argument[0] == kBytes ? (static_cast<size_t>(argument[1]) + 7) / 8 : 0);
  }

  Triple TripleAt(size_t at) const {
    Triple triple;
    for (size_t i = 0; i < triple.size(); i++) triple[i] = static_cast<size_t>(words_[at + i]);
    return triple;
  }

  std::vector<double> words_;
  std::vector<Shared> objects_;
};

inline Napi::Value CreateKernel(Call call) {
  const Shared program = Held(call[0]);
  const cl::Id kernel = cl::CreateKernel(program->id, Text(call[1]).c_str());
  return ToJs(call.Env(), std::make_shared<Kernel>(kernel, cl::ReleaseKernel, program));
}

inline Napi::Value KernelInfo(Call call) {
  return ToJs(call.Env(), cl::GetKernelInfo.Ask(Held<Kernel>(call[0])->id, Uint(call[1])));
}

inline Napi::Value ParameterInfo(Call call) {
  return ToJs(call.Env(), cl::GetKernelArgInfo.Ask(Held<Kernel>(call[0])->id, Uint(call[1]), Uint(call[2])));
}

inline Napi::Value WorkGroupInfo(Call call) {
  return ToJs(call.Env(), cl::GetKernelWorkGroupInfo.Ask(Held<Kernel>(call[0])->id, Held(call[1])->id, Uint(call[2])));
}

struct Countdown {
  ~Countdown() { count--; }
  std::atomic<size_t>& count;
};

inline void Launch(Call call) {
  auto kernel = Held<Kernel>(call[1]);
  const bool isLight = kernel->waiting++ == 0 && kernel->hasLaunched;
  Record(
      call,
      [kernel = std::move(kernel), sheet = LaunchSheet(call, 2)](cl::Id queue) {
        std::lock_guard lock(kernel->launching);
        const Countdown done{kernel->waiting};
        sheet.SetArguments(kernel->id);
        const cl::Id event = sheet.Enqueue(queue, kernel->id);
        kernel->hasLaunched = true;
        return event;
      },
      isLight);
}
