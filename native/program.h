#pragma once

#include "background.h"

inline Napi::Value CreateProgram(Call call) {
  const Shared context = Held(call[0]);
  const Span bytes(call[1]);
  const std::string source(bytes.data, bytes.data + bytes.size);
  const char* text = source.c_str();
  const size_t length = source.size();
  const cl::Id program = cl::CreateProgramWithSource(context->id, 1, &text, &length);
  // Programs that leave the cache are freed by the garbage collector, which must know that they are large.
  constexpr int64_t kTypicalBytes = 1 << 20;
  Napi::MemoryManagement::AdjustExternalMemory(call.Env(), kTypicalBytes);
  auto* share = new std::shared_ptr<void>(std::make_shared<Object>(program, cl::ReleaseProgram, context));
  return Handle::New(call.Env(), share, [](Napi::Env env, auto* collected) {
    delete collected;
    Napi::MemoryManagement::AdjustExternalMemory(env, -kTypicalBytes);
  });
}

// Resolves to the names of the kernels, between semicolons.
inline Napi::Value BuildProgram(Call call) {
  return InBackground(call.Env(), [program = Held(call[0]), options = Text(call[1])] {
    constexpr uint32_t kKernelCount = 0x1167, kKernelNames = 0x1168;
    cl::BuildProgram(program->id, 0, nullptr, options.c_str(), nullptr, nullptr);
    const bool hasKernels = cl::GetProgramInfo.As<size_t>(program->id, kKernelCount) > 0;
    return hasKernels ? cl::GetProgramInfo.Ask(program->id, kKernelNames) : cl::Bytes();
  });
}

inline Napi::Value BuildLog(Call call) {
  constexpr uint32_t kBuildLog = 0x1183;
  return ToJs(call.Env(), cl::GetProgramBuildInfo.Ask(Held(call[0])->id, Held(call[1])->id, kBuildLog));
}

// What the driver would store of the program for the context's one device.
inline Napi::Value ProgramBinary(Call call) {
  return InBackground(call.Env(), [program = Held(call[0])] {
    constexpr uint32_t kBinarySizes = 0x1165, kBinaries = 0x1166;
    cl::Bytes binary(cl::GetProgramInfo.As<size_t>(program->id, kBinarySizes));
    auto* start = binary.data();
    if (!binary.empty()) cl::GetProgramInfo(program->id, kBinaries, sizeof start, &start, nullptr);
    return binary;
  });
}
