// @title Rescale
// @group Point and colour
// @about Gives what a DICOM's stored values stand for, such as Hounsfield units, so that later levels are in those.
//
// @arg src = input(packed, rescaled)
// @arg dst = output(rescaled)
// @arg samples = count(src)
// @global samples
// @local up to 256
// @round local
// @halo 0
kernel void rescale(global const float *src, global float *dst, int samples) {
  const int i = get_global_id(0);
  if (i < samples) dst[i] = src[i];
}
