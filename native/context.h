#pragma once

#include "background.h"

inline Shared NewContext(cl::Id device) {
  constexpr uint32_t kDevicePlatform = 0x1031, kContextPlatform = 0x1084;
  const intptr_t properties[] = {kContextPlatform, cl::GetDeviceInfo.As<intptr_t>(device, kDevicePlatform), 0};
  return std::make_shared<Object>(cl::CreateContext(properties, 1, &device, nullptr, nullptr), cl::ReleaseContext);
}

inline Napi::Value CreateContext(Call call) {
  return InBackground(call.Env(), [device = Held(call[0])] { return NewContext(device->id); });
}

// The answer is triples of 32-bit words: 1 for writing or 0 for reading, channel order, channel type.
inline Napi::Value ListImageFormats(Call call) {
  constexpr uint32_t kWriteOnly = 2, kReadOnly = 4;
  std::vector<uint32_t> words;
  for (const uint32_t flag : {kReadOnly, kWriteOnly}) {
    for (const auto& format : cl::GetSupportedImageFormats.All(Held(call[0])->id, flag, cl::kImage2D)) {
      words.insert(words.end(), {flag == kWriteOnly, format.order, format.type});
    }
  }
  const auto* bytes = reinterpret_cast<const uint8_t*>(words.data());
  return ToJs(call.Env(), cl::Bytes(bytes, bytes + words.size() * sizeof(uint32_t)));
}
