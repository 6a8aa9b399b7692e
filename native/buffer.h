#pragma once

#include "mapping.h"
#include "queue.h"

inline Napi::Value CreateBuffer(Call call) {
  const Shared context = Held(call[0]);
  const auto create = [&](uint64_t flags, void* pages) {
    return call[4].IsUndefined()
               ? cl::CreateBuffer(context->id, flags, Size(call[2]), pages)
               : cl::CreateBuffer(context->id, flags | cl::kUseHostPointer, Size(call[2]), Span(call[4]).data);
  };
  return ToJs(call.Env(), NewMemory(context, Uint(call[1]), Size(call[3]), create));
}

inline Napi::Value CreateSubBuffer(Call call) {
  constexpr uint32_t kRegion = 0x1220;
  const Shared buffer = Held(call[0]);
  const size_t region[] = {Size(call[1]), Size(call[2])};
  const cl::Id part = cl::CreateSubBuffer(buffer->id, 0, kRegion, region);
  return ToJs(call.Env(), std::make_shared<Object>(part, cl::ReleaseMemObject, buffer));
}

inline void WriteBuffer(Call call) {
  Record(call, [buffer = Held(call[1]), offset = Size(call[2]), from = Span(call[3])](cl::Id queue) {
    return cl::EnqueueWriteBuffer.On(queue, buffer->id, cl::kNonBlocking, offset, from.size, from.data);
  });
}

inline void ReadBuffer(Call call) {
  const auto enqueue = [buffer = Held(call[1]), offset = Size(call[2]), into = Span(call[3])](cl::Id queue) {
    return cl::EnqueueReadBuffer.On(queue, buffer->id, cl::kNonBlocking, offset, into.size, into.data);
  };
  // Into pages that are not pinned, a GPU's driver copies before the call returns.
  Record(call, enqueue, call[4].As<Napi::Boolean>());
}

inline void FillBuffer(Call call) {
  Record(call, [buffer = Held(call[1]), offset = Size(call[2]), size = Size(call[3]),
                pattern = Span(call[4]).Copy()](cl::Id queue) {
    return cl::EnqueueFillBuffer.On(queue, buffer->id, pattern.data(), pattern.size(), offset, size);
  });
}

inline void CopyBuffer(Call call) {
  Record(call, [from = Held(call[1]), to = Held(call[2]), fromOffset = Size(call[3]), toOffset = Size(call[4]),
                size = Size(call[5])](cl::Id queue) {
    return cl::EnqueueCopyBuffer.On(queue, from->id, to->id, fromOffset, toOffset, size);
  });
}
