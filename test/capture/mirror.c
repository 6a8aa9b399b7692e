// Mirrors and thresholds a ramp, off by one, and reads back too much. Given an argument, it then hangs.
#include <unistd.h>
#include "setting.h"

static const char *const SOURCE =
    "kernel void mirror(global const float *from, global float *to, int w, int h) {\n"
    "  int x = get_global_id(0), y = get_global_id(1);\n"
    "  if (x >= w || y >= h) return;\n"
    "  to[y * w + x] = from[y * w + w - x] > 0.5f;\n"
    "}\n";

int main(int count, char **words) {
  open_device(SOURCE, "");
  for (int i = 0; i < N; i++) ramp[i] = (i % W) / (W - 1.0f);
  // The parent takes the stray read, and the threshold hides its value.
  cl_mem whole = EMPTY(0, 2 * BYTES), from = sub_buffer(whole, 0, BYTES), to = EMPTY(0, BYTES);
  clEnqueueFillBuffer(queue, whole, &(cl_int){0}, 4, 0, 2 * BYTES, NO_EVENTS);
  clEnqueueWriteBuffer(queue, from, CL_TRUE, 0, BYTES, ramp, NO_EVENTS);
  cl_kernel kernel = over_plane("mirror", from, to);
  RUN(queue, kernel, NO_EVENTS);
  clEnqueueReadBuffer(queue, to, CL_TRUE, 0, 2 * BYTES, ramp, NO_EVENTS);
  for (int i = 0; i < 3000; i++) clFlush(queue);
  printf("mirrored <b>%s</b>\n", count > 1 ? words[1] : "all");
  fflush(stdout);
  if (count > 1) pause();
}
