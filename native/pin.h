// A discrete GPU's driver locks the pages of a buffer that is mapped over the caller's own memory, and then moves
// them by DMA with no copy between. That needs no external ArrayBuffer, which Electron forbids.
#pragma once

#include "background.h"
#include "queue.h"

inline Napi::Value WrapArray(Call call) {
  return InBackground(call.Env(), [context = Held(call[0]), array = Span(call[1])] {
    const cl::Id buffer = cl::CreateBuffer(context->id, cl::kUseHostPointer, array.size, array.data);
    return std::make_shared<Object>(buffer, cl::ReleaseMemObject, context);
  });
}

inline void Pin(Call call) {
  Record(call, [buffer = Held(call[1]), array = Span(call[2])](cl::Id queue) {
    constexpr uint64_t kReadAndWrite = 3;
    cl::Id event = nullptr;
    cl::EnqueueMapBuffer(queue, buffer->id, cl::kNonBlocking, kReadAndWrite, 0, array.size, 0, nullptr, &event);
    return event;
  });
}

inline void Unpin(Call call) {
  Record(call, [buffer = Held(call[1]), array = Span(call[2])](cl::Id queue) {
    return cl::EnqueueUnmapMemObject.On(queue, buffer->id, array.data);
  });
}
