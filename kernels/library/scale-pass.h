// The pass `scale`, whose `bits` are those of the greatest finite size of a value of the picture PICTURE, and never 0.
//
// @shared
// @pass scale find_scale
// @arg src = ${PICTURE}
// @arg bits = output(1)
// @global height * depth
// @local up to 32
kernel void find_scale(global const float *src, global uint *bits, int width, int rows) {
  if (get_global_id(0) >= rows) return;
  float scale = FLT_MIN;
  ROLLED for (int x = 0; x < width; x++) {
    const float value = fabs(src[get_global_id(0) * width + x]);
    if (isfinite(value) && value > scale) scale = value;
  }
  atomic_max(bits, as_uint(scale));
}
