// The loops that every camera frame and every redraw go through. JavaScript takes several times as long over them.
// They are a library of their own, which alone is worth the compiler's full optimisation.
#pragma once

#include <cstddef>
#include <cstdint>

namespace pixels {

struct Plane {
  const uint8_t* data;
  // In bytes.
  size_t stride;
};

struct YuvFrame {
  size_t width, height;
  Plane y, u, v;
  // Chroma is halved this many times across, and down.
  unsigned shiftX, shiftY;
  // U and V take turns in one plane.
  bool interleaved;
  // Samples have 16 bits, both here and in the result.
  bool wide;
};

// From codes to the result's units: for red, green and blue, the weights of Y - black, U - grey and V - grey.
struct YuvMatrix {
  float black, grey, weights[3][3];
};

// To three channels or, unless the frame is wide, to their luma alone.
void FromYuv(const YuvFrame& frame, const YuvMatrix& matrix, size_t channels, uint8_t* to);

// ITU-R BT.601 of pixels with 3 or 4 channels.
void Luma(const uint8_t* from, size_t channels, uint8_t* to, size_t count);

// Each lane takes the channel that `origins` names or, where that is negative, the constant ~origin.
void Relay(const uint8_t* from, size_t channels, const int32_t* origins, size_t lanes, uint8_t* to, size_t count);

// Chosen rows and columns of a picture with 1 to 4 channels.
struct Grid {
  Plane picture;
  size_t channels;
  const int32_t *columns, *rows;
  size_t width, height;
};

// Writes each pixel's one or three colours through `table`, and its last channel to `alpha` unless that is null.
// Returns whether any alpha is below 255.
bool Pick(const Grid& grid, const uint8_t* table, uint8_t* colours, uint8_t* alpha);

}  // namespace pixels
