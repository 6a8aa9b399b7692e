// Conversions between JavaScript values and C++. Arguments have been checked in TypeScript.
#pragma once

#include <napi.h>

#include <algorithm>
#include <array>
#include <memory>
#include <string>

#include "object.h"

using Call = const Napi::CallbackInfo&;

// A handle is one share in a C++ object, given up by `release` or by the garbage collector.
using Handle = Napi::External<std::shared_ptr<void>>;

inline Napi::Value ToJs(Napi::Env env, std::shared_ptr<void> object) {
  return Handle::New(env, new std::shared_ptr<void>(std::move(object)), [](Napi::Env, auto* share) { delete share; });
}

template <class T = Object>
std::shared_ptr<T> Held(Napi::Value handle) {
  const std::shared_ptr<void>& share = *handle.As<Handle>().Data();
  if (!share) throw Napi::Error::New(handle.Env(), "The handle has been released.");
  return std::static_pointer_cast<T>(share);
}

inline Napi::Value Share(Call call) { return ToJs(call.Env(), Held<void>(call[0])); }

inline void Release(Call call) { call[0].As<Handle>().Data()->reset(); }

inline Napi::Value ToJs(Napi::Env env, const cl::Bytes& bytes) {
  auto array = Napi::Uint8Array::New(env, bytes.size());
  std::copy(bytes.begin(), bytes.end(), array.Data());
  return array;
}

inline Napi::Value ToJs(Napi::Env env, const std::vector<cl::Id>& ids) {
  auto array = Napi::Array::New(env, ids.size());
  for (uint32_t i = 0; i < ids.size(); i++) array[i] = ToJs(env, std::make_shared<Object>(ids[i]));
  return array;
}

// The instance data is the JavaScript function that puts a status into words.
inline Napi::Value ToJs(Napi::Env env, const cl::Status& status) {
  return env.GetInstanceData<Napi::FunctionReference>()->Call({Napi::String::New(env, status.routine),
                                                               Napi::Number::New(env, status.code),
                                                               Napi::Number::New(env, status.argument)});
}

inline void SetErrorFactory(Call call) {
  *call.Env().GetInstanceData<Napi::FunctionReference>() = Napi::Persistent(call[0].As<Napi::Function>());
}

inline uint32_t Uint(Napi::Value value) { return value.As<Napi::Number>().Uint32Value(); }
inline size_t Size(Napi::Value value) { return static_cast<size_t>(value.As<Napi::Number>().Int64Value()); }
inline std::string Text(Napi::Value value) { return value.As<Napi::String>(); }

using Triple = std::array<size_t, 3>;

// The memory of a Uint8Array, which the caller keeps alive for as long as it is used.
struct Span {
  explicit Span(Napi::Value value) {
    auto array = value.As<Napi::Uint8Array>();
    data = array.Data();
    size = array.ElementLength();
  }
  cl::Bytes Copy() const { return {data, data + size}; }

  uint8_t* data;
  size_t size;
};
