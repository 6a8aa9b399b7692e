// A correct program with every kind of argument. It prints a sum of all its results.
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "setting.h"

static const char *const SOURCE =
    "#include <tone/tone.h>\n"
    "// @global 1\n"
    "kernel void toned(global const float *from, global float *to, int w, int h, Tone tone, global const float *none,\n"
    "                  ulong big, float2 odd, local uchar *spare) {\n"
    "  int at = get_global_id(1) * w + get_global_id(0);\n"
    "  to[at] = none ? none[at] : GAIN * from[at] * tone.gain + tone.lift + (big >> 62) + (as_uint(odd.x) & 7) + signbit(odd.y);\n"
    "}\n"
    "kernel void shift(global const float *from, global float *to, int w, int h) {\n"
    "  int at = get_global_id(1) * w + get_global_id(0);\n"
    "  to[at] = from[at] + OFFSET;\n"
    "}\n"
    "kernel void through(global float *first, global float *second) { first[40] = 7; second[0] = second[8] + 1; }\n"
    "kernel void swap(global const uchar *from, global uchar *to, int cols, int rows) {\n"
    "  int at = 3 * get_global_id(0);\n"
    "  vstore3(vload3(0, from + at).zyx, 0, to + at);\n"
    "}\n"
    "kernel void sample(read_only image2d_t from, write_only image2d_t to, sampler_t sampler, read_only image3d_t cube,\n"
    "                   read_only image1d_array_t rows) {\n"
    "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
    "  float4 sum = read_imagef(from, sampler, convert_float2(at) / 7) + read_imageui(cube, (int4)(at % 4, 2, 0)).x / 999.0f;\n"
    "  write_imagef(to, at, sum + read_imagef(rows, at % 3).x / 999);\n"
    "}\n";

static unsigned sum;

static void add(const void *bytes, size_t count) {
  for (size_t i = 0; i < count; i++) sum = 31 * sum + ((const unsigned char *)bytes)[i];
}

static void fetch(cl_mem memory, size_t bytes) {
  static char result[2 * BYTES];
  if (clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, result, NO_EVENTS)) exit(8);
  add(result, bytes);
}

static void save(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  fputs(text, file);
  fclose(file);
}

static void values(void) {
  typedef struct { cl_char lift; cl_float gain; } Tone;
  cl_mem to = EMPTY(CL_MEM_WRITE_ONLY, BYTES);
  cl_kernel kernel = over_plane("toned", FILLED(CL_MEM_HOST_NO_ACCESS), to);
  SET(kernel, 4, Tone, -3, 0.1f);
  clSetKernelArg(kernel, 5, sizeof(cl_mem), NULL);
  SET(kernel, 6, cl_ulong, -1);
  SET(kernel, 7, cl_float2, {nanf("5"), -0.0f});
  clSetKernelArg(kernel, 8, 7, NULL);
  clEnqueueNDRangeKernel(queue, kernel, 2, NULL, plane, (size_t[]){8, 4}, NO_EVENTS);
  fetch(to, BYTES);
}

static void shared_memory(void) {
  static float twice[2 * N];
  memcpy(twice, ramp, BYTES);
  cl_mem whole = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, sizeof twice, twice, NULL), own = FILLED(0);
  RUN(queue, over_plane("shift", sub_buffer(whole, 0, BYTES), sub_buffer(whole, BYTES, BYTES)), NO_EVENTS);
  RUN(queue, over_plane("shift", own, own), NO_EVENTS);
  cl_kernel kernel = clCreateKernel(program, "through", NULL);
  SET(kernel, 0, cl_mem, sub_buffer(whole, 1024, 1024));
  SET(kernel, 1, cl_mem, sub_buffer(whole, 1536, 1024));
  clEnqueueTask(queue, kernel, NO_EVENTS);
  fetch(whole, sizeof twice);
  fetch(own, BYTES);
}

static void packed_colour(void) {
  cl_mem to = EMPTY(0, 3 * N);
  cl_kernel kernel = over_plane("swap", clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 3 * N, ramp, NULL), to);
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){N}, NULL, NO_EVENTS);
  fetch(to, 3 * N);
}

static cl_mem image(cl_mem_flags flags, cl_image_format format, cl_image_desc desc) {
  return clCreateImage(context, flags, &format, &desc, flags & CL_MEM_COPY_HOST_PTR ? ramp : NULL, NULL);
}

static void images(void) {
  const cl_mem_flags given = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
  cl_mem to = image(CL_MEM_WRITE_ONLY, (cl_image_format){CL_BGRA, CL_UNORM_INT8}, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, W, H});
  cl_kernel kernel = clCreateKernel(program, "sample", NULL);
  SET(kernel, 0, cl_mem, image(given, (cl_image_format){CL_RGBA, CL_SNORM_INT8}, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 30, 20, .image_row_pitch = 256}));
  SET(kernel, 1, cl_mem, to);
  SET(kernel, 2, cl_sampler, clCreateSampler(context, CL_TRUE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, NULL));
  SET(kernel, 3, cl_mem, image(given, (cl_image_format){CL_RGBA, CL_UNSIGNED_INT8}, (cl_image_desc){CL_MEM_OBJECT_IMAGE3D, 4, 4, 3}));
  SET(kernel, 4, cl_mem, image(given, (cl_image_format){CL_R, CL_FLOAT}, (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_ARRAY, 5, .image_array_size = 3}));
  RUN(queue, kernel, NO_EVENTS);
  static char result[4 * N];
  if (clEnqueueReadImage(queue, to, CL_TRUE, (size_t[3]){0}, (size_t[]){W, H, 1}, 0, 0, result, NO_EVENTS)) exit(8);
  add(result, sizeof result);
}

// The launch waits for the program, and its input is uploaded only afterwards.
static void gated(void) {
  cl_command_queue second = clCreateCommandQueue(context, device, 0, NULL);
  cl_event gate = clCreateUserEvent(context, NULL), done;
  cl_mem from = EMPTY(0, BYTES), to = EMPTY(0, BYTES);
  RUN(queue, over_plane("shift", from, to), 1, &gate, &done);
  clEnqueueWriteBuffer(second, from, CL_TRUE, 0, BYTES, ramp, NO_EVENTS);
  clEnqueueFillBuffer(second, to, &(cl_float){5}, 4, 0, 64, 1, &done, NULL);
  clSetUserEventStatus(gate, CL_COMPLETE);
  clFinish(second);
  fetch(to, BYTES);
}

static void linked(void) {
  const char *parts[] = {"float third(float x) { return x / 3; }",
                         "#include \"third.h\"\nkernel void thirds(global const float *from, global float *to, int w, int h) {\n"
                         "  to[get_global_id(1) * w + get_global_id(0)] = third(from[get_global_id(0)]);\n}",
                         "float third(float x);"};
  cl_program made[3];
  for (int i = 0; i < 3; i++) made[i] = clCreateProgramWithSource(context, 1, &parts[i], NULL, NULL);
  for (int i = 0; i < 2; i++) clCompileProgram(made[i], 0, NULL, "", 1, &made[2], &(const char *){"third.h"}, NULL, NULL);
  program = clLinkProgram(context, 0, NULL, "", 2, made, NULL, NULL, NULL);
  cl_mem to = EMPTY(0, BYTES);
  RUN(queue, over_plane("thirds", FILLED(0), to), NO_EVENTS);
  fetch(to, BYTES);
}

int main(void) {
  mkdir("include", 0777);
  mkdir("include/tone", 0777);
  save("include/tone/tone.h", "#include \"../gain.h\"\ntypedef struct { char lift; float gain; } Tone;\n");
  save("include/gain.h", "#define GAIN 2\n");
  open_device(SOURCE, "-I include -D OFFSET=1.5f -cl-mad-enable");
  unlink("include/gain.h");
  values();
  shared_memory();
  packed_colour();
  images();
  gated();
  linked();
  cl_command_queue_properties properties;
  clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
  printf("%08x %d\n", sum, (int)properties);
  return 3;
}
