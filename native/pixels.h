// The pixel loops, for JavaScript. main/opencl/pixel-loops.ts says what each takes.
#pragma once

#include "pixel-loops.h"
#include "values.h"

inline pixels::Plane PlaneOf(Napi::Value data, Napi::Object place) {
  return {Span(data).data + Size(place["offset"]), Size(place["stride"])};
}

inline void FromYuv(Call call) {
  const auto frame = call[0].As<Napi::Object>(), matrix = call[1].As<Napi::Object>();
  const auto plane = [&](const char* name) { return PlaneOf(frame["data"], frame.Get(name).As<Napi::Object>()); };
  const auto term = [](Napi::Value value) { return value.As<Napi::Number>().FloatValue(); };
  pixels::YuvMatrix terms{term(matrix["black"]), term(matrix["grey"]), {}};
  for (uint32_t i = 0; i < 9; i++) terms.weights[i / 3][i % 3] = term(matrix.Get("weights").As<Napi::Array>().Get(i));
  pixels::FromYuv(
      {Size(frame["width"]), Size(frame["height"]), plane("y"), plane("u"), plane("v"), Uint(frame["shiftX"]),
       Uint(frame["shiftY"]), frame.Get("interleaved").ToBoolean(), Uint(frame["bits"]) > 8},
      terms, Size(call[2]), Span(call[3]).data);
}

inline void Luma(Call call) {
  const Span to(call[2]);
  pixels::Luma(Span(call[0]).data, Size(call[1]), to.data, to.size);
}

inline void Relay(Call call) {
  const auto origins = call[2].As<Napi::Int32Array>();
  const size_t lanes = origins.ElementLength();
  const Span to(call[3]);
  pixels::Relay(Span(call[0]).data, Size(call[1]), origins.Data(), lanes, to.data, to.size / lanes);
}

inline Napi::Value Pick(Call call) {
  const auto picture = call[0].As<Napi::Object>();
  const auto columns = call[1].As<Napi::Int32Array>(), rows = call[2].As<Napi::Int32Array>();
  const size_t channels = Size(picture["channels"]);
  const pixels::Plane plane{Span(picture["data"]).data, Size(picture["width"]) * channels};
  const pixels::Grid grid{plane, channels, columns.Data(), rows.Data(), columns.ElementLength(), rows.ElementLength()};
  uint8_t* alpha = call[5].IsUndefined() ? nullptr : Span(call[5]).data;
  return Napi::Boolean::New(call.Env(), pixels::Pick(grid, Span(call[3]).data, Span(call[4]).data, alpha));
}
