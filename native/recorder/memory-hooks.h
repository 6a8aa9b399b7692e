// The hooks of memory objects and their transfers.
#pragma once

#include "descriptions.h"
#include "hook.h"
#include "read-guards.h"

namespace recorder {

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

struct MakesSubBuffer : MakesMemory {
  void Note(Call& call, Id, uint64_t, uint32_t, void* region) {
    if (region) call.given.Add("offset", static_cast<size_t*>(region)[0]).Add("size", static_cast<size_t*>(region)[1]);
  }
};

struct MakesSampler : NoHook {
  void After(Call& call, Id, void*) {
    if (call.status) return;
    const auto setting = [&](uint32_t query) { return cl::GetSamplerInfo.As<uint32_t>(call.made, query); };
    call.outcome.Add("normalized", setting(0x1152)).Add("addressing", setting(0x1153)).Add("filter", setting(0x1154));
  }
};

struct Maps : NoHook {
  template <class... Args>
  void After(Call& call, Id, Id memory, Args...) {
    const auto known = memories->Find(memory);
    if (!call.status && known) readGuards.Spare(call.made, known->bytes);
  }
};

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

}  // namespace recorder
