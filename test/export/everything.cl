// One pass for each kind of argument, and for each way in which a pass can take from an earlier one.
// @let gain = 1.5
// @let sigma = 0.8
// @param TILE = 4
// @param RADIUS = ceil(2 * sigma)
// @param HALF_GAIN = gain / 2
// @param T = sample_type
// @require width < 22 "it takes narrow pictures"

typedef struct { uchar kind; float3 tint; struct { short low, high; } range; } Tone;
typedef struct { float at; int2 step; } stop_t;
typedef struct { char mark; int x; float2 value; } Found;

// @pass warp warp
// @arg how = sampler(linear, mirrored_repeat, normalized)
// @arg tone = [2, [gain, 0.5, 0.25], [-3, width]]
// @arg shift = [0.25, -1.0 / height, 0]
// @arg mask = [[1, 2], [3, gain]]
// @arg dst = output(width + 3, height / 2)
// @global width(dst), height(dst)
kernel void warp(read_only image2d_t src, write_only image2d_t dst, sampler_t how, Tone tone, float3 shift,
                 read_only image2d_t mask) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  const float4 seen = read_imagef(src, how, convert_float2(at) / 7 + shift.xy) * read_imagef(mask, at % 2).x / 8;
  write_imagef(dst, at, (float4)(seen.xyz * tone.tint + (tone.range.high + tone.range.low) * tone.kind / 256.0f, 0.5f));
}

// @pass blur blur
// @arg src = warp.dst(grey, range(-0.1, 1.2))
// @arg weights = gaussian(sigma, RADIUS)
// @arg curve = array(256, (i - 100) / 3 + (i - 100) % 7)
// @arg tile = local(local_width * local_height)
// @arg dst = output(fill=7)
// @local TILE, 2
kernel void blur(global const T *src, global short *dst, int width, int height, constant float *weights,
                 constant short *curve, local float *tile) {
  const int x = get_global_id(0), y = get_global_id(1), own = get_local_id(1) * TILE + get_local_id(0);
  float sum = 0;
  for (int i = -RADIUS; i <= RADIUS; i++)
    sum += weights[i + RADIUS] * src[min(y, height - 1) * width + clamp(x + i, 0, width - 1)];
  tile[own] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (x > 0 && x < width && y < height) dst[y * width + x] = curve[(int)(tile[own ^ 1] * HALF_GAIN)];
}

// @pass spread spread
// @arg src = previous(dst, blur.dst)
// @arg changed = output(1)
// @repeat width * height while changed
kernel void spread(global const short *src, global short *dst, global int *changed, int width, int height) {
  const int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
  if (x >= width || y >= height) return;
  dst[i] = x ? max(src[i], (short)(src[i - 1] - 1)) : src[i];
  if (dst[i] != src[i]) *changed = 1;
}

// @pass count count
// @arg src = spread.dst
// @arg totals = output(2)
// @arg values = copy(blur.dst)
// @arg also = same(values)
// @offset 1, 0
// @global width - 1, height
// @repeat 2
kernel void count(global const short *src, global uint *totals, global short *values, global const short *also,
                  int width) {
  const int i = get_global_id(1) * width + get_global_id(0);
  values[i] = also[i] * 2;
  if (src[i] % 3 == 0) atomic_inc(totals + 1);
}

// @pass list list
// @arg stops = [[0.5, [1, 2]], [gain, [-3, 4]]]
// @arg found = output(count.totals[1])
// @arg none = output(count.totals[0])
// @arg corners = output(count.totals[1])
// @arg large = output(count.totals[1], fill=0xFFFFFFFFFFFFFFF0)
// @arg many = array(300, [i % 256, 1])
// @global count(found)
kernel void list(constant stop_t *stops, global Found *found, global int *none, global float3 *corners,
                 global ulong *large, constant uchar2 *many) {
  const int i = get_global_id(0);
  found[i] = (Found){-i, stops[i % 2].step.x, (float2)(stops[i % 2].at, many[299 - i].x)};
  corners[i] = (float3)(i, 1, 2);
  large[i] += i % 3;
  if (i < 0) none[0] = 1;
}

// @pass mixed mixed
// @arg src = spread.dst(rgba)
// @arg colours = warp.dst
// @arg first = list.found[1].x
// @arg dst = output(width, height, bgra, unorm8)
// @arg halves = output(width, height, grey)
// @arg wide = output(width, height, grey)
kernel void mixed(read_only image2d_t src, global const float4 *colours, write_only image2d_t dst, global half *halves,
                  global long *wide, int first) {
  const int x = get_global_id(0), y = get_global_id(1), i = y * get_global_size(0) + x;
  write_imagef(dst, (int2)(x, y), colours[i]);
  vstore_half(colours[i].x + first, i, halves);
  wide[i] = read_imagei(src, (int2)(x, y)).x * 100000000000L;
}

// @pass last normalize
// @arg src = list.corners
// @arg picture = blur.dst
// @arg halves = mixed.halves(f32)
// @arg dst = output(width(blur.dst), height(picture))
// @global width(dst), height(dst)
kernel void normalize(global const float3 *src, read_only image2d_t picture, global const float *halves,
                      global float *dst) {
  const int x = get_global_id(0), y = get_global_id(1), i = y * get_global_size(0) + x;
  dst[i] = read_imagei(picture, (int2)(x, y)).x + halves[i] + src[1].x;
}

// @pass planes planes
// @arg src = original(bgr, planar)
// @arg colours = warp.dst(rgb, planar)
// @arg dst = output(width, height, bgr, planar, fill=[1, gain * 2, 3])
// @arg limits = [-INFINITY, NAN, gain / 0.0, 0.1f * width]
// @arg halves = [gain, 0.1]
// @global width, height
kernel void planes(global const uchar *src, global const float *colours, global short *dst, float4 limits,
                   global const half *halves) {
  const int i = get_global_id(1) * get_global_size(0) + get_global_id(0), plane = get_global_size(0) * get_global_size(1);
  dst[i] = src[i] + 100 * colours[i % 60 + 60] + isinf(limits.x) + 2 * isnan(limits.y) + 4 * isinf(limits.z);
  dst[plane + i] += src[2 * plane + i] * limits.w * vload_half(i % 2, halves);
}

// @pass unplane unplane
// @arg src = planes.dst(bgr, f32)
// @arg red = planes.dst[3 * width]
// @arg blue = width > 15 ? planes.dst[3 * 17 * 14 - 1] : planes.dst[5]
// @arg dst = output(width, height, bgr)
// @global count(dst)
kernel void unplane(global const float *src, global float *dst, int red, int blue) {
  dst[get_global_id(0)] = src[get_global_id(0)] + red * 1000 + blue;
}
