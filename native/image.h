#pragma once

#include "mapping.h"
#include "queue.h"

// A rectangle, from [x, y, width, height].
struct Region {
  explicit Region(Napi::Value value) {
    const auto rect = value.As<Napi::Array>();
    origin = {Size(rect[0u]), Size(rect[1u]), 0};
    size = {Size(rect[2u]), Size(rect[3u]), 1};
  }
  Triple origin, size;
};

inline Napi::Value CreateImage(Call call) {
  const Shared context = Held(call[0]);
  const cl::ImageFormat format{Uint(call[2]), Uint(call[3])};
  const cl::ImageDescription description{cl::kImage2D, Size(call[4]), Size(call[5])};
  return ToJs(call.Env(), NewMemory(context, Uint(call[1]), Size(call[6]), [&](uint64_t flags, void* pages) {
                return cl::CreateImage(context->id, flags, &format, &description, pages);
              }));
}

inline void WriteImage(Call call) {
  Record(call,
         [image = Held(call[1]), at = Region(call[2]), pitch = Size(call[3]), from = Span(call[4])](cl::Id queue) {
           return cl::EnqueueWriteImage.On(queue, image->id, cl::kNonBlocking, at.origin.data(), at.size.data(), pitch,
                                           0, from.data);
         });
}

inline void ReadImage(Call call) {
  Record(call,
         [image = Held(call[1]), at = Region(call[2]), pitch = Size(call[3]), into = Span(call[4])](cl::Id queue) {
           return cl::EnqueueReadImage.On(queue, image->id, cl::kNonBlocking, at.origin.data(), at.size.data(), pitch,
                                          0, into.data);
         });
}

inline void FillImage(Call call) {
  Record(call, [image = Held(call[1]), at = Region(call[2]), colour = Span(call[3]).Copy()](cl::Id queue) {
    return cl::EnqueueFillImage.On(queue, image->id, colour.data(), at.origin.data(), at.size.data());
  });
}

inline void CopyImage(Call call) {
  Record(call,
         [from = Held(call[1]), to = Held(call[2]), source = Region(call[3]), target = Region(call[4])](cl::Id queue) {
           return cl::EnqueueCopyImage.On(queue, from->id, to->id, source.origin.data(), target.origin.data(),
                                          source.size.data());
         });
}

inline void CopyImageToBuffer(Call call) {
  Record(call, [image = Held(call[1]), buffer = Held(call[2]), at = Region(call[3])](cl::Id queue) {
    return cl::EnqueueCopyImageToBuffer.On(queue, image->id, buffer->id, at.origin.data(), at.size.data(), 0);
  });
}

inline void CopyBufferToImage(Call call) {
  Record(call, [buffer = Held(call[1]), image = Held(call[2]), at = Region(call[3])](cl::Id queue) {
    return cl::EnqueueCopyBufferToImage.On(queue, buffer->id, image->id, 0, at.origin.data(), at.size.data());
  });
}
