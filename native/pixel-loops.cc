#include "pixel-loops.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <vector>

// The first x86-64 processors cannot shuffle bytes, without which no loop over three channels is vectorised.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx2", "default"), flatten))
#else
#define VECTORISED
#endif

namespace pixels {
namespace {

// A plane may start at any byte.
template <class Sample>
Sample Load(const uint8_t* row, size_t index) {
  Sample sample;
  std::memcpy(&sample, row + index * sizeof sample, sizeof sample);
  return sample;
}

template <class Sample>
Sample Rounded(float value) {
  constexpr int32_t kTop = std::numeric_limits<Sample>::max();
  return static_cast<Sample>(std::clamp(static_cast<int32_t>(value + 0.5f), 0, kTop));
}

template <class Sample, size_t step, size_t across>
void SpreadChroma(const uint8_t* __restrict row, size_t count, float grey, float* __restrict to) {
  for (size_t i = 0; i < count; i++) {
    for (size_t k = 0; k < across; k++) to[across * i + k] = Load<Sample>(row, step * i) - grey;
  }
}

template <class Sample>
void ConvertRow(const uint8_t* __restrict ys, const float* __restrict us, const float* __restrict vs, size_t width,
                YuvMatrix matrix, Sample* __restrict rgb) {
  for (size_t x = 0; x < width; x++) {
    const float y = Load<Sample>(ys, x) - matrix.black;
    const auto mix = [&](const float* weights) { return weights[0] * y + weights[1] * us[x] + weights[2] * vs[x]; };
    rgb[3 * x] = Rounded<Sample>(mix(matrix.weights[0]));
    rgb[3 * x + 1] = Rounded<Sample>(mix(matrix.weights[1]));
    rgb[3 * x + 2] = Rounded<Sample>(mix(matrix.weights[2]));
  }
}

// Each row goes to `rgb + y * pitch`, and is then announced.
template <class Sample, class Announce>
void Convert(const YuvFrame& frame, const YuvMatrix& matrix, Sample* rgb, size_t pitch, Announce announce) {
  const size_t width = frame.width, count = (width + frame.shiftX) >> frame.shiftX;
  std::vector<float> us(width + 1), vs(width + 1);
  const auto spread = [&](Plane plane, size_t y, float* to) {
    const uint8_t* row = plane.data + y * plane.stride;
    if (frame.interleaved) SpreadChroma<Sample, 2, 2>(row, count, matrix.grey, to);
    else if (frame.shiftX) SpreadChroma<Sample, 1, 2>(row, count, matrix.grey, to);
    else SpreadChroma<Sample, 1, 1>(row, count, matrix.grey, to);
  };
  for (size_t y = 0; y < frame.height; y++) {
    if (y % (1u << frame.shiftY) == 0) {
      spread(frame.u, y >> frame.shiftY, us.data());
      spread(frame.v, y >> frame.shiftY, vs.data());
    }
    ConvertRow(frame.y.data + y * frame.y.stride, us.data(), vs.data(), width, matrix, rgb + y * pitch);
    announce(y);
  }
}

// In thousandths, so that a grey pixel keeps its exact value.
template <size_t channels>
void LumaOf(const uint8_t* __restrict from, uint8_t* __restrict to, size_t count) {
  for (size_t i = 0; i < count; i++, from += channels) {
    to[i] = static_cast<uint8_t>((299u * from[0] + 587u * from[1] + 114u * from[2] + 500u) / 1000u);
  }
}

template <size_t lanes>
void RelayTo(const uint8_t* __restrict from, size_t channels, const int32_t* origins, uint8_t* __restrict to,
             size_t count) {
  size_t offsets[lanes];
  uint8_t masks[lanes], constants[lanes];
  for (size_t lane = 0; lane < lanes; lane++) {
    const bool isConstant = origins[lane] < 0;
    offsets[lane] = isConstant ? 0 : origins[lane];
    masks[lane] = isConstant ? 0 : 0xff;
    constants[lane] = isConstant ? static_cast<uint8_t>(~origins[lane]) : 0;
  }
  for (size_t i = 0; i < count; i++, from += channels, to += lanes) {
    for (size_t lane = 0; lane < lanes; lane++) to[lane] = (from[offsets[lane]] & masks[lane]) | constants[lane];
  }
}

template <size_t channels>
bool PickFrom(const Grid& grid, const uint8_t* __restrict table, uint8_t* __restrict colours,
              uint8_t* __restrict alpha) {
  constexpr size_t kColours = channels < 3 ? 1 : 3;
  const Plane picture = grid.picture;
  const int32_t *columns = grid.columns, *rows = grid.rows;
  const size_t width = grid.width, height = grid.height;
  uint8_t common = 0xff;
  for (size_t y = 0; y < height; y++) {
    const uint8_t* row = picture.data + rows[y] * picture.stride;
    [[maybe_unused]] const uint8_t* next = picture.data + rows[std::min(y + 1, height - 1)] * picture.stride;
    for (size_t x = 0; x < width; x++) {
      const size_t at = columns[x] * channels;
#ifdef __GNUC__
      // In a large picture each pixel picked is a miss of the cache.
      __builtin_prefetch(next + at, 0, 2);
#endif
      for (size_t colour = 0; colour < kColours; colour++) *colours++ = table[row[at + colour]];
      if (alpha) common &= (*alpha++ = row[at + channels - 1]);
    }
  }
  return common != 0xff;
}

}  // namespace

VECTORISED void FromYuv(const YuvFrame& frame, const YuvMatrix& matrix, size_t channels, uint8_t* to) {
  const size_t width = frame.width;
  const auto nothing = [](size_t) {};
  if (frame.wide) return Convert(frame, matrix, reinterpret_cast<uint16_t*>(to), 3 * width, nothing);
  if (channels == 3) return Convert(frame, matrix, to, 3 * width, nothing);
  std::vector<uint8_t> row(3 * width);
  Convert(frame, matrix, row.data(), 0, [&](size_t y) { LumaOf<3>(row.data(), to + y * width, width); });
}

VECTORISED void Luma(const uint8_t* from, size_t channels, uint8_t* to, size_t count) {
  if (channels == 3) LumaOf<3>(from, to, count);
  else LumaOf<4>(from, to, count);
}

void Relay(const uint8_t* from, size_t channels, const int32_t* origins, size_t lanes, uint8_t* to, size_t count) {
  constexpr decltype(&RelayTo<1>) kLoops[] = {RelayTo<1>, RelayTo<2>, RelayTo<3>, RelayTo<4>};
  kLoops[lanes - 1](from, channels, origins, to, count);
}

bool Pick(const Grid& grid, const uint8_t* table, uint8_t* colours, uint8_t* alpha) {
  constexpr decltype(&PickFrom<1>) kLoops[] = {PickFrom<1>, PickFrom<2>, PickFrom<3>, PickFrom<4>};
  return kLoops[grid.channels - 1](grid, table, colours, alpha);
}

}  // namespace pixels
