// @title Background subtraction
// @group Video
// @about Makes a mask of what moves, in a camera's frames or a stack's pages, against a running mean of them.
//
// The background starts as the first frame, and takes in each new one with the weight `rate`.
//
// @arg level = white / 10 [0..white]
// @arg rate = 0.05 [0.0..1.0]
// @require rate >= 0 && rate <= 1 "rate must be from 0 to 1"
// @require channels <= 4 "the picture must be grey or colour"
//
// @param T = sample_type
// @arg src = input
// @arg dst = output
// @arg background = output
// @arg last_background = previous(background, input)
// @local up to 64, 2
// @round local
// @halo 0
kernel void subtract_background(global const T *src, global uchar *dst, global float *background,
                                global const float *last_background, int width, int height, float level, float rate) {
  const int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height) return;
  const int at = y * width + x;
  const float change = src[at] - last_background[at];
  dst[at] = fabs(change) > level ? 255 : 0;
  // The mean leaves out what is not finite, which would otherwise stay in it for ever.
  const float last = last_background[at];
  background[at] = isfinite(change) ? last + rate * change : isfinite(last) ? last : src[at];
}
