#pragma once

#include "background.h"

inline Napi::Value OpenLoader(Call call) {
  std::vector<std::string> libraries;
  for (size_t i = 0; i < call.Length(); i++) libraries.push_back(Text(call[i]));
  return Napi::String::New(call.Env(), cl::OpenLoader(libraries));
}

inline Napi::Value ListPlatforms(Call call) {
  return InBackground(call.Env(), [] { return cl::GetPlatformIDs.All(); });
}

inline Napi::Value ListDevices(Call call) {
  constexpr uint64_t kAllTypes = 0xFFFFFFFF;
  return InBackground(call.Env(),
                      [=, platform = Held(call[0])] { return cl::GetDeviceIDs.All(platform->id, kAllTypes); });
}

inline Napi::Value PlatformInfo(Call call) {
  return ToJs(call.Env(), cl::GetPlatformInfo.Ask(Held(call[0])->id, Uint(call[1])));
}

inline Napi::Value DeviceInfo(Call call) {
  return ToJs(call.Env(), cl::GetDeviceInfo.Ask(Held(call[0])->id, Uint(call[1])));
}
