#pragma once

#include "mapping.h"
#include "queue.h"

// A part of an image, from [x, y, z, width, height, depth].
struct Region {
  explicit Region(Napi::Value value) {
    const auto box = value.As<Napi::Array>();
    origin = {Size(box[0u]), Size(box[1u]), Size(box[2u])};
    size = {Size(box[3u]), Size(box[4u]), Size(box[5u])};
  }
  Triple origin, size;
};

// The sizes are width, height, depth and layers. An image that lies in a buffer keeps that alive.
inline Napi::Value CreateImage(Call call) {
  const Shared context = Held(call[0]);
  const cl::ImageFormat format{Uint(call[2]), Uint(call[3])};
  const auto sizes = call[5].As<Napi::Array>();
  cl::ImageDescription description{Uint(call[4]), Size(sizes[0u]), Size(sizes[1u]), Size(sizes[2u]), Size(sizes[3u])};
  const Shared buffer = call[7].IsUndefined() ? nullptr : Held(call[7]);
  if (buffer) description.buffer = buffer->id;
  return ToJs(call.Env(),
              NewMemory(buffer ? buffer : context, Uint(call[1]), Size(call[6]), [&](uint64_t flags, void* pages) {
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
  Record(call, [image = Held(call[1]), buffer = Held(call[2]), at = Region(call[3]),
                offset = Size(call[4])](cl::Id queue) {
    return cl::EnqueueCopyImageToBuffer.On(queue, image->id, buffer->id, at.origin.data(), at.size.data(), offset);
  });
}

inline void CopyBufferToImage(Call call) {
  Record(call, [buffer = Held(call[1]), image = Held(call[2]), at = Region(call[3]),
                offset = Size(call[4])](cl::Id queue) {
    return cl::EnqueueCopyBufferToImage.On(queue, buffer->id, image->id, offset, at.origin.data(), at.size.data());
  });
}
