// Each function is correct unless `broken` is set. A comment names the finding that then stands at its line, and words of it.
#include "setting.h"

static const char *const SOURCE =
    "kernel void twice(global const float *from, global float *to, int w, int h) {\n"
    "  int x = get_global_id(0), y = get_global_id(1);\n"
    "  if (x >= w || y >= h) return;\n"
    "  to[y * w + x] = 2 * from[y * w + x];\n"
    "}\n"
    "kernel void masked(global const float *from, global float *to, int w, int h, global const float *mask, int uses, float gain) {\n"
    "  int at = get_global_id(1) * w + get_global_id(0);\n"
    "  to[at] = gain * (uses ? mask[at] : 1) * from[at];\n"
    "}\n"
    "kernel void strided(global const float *from, global float *to, int w, int h) {\n"
    "  for (int x = get_global_id(0); x < w; x += 16) to[get_global_id(1) * w + x] = 1;\n"
    "}\n"
    "kernel void tally(global const float *from, global int *bins, int w, int h) {\n"
    "  atomic_inc(&bins[(int)from[get_global_id(1) * w + get_global_id(0)]]);\n"
    "}\n"
    "kernel void mirror(global const float *from, global float *to, int w, int h, local float *row) {\n"
    "  int at = get_global_id(1) * w + get_global_id(0), i = get_local_id(0);\n"
    "  row[i] = from[at];\n"
    "  barrier(CLK_LOCAL_MEM_FENCE);\n"
    "  to[at] = row[get_local_size(0) - 1 - i];\n"
    "}\n";

static float *array(void) { return memcpy(malloc(BYTES), ramp, BYTES); }
static cl_kernel doubling(cl_mem to) { return over_plane("twice", FILLED(0), to); }

static cl_kernel masking(cl_mem mask, int uses) {
  cl_kernel kernel = over_plane("masked", FILLED(0), EMPTY(0, BYTES));
  SET(kernel, 4, cl_mem, mask);
  SET(kernel, 5, cl_int, uses);
  SET(kernel, 6, cl_float, 1);
  return kernel;
}

static void unwritten_memory(void) {
  RUN(queue, masking(EMPTY(0, BYTES), broken), NO_EVENTS);  // memory-never-written: masked reads mask

  cl_mem bins = EMPTY(0, 1024);
  if (!broken) clEnqueueFillBuffer(queue, bins, &(cl_int){0}, 4, 0, 1024, NO_EVENTS);
  RUN(queue, over_plane("tally", FILLED(0), bins), NO_EVENTS);  // memory-never-written: tally updates bins

  cl_mem half = EMPTY(0, BYTES);
  clEnqueueWriteBuffer(queue, half, CL_TRUE, 0, BYTES / 2, ramp, NO_EVENTS);  // memory-never-written: only 0 to 7679
  if (!broken) clEnqueueWriteBuffer(queue, half, CL_TRUE, BYTES / 2, BYTES / 2, ramp, NO_EVENTS);
  RUN(queue, over_plane("twice", half, EMPTY(0, BYTES)), NO_EVENTS);

  cl_mem result = EMPTY(0, BYTES), other = EMPTY(0, BYTES);
  RUN(queue, doubling(result), NO_EVENTS);
  clEnqueueReadBuffer(queue, broken ? other : result, CL_TRUE, 0, BYTES, array(), NO_EVENTS);  // memory-never-written: 15360 bytes
}

static void sizes_in_elements(void) {
  const size_t size = broken ? N : BYTES;
  cl_mem from = EMPTY(0, BYTES), to = EMPTY(0, BYTES);
  clEnqueueWriteBuffer(queue, from, CL_TRUE, 0, size, ramp, NO_EVENTS);  // sized-in-elements: 3840 × 4 = 15360
  RUN(queue, over_plane("twice", from, to), NO_EVENTS);
  clEnqueueReadBuffer(queue, to, CL_TRUE, 0, size, array(), NO_EVENTS);  // sized-in-elements: takes 3840 of the 15360

  // The parent takes the stray writes.
  cl_mem small = clCreateSubBuffer(EMPTY(0, BYTES), 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, size}, NULL);  // sized-in-elements: byte 15359 of to
  RUN(queue, doubling(small), NO_EVENTS);

  cl_kernel kernel = over_plane("mirror", FILLED(0), EMPTY(0, BYTES));
  clSetKernelArg(kernel, 4, broken ? 16 : 64, NULL);  // sized-in-elements: 16 × 4 = 64
  clEnqueueNDRangeKernel(queue, kernel, 2, NULL, plane, (size_t[]){16, 1}, NO_EVENTS);
}

static void launch_sizes(void) {
  const size_t groups[] = {W / 16, H / 4}, swapped[] = {H, W}, floored[] = {64, H}, rounded[] = {96, H};
  clEnqueueNDRangeKernel(queue, doubling(EMPTY(0, BYTES)), 2, NULL, broken ? swapped : plane, NULL, NO_EVENTS);  // launch-leaves-output: changed places
  clEnqueueNDRangeKernel(queue, doubling(EMPTY(0, BYTES)), broken ? 1 : 2, NULL, plane, NULL, NO_EVENTS);  // launch-leaves-output: only 1 dimension
  clEnqueueNDRangeKernel(queue, doubling(EMPTY(0, BYTES)), 2, NULL, broken ? floored : rounded, (size_t[]){32, 1}, NO_EVENTS);  // launch-leaves-output: Round it up, to 96
  clEnqueueNDRangeKernel(queue, doubling(EMPTY(0, BYTES)), 2, NULL, broken ? groups : plane, NULL, NO_EVENTS);  // launch-leaves-output: ids up to 79
  clEnqueueNDRangeKernel(queue, doubling(EMPTY(0, BYTES)), 2, (size_t[]){0, broken}, plane, NULL, NO_EVENTS);  // stray-offset: from 1 to 48

  cl_mem to = sub_buffer(EMPTY(0, 2 * BYTES), 0, BYTES - broken * W * sizeof(float));
  RUN(queue, doubling(to), NO_EVENTS);  // memory-too-small: which has 15040 bytes

  clEnqueueNDRangeKernel(queue, over_plane("strided", NULL, EMPTY(0, BYTES)), 2, NULL, (size_t[]){16, H}, NULL, NO_EVENTS);

  cl_kernel in_bands = doubling(EMPTY(0, BYTES));
  for (size_t y = 0; y < H; y += 16) clEnqueueNDRangeKernel(queue, in_bands, 2, (size_t[]){0, y}, (size_t[]){W, 16}, NULL, NO_EVENTS);
}

static void flags_and_arguments(void) {
  cl_mem from = FILLED(broken ? CL_MEM_WRITE_ONLY : CL_MEM_READ_ONLY);  // flags-contradict-kernel: reads from
  cl_mem to = EMPTY(broken ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY, BYTES);  // flags-contradict-kernel: with CL_MEM_WRITE_ONLY
  cl_kernel kernel = over_plane("twice", from, to);
  RUN(queue, kernel, NO_EVENTS);

  SET(kernel, 0, cl_mem, from);
  SET(kernel, 1, cl_mem, to);
  SET(kernel, 2, cl_int, H);
  SET(kernel, broken ? 2 : 3, cl_int, H - 1);  // argument-set-twice: index 3 (h) keeps
  RUN(queue, kernel, NO_EVENTS);

  kernel = masking(NULL, 0);
  if (broken) SET(kernel, 6, cl_int, 3);  // argument-contradicts-kernel: the integer 3
  RUN(queue, kernel, NO_EVENTS);
}

static volatile float seen;

static void host_arrays(void) {
  cl_mem to = EMPTY(0, BYTES);
  cl_kernel kernel = doubling(to);
  float *result = array(), *source = array();
  cl_event event;
  for (int frame = 0; frame < 2; frame++) {
    RUN(queue, kernel, NO_EVENTS);
    clEnqueueReadBuffer(queue, to, CL_FALSE, 0, BYTES, result, 0, NULL, &event);  // read-not-awaited: newer contents
    if (!broken) clWaitForEvents(1, &event);
  }
  clFinish(queue);

  clEnqueueReadBuffer(queue, to, CL_FALSE, 0, BYTES, result, 0, NULL, &event);  // read-not-awaited: uses its target
  clFlush(queue);
  for (cl_int state = CL_QUEUED; !broken && state != CL_COMPLETE;)
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  seen = result[N / 2];
  clFinish(queue);

  cl_event launched;
  RUN(queue, kernel, 0, NULL, &launched);
  clEnqueueReadBuffer(queue, to, CL_FALSE, 0, BYTES, result, 0, NULL, &event);  // read-not-awaited: uses its target
  clWaitForEvents(1, broken ? &launched : &event);
  seen = result[N / 2];
  clFinish(queue);

  clEnqueueWriteBuffer(queue, to, CL_FALSE, 0, BYTES, source, NO_EVENTS);  // source-changed-during-upload: 15360 bytes
  if (broken) source[N - 1] = -1;
  clFinish(queue);
  source[0] = -1;

  // In place: the read that changes the array comes after the write.
  cl_mem from = EMPTY(0, BYTES);
  clEnqueueWriteBuffer(queue, from, CL_FALSE, 0, BYTES, source, NO_EVENTS);
  RUN(queue, over_plane("twice", from, to), NO_EVENTS);
  clEnqueueReadBuffer(queue, to, CL_FALSE, 0, BYTES, source, NO_EVENTS);
  clFinish(queue);
}

static void mappings(void) {
  cl_mem own = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, array(), NULL);
  RUN(queue, doubling(own), NO_EVENTS);  // result-not-fetched: never mapped or read
  if (!broken) clEnqueueReadBuffer(queue, own, CL_TRUE, 0, BYTES, array(), NO_EVENTS);

  cl_mem from = EMPTY(CL_MEM_ALLOC_HOST_PTR, BYTES), to = EMPTY(0, BYTES);
  float *mapped = clEnqueueMapBuffer(queue, from, CL_TRUE, CL_MAP_WRITE, 0, BYTES, NO_EVENTS, NULL);
  memcpy(mapped, ramp, BYTES);
  if (!broken) clEnqueueUnmapMemObject(queue, from, mapped, NO_EVENTS);
  RUN(queue, over_plane("twice", from, to), NO_EVENTS);  // used-while-mapped: mapped for writing
  mapped = clEnqueueMapBuffer(queue, to, !broken, CL_MAP_READ, 0, BYTES, NO_EVENTS, NULL);  // read-not-awaited: unmaps it
  clEnqueueUnmapMemObject(queue, to, mapped, NO_EVENTS);
  clFinish(queue);
}

static void order(void) {
  cl_command_queue loose = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  cl_command_queue second = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem from = EMPTY(0, BYTES), between = EMPTY(0, BYTES), to = EMPTY(0, BYTES);
  cl_event event;
  clEnqueueWriteBuffer(loose, from, CL_FALSE, 0, BYTES, ramp, NO_EVENTS);
  if (!broken) clEnqueueBarrierWithWaitList(loose, NO_EVENTS);
  RUN(loose, over_plane("twice", from, between), 0, NULL, &event);  // commands-unordered: The queue is out of order
  RUN(second, over_plane("twice", between, to), !broken, broken ? NULL : &event, NULL);  // commands-unordered: different queues
  clEnqueueMarkerWithWaitList(second, 0, NULL, &event);
  clEnqueueFillBuffer(queue, between, &(cl_float){0}, 4, 0, BYTES, !broken, broken ? NULL : &event, NULL);  // commands-unordered: The fill may write
  clFinish(loose);
  clFinish(second);
  clFinish(queue);

  // Halves of one buffer need no order, side by side or one above the other.
  cl_kernel kernel = doubling(to);
  for (size_t i = 0; i < 2; i++) clEnqueueNDRangeKernel(loose, kernel, 2, (size_t[]){i * W / 2, 0}, (size_t[]){W / 2, H}, NULL, NO_EVENTS);
  clFinish(loose);
  for (size_t i = 0; i < 2; i++) clEnqueueWriteBuffer(loose, to, CL_FALSE, i * BYTES / 2, BYTES / 2, ramp, NO_EVENTS);
  clFinish(loose);
}

static void refusals(void) {
  cl_mem buffer = FILLED(CL_MEM_HOST_READ_ONLY);
  cl_kernel kernel = doubling(EMPTY(0, BYTES)), bare = clCreateKernel(program, "twice", NULL);
  const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, W, H};
  cl_mem image = clCreateImage(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, &desc, NULL, NULL);
  cl_context other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program faulty = clCreateProgramWithSource(context, 1, &(const char *){"kernel void f() {\n  int x = y;\n}"}, NULL, NULL);
  cl_event event;
  cl_ulong time;
  clBuildProgram(faulty, 0, NULL, NULL, NULL, NULL);  // call-failed: program.cl:2
  clCreateKernel(faulty, "f", NULL);  // call-failed: build has failed
  clCreateKernel(program, "twise", NULL);  // call-failed: such as "twice"
  clCreateBuffer(context, 0, 0, NULL, NULL);  // call-failed: (CL_INVALID_BUFFER_SIZE, -61). The size is 0
  clCreateBuffer(context, 0, -4, NULL, NULL);  // call-failed: negative
  clCreateBuffer(context, CL_MEM_READ_ONLY, BYTES, ramp, NULL);  // call-failed: Add CL_MEM_COPY_HOST_PTR
  clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, BYTES, NULL, NULL);  // call-failed: exclude each other
  clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4, 64}, NULL);  // call-failed: origin 4 is no multiple
  clCreateImage(context, 0, &(cl_image_format){CL_RGB, CL_UNORM_INT8}, &desc, NULL, NULL);  // call-failed: use CL_RGBA
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 8, BYTES, array(), NO_EVENTS);  // call-failed: end at 15368
  clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, ramp, NO_EVENTS);  // call-failed: CL_MEM_HOST_READ_ONLY
  clEnqueueReadImage(queue, image, CL_TRUE, (size_t[3]){0}, (size_t[]){W, H, 0}, 0, 0, array(), NO_EVENTS);  // call-failed: 80×48×0
  clEnqueueCopyBuffer(queue, buffer, buffer, 0, 16, 64, NO_EVENTS);  // call-failed: onto 16 to 79
  clEnqueueReadBuffer(queue, clCreateBuffer(other, 0, 64, NULL, NULL), CL_TRUE, 0, 64, array(), NO_EVENTS);  // call-failed: different contexts
  SET(kernel, 4, cl_int, 0);  // call-failed: has 4 parameters (from, to, w, h)
  SET(kernel, 2, size_t, W);  // call-failed: takes 4 bytes, and the call gives 8
  clSetKernelArg(kernel, 0, BYTES, ramp);  // call-failed: the call gives 15360
  RUN(queue, bare, NO_EVENTS);  // call-failed: h (index 3) of twice are not set
  clEnqueueNDRangeKernel(queue, kernel, 2, NULL, plane, (size_t[]){32, 1}, NO_EVENTS);  // call-failed: up to 96×48
  clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){4096, 4096}, (size_t[]){1024, 1024}, NO_EVENTS);  // call-failed: has 1048576 work-items
  clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, array(), 1, NULL, NULL);  // call-failed: wait list is NULL
  RUN(queue, kernel, 0, NULL, &event);
  clFinish(queue);
  clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);  // call-failed: CL_QUEUE_PROFILING_ENABLE
}

// The sub-buffer keeps the driver from freeing it.
static void early_release(void) {
  cl_mem from = FILLED(0);
  sub_buffer(from, 0, 128);
  cl_kernel kernel = over_plane("twice", from, EMPTY(0, BYTES));
  if (broken) clReleaseMemObject(from);  // used-after-release: before twice is launched
  RUN(queue, kernel, NO_EVENTS);
  if (!broken) clReleaseMemObject(from);
}

int main(int count, char **words) {
  broken = count > 1;
  open_device(SOURCE, "");
  unwritten_memory();
  sizes_in_elements();
  launch_sizes();
  flags_and_arguments();
  host_arrays();
  mappings();
  order();
  early_release();
  if (broken) refusals();
  clEnqueueReadBuffer(queue, FILLED(0), !broken, 0, BYTES, array(), NO_EVENTS);  // read-not-awaited: never waits
  return 0;
}
