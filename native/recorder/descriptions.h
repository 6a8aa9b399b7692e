// Asks the driver about what the program has made, and about what it has refused.
#pragma once

#include "objects.h"

namespace recorder {

inline Fields DescribeDevice(Id device) {
  const auto text = [&](uint32_t query) { return cl::TextOf(cl::GetDeviceInfo.Ask(device, query)); };
  const auto size = [&](uint32_t query) { return cl::GetDeviceInfo.As<size_t>(device, query); };
  const auto bytes = [&](uint32_t query) { return cl::GetDeviceInfo.As<uint64_t>(device, query); };
  return Fields()
      .Add("id", device)
      .Add("name", text(0x102B))
      .Add("version", text(0x102F))
      .Add("driverVersion", text(0x102D))
      .Add("workGroupSize", size(0x1004))
      .Add("workItemSizes", cl::ListOf<size_t>(cl::GetDeviceInfo.Ask(device, 0x1005)))
      .Add("allocationBytes", bytes(0x1010))
      .Add("globalMemoryBytes", bytes(0x101F))
      .Add("constantMemoryBytes", bytes(0x1020))
      .Add("localMemoryBytes", bytes(0x1023))
      .Add("alignmentBytes", cl::GetDeviceInfo.As<uint32_t>(device, 0x1019) / 8)
      .Add("imageSizes", std::vector{size(0x1011), size(0x1012)})
      .Add("volumeSizes", std::vector{size(0x1013), size(0x1014), size(0x1015)});
}

inline void DescribeImage(Memory& memory, uint32_t type, Fields& fields) {
  const auto size = [&](uint32_t query) {
    return std::max<size_t>(1, cl::GetImageInfo.As<size_t>(memory.handle, query));
  };
  const auto format = cl::GetImageInfo.As<cl::ImageFormat>(memory.handle, 0x1110);
  constexpr uint32_t kImage3D = 0x10F2, kArray2D = 0x10F3, kArray1D = 0x10F5, kLayers = 0x1117;
  memory.hasRowsAsSlices = type == kArray1D;
  memory.pixelBytes = size(0x1111);
  memory.region = {size(0x1114), type == kArray1D ? size(kLayers) : size(0x1115),
                   type == kArray2D   ? size(kLayers)
                   : type == kImage3D ? size(0x1116)
                                      : 1};
  memory.bytes = memory.pixelBytes * memory.region[0] * memory.region[1] * memory.region[2];
  fields.Add("image", Fields()
                          .Add("type", type)
                          .Add("format", std::vector{format.order, format.type})
                          .Add("pixelBytes", memory.pixelBytes)
                          .Add("sizes", memory.region.data(), 3));
}

inline void AddMemory(Call& call) {
  constexpr uint32_t kBuffer = 0x10F0;
  constexpr uint64_t kHostWriteOnly = 1 << 7, kHostNoAccess = 1 << 9;
  const Id handle = call.made;
  const auto type = cl::GetMemObjectInfo.As<uint32_t>(handle, 0x1100);
  const auto flags = cl::GetMemObjectInfo.As<uint64_t>(handle, 0x1101);
  const Id parent = cl::GetMemObjectInfo.As<Id>(handle, 0x1107);
  Memory memory{handle, cl::GetMemObjectInfo.As<Id>(handle, 0x1106), cl::GetMemObjectInfo.As<size_t>(handle, 0x1102),
                !(flags & (kHostWriteOnly | kHostNoAccess))};
  Fields fields;
  if (type != kBuffer) DescribeImage(memory, type, fields);
  else if (parent) memory.parent = memories->Find(parent);
  if (parent) fields.Add("parent", parent).Add("offset", cl::GetMemObjectInfo.As<size_t>(handle, 0x1108));
  call.outcome.Add("storage", fields.Add("bytes", memory.bytes).Add("flags", flags));
  memories->Add(handle, std::make_shared<Memory>(memory));
}

inline void DescribeFormats(Call& call, Id context, uint64_t flags, uint32_t type) {
  constexpr uint64_t kAccess = 7;
  std::vector<std::vector<uint32_t>> formats;
  for (const auto [order, sample] :
       cl::GetSupportedImageFormats.All(context, flags & kAccess ? flags & kAccess : 1, type))
    formats.push_back({order, sample});
  call.outcome.Add("formats", formats);
}

inline Fields AddKernel(Id handle) {
  const auto kernel = std::make_shared<Kernel>();
  kernel->name = cl::TextOf(cl::GetKernelInfo.Ask(handle, 0x1190));
  kernels->Add(handle, kernel);
  return Fields()
      .Add("id", handle)
      .Add("name", kernel->name)
      .Add("parameters", cl::GetKernelInfo.As<uint32_t>(handle, 0x1191));
}

inline void DescribeGroups(Call& call, Id kernel, Id device) {
  const auto required = cl::GetKernelWorkGroupInfo.As<std::array<size_t, 3>>(kernel, device, 0x11B1);
  call.outcome.Add("groups", Fields()
                                 .Add("most", cl::GetKernelWorkGroupInfo.As<size_t>(kernel, device, 0x11B0))
                                 .Add("required", required.data(), 3)
                                 .Add("localBytes", cl::GetKernelWorkGroupInfo.As<uint64_t>(kernel, device, 0x11B2)));
}

inline void DescribeBuild(Call& call, Id program) {
  std::string text;
  for (Id device : cl::ListOf<Id>(cl::GetProgramInfo.Ask(program, 0x1163)))
    if (text.size() < 2) text = cl::TextOf(cl::GetProgramBuildInfo.Ask(program, device, 0x1183));
  if (!text.empty()) call.outcome.Add("log", text.substr(0, 1 << 16));
}

}  // namespace recorder
