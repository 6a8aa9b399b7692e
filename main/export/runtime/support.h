// The plumbing under main.c: the device, memory, the build and .npy files. A function that takes an Array frees it.
#pragma once
#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
#include <stdlib.h>
#include <string.h>

#include "common.h"

#define FAIL(...) (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), exit(1))
#define CHECK(...) check_status((__VA_ARGS__), #__VA_ARGS__)

static inline void check_status(cl_int status, const char *call) {
  if (status != CL_SUCCESS) FAIL("OpenCL error %d from %s", status, call);
}

static inline void require(int holds, const char *refusal) {
  if (!holds) FAIL("%s", refusal);
}

static inline void *allocate_bytes(size_t size) {
  void *bytes = calloc(size + 1, 1);
  if (!bytes) FAIL("Out of memory");
  return bytes;
}

// A built program, kept for the next kernel from the same text.
typedef struct Build {
  char *text;
  const char *options;
  cl_program program;
  struct Build *next;
} Build;

typedef struct {
  cl_device_id id;
  cl_context context;
  cl_command_queue queue;
  Build *builds;
} Device;

// Pixels on the host, row after row.
typedef struct {
  void *data;
  int64_t width, height;
  size_t pixel_bytes;
} Array;

// A buffer or an image on the device. A volume's slices lie below each other, and its height counts the rows of all.
typedef struct {
  cl_mem handle;
  int64_t width, height;
  size_t pixel_bytes;
  int is_image;
  int64_t slices;
  size_t region[3];
} Memory;

// What each slice of a volume is given, or has made.
typedef struct {
  Memory *at;
  int64_t count;
} Slices;

#define BYTES_OF(pixels) ((size_t)((pixels).width * (pixels).height) * (pixels).pixel_bytes)
#define ORIGIN ((size_t[]){0, 0, 0})

// The device with "wanted" in its name. Without that: the usual one, or else a GPU, or else any.
static inline Device *open_device(const char *wanted, const char *usual) {
  Device *device = allocate_bytes(sizeof *device);
  cl_platform_id platforms[16];
  cl_uint platform_count;
  int best = 0;
  CHECK(clGetPlatformIDs(16, platforms, &platform_count));
  for (cl_uint p = 0; p < platform_count && p < 16; p++) {
    cl_device_id ids[64];
    cl_uint count;
    cl_int status = clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, ids, &count);
    if (status == CL_DEVICE_NOT_FOUND) continue;
    check_status(status, "clGetDeviceIDs");
    for (cl_uint d = 0; d < count && d < 64; d++) {
      char name[1024];
      cl_device_type type;
      CHECK(clGetDeviceInfo(ids[d], CL_DEVICE_NAME, sizeof name, name, NULL));
      CHECK(clGetDeviceInfo(ids[d], CL_DEVICE_TYPE, sizeof type, &type, NULL));
      int merit = strstr(name, wanted ? wanted : usual) ? 3 : wanted ? 0 : type & CL_DEVICE_TYPE_GPU ? 2 : 1;
      if (merit > best) best = merit, device->id = ids[d];
    }
  }
  if (!best) FAIL("There is no OpenCL device named %s", wanted ? wanted : usual);
  cl_int status;
  device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &status);
  check_status(status, "clCreateContext");
  device->queue = clCreateCommandQueue(device->context, device->id, 0, &status);
  check_status(status, "clCreateCommandQueue");
  return device;
}

static inline void close_device(Device *device) {
  CHECK(clFinish(device->queue));
  for (Build *build = device->builds, *next; build; build = next) {
    next = build->next;
    CHECK(clReleaseProgram(build->program));
    free(build->text);
    free(build);
  }
  CHECK(clReleaseCommandQueue(device->queue));
  CHECK(clReleaseContext(device->context));
  free(device);
}

// With a 0 after the last byte.
static inline char *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END) || ftell(file) < 0) FAIL("Cannot read %s", path);
  *size = ftell(file);
  char *bytes = allocate_bytes(*size);
  rewind(file);
  if (fread(bytes, 1, *size, file) != *size) FAIL("Cannot read %s", path);
  fclose(file);
  return bytes;
}

// A text or a number. A list of them ends with {0}.
typedef struct {
  const char *name, *text;
  double number;
} Definition;

// Definitions go before the source, since drivers split a -D option at its spaces.
static inline char *read_source(const char *path, const Definition *definitions) {
  size_t size;
  char *source = read_file(path, &size);
  for (const Definition *d = definitions; d && d->name; d++)
    size += strlen(d->name) + (d->text ? strlen(d->text) : NUMBER_LENGTH) + 16;
  char *text = allocate_bytes(size + strlen(path) + 16), *end = text, number[NUMBER_LENGTH];
  for (const Definition *d = definitions; d && d->name; d++)
    end += sprintf(end, "#define %s %s\n", d->name, d->text ? d->text : number_text(number, d->number));
  sprintf(end, "#line 1 \"%s\"\n%s", path, source);
  free(source);
  return text;
}

static inline cl_program build_program(Device *device, const char *text, const char *options) {
  cl_int status;
  cl_program program = clCreateProgramWithSource(device->context, 1, &text, NULL, &status);
  check_status(status, "clCreateProgramWithSource");
  status = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
  if (status == CL_SUCCESS) return program;
  size_t size;
  CHECK(clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
  char *build_log = allocate_bytes(size);
  CHECK(clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, build_log, NULL));
  FAIL("The build failed with OpenCL error %d:\n%s", status, build_log);
}

static inline cl_kernel create_kernel(Device *device, const char *path, const char *name, const Definition *definitions,
                                      const char *options) {
  char *text = read_source(path, definitions);
  Build *build = device->builds;
  while (build && (strcmp(build->text, text) || strcmp(build->options, options))) build = build->next;
  if (build) free(text);
  else {
    build = allocate_bytes(sizeof *build);
    *build = (Build){text, options, build_program(device, text, options), device->builds};
    device->builds = build;
  }
  cl_int status;
  cl_kernel kernel = clCreateKernel(build->program, name, &status);
  if (status == CL_INVALID_KERNEL_NAME) {  // PoCL renames a kernel that is called like a built-in function.
    char renamed[256];
    snprintf(renamed, sizeof renamed, "_cl_%s", name);
    kernel = clCreateKernel(build->program, renamed, &status);
  }
  check_status(status, "clCreateKernel");
  return kernel;
}

static inline Array create_array(int64_t width, int64_t height, size_t pixel_bytes) {
  return (Array){allocate_bytes(width * height * pixel_bytes), width, height, pixel_bytes};
}

static inline Array copy_array(const void *data, int64_t width, int64_t height, size_t pixel_bytes) {
  Array array = create_array(width, height, pixel_bytes);
  memcpy(array.data, data, BYTES_OF(array));
  return array;
}

static inline Array transposed(Array from, size_t rows, size_t columns) {
  Array to = create_array(from.width, from.height, from.pixel_bytes);
  transpose(to.data, from.data, rows, columns, BYTES_OF(from) / (rows * columns));
  free(from.data);
  return to;
}

// Puts each channel's samples together, and back again. The array keeps its shape.
static inline Array to_planes(Array from, int channels) { return transposed(from, from.width * from.height, channels); }
static inline Array from_planes(Array from, int channels) { return transposed(from, channels, from.width * from.height); }

// 2 * radius + 1 floats that sum to 1.
static inline Array gaussian(double sigma, int64_t radius) {
  Array array = create_array(2 * radius + 1, 1, sizeof(float));
  double sum = 0;
  for (int64_t i = -radius; i <= radius; i++) sum += exp(-0.5 * pow(i / sigma, 2));
  for (int64_t i = -radius; i <= radius; i++) ((float *)array.data)[i + radius] = exp(-0.5 * pow(i / sigma, 2)) / sum;
  return array;
}

// The size is rounded up: a buffer cannot be empty, and a wide vector may reach past the last pixel.
static inline Memory create_buffer(Device *device, int64_t width, int64_t height, size_t pixel_bytes) {
  Memory memory = {NULL, width, height, pixel_bytes, 0, 1, {0}};
  size_t size = width ? (BYTES_OF(memory) + 127) / 128 * 128 : 128;
  cl_int status;
  memory.handle = clCreateBuffer(device->context, CL_MEM_READ_WRITE, size, NULL, &status);
  check_status(status, "clCreateBuffer");
  return memory;
}

static inline Memory as_volume(Memory memory, int64_t slices) {
  memory.slices = slices;
  return memory;
}

static inline Memory create_image(Device *device, int64_t width, int64_t height, size_t pixel_bytes, cl_image_format format) {
  cl_image_desc description = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
  cl_int status;
  cl_mem handle = clCreateImage(device->context, CL_MEM_READ_WRITE, &format, &description, NULL, &status);
  check_status(status, "clCreateImage");
  return (Memory){handle, width, height, pixel_bytes, 1, 1, {width, height, 1}};
}

static inline cl_sampler create_sampler(Device *device, cl_bool normalized, cl_addressing_mode addressing, cl_filter_mode filter) {
  cl_int status;
  cl_sampler sampler = clCreateSampler(device->context, normalized, addressing, filter, &status);
  check_status(status, "clCreateSampler");
  return sampler;
}

static inline Memory write_memory(Device *device, Memory to, Array from) {
  if (to.is_image)
    CHECK(clEnqueueWriteImage(device->queue, to.handle, CL_TRUE, ORIGIN, to.region, 0, 0, from.data, 0, NULL, NULL));
  else if (to.width)
    CHECK(clEnqueueWriteBuffer(device->queue, to.handle, CL_TRUE, 0, BYTES_OF(to), from.data, 0, NULL, NULL));
  free(from.data);
  return to;
}

static inline Memory upload_buffer(Device *device, Array array) {
  return write_memory(device, create_buffer(device, array.width, array.height, array.pixel_bytes), array);
}

static inline Memory upload_image(Device *device, Array array, cl_image_format format) {
  return write_memory(device, create_image(device, array.width, array.height, array.pixel_bytes, format), array);
}

static inline Array download(Device *device, Memory from) {
  Array to = create_array(from.width, from.height, from.pixel_bytes);
  if (from.is_image)
    CHECK(clEnqueueReadImage(device->queue, from.handle, CL_TRUE, ORIGIN, from.region, 0, 0, to.data, 0, NULL, NULL));
  else if (to.width)
    CHECK(clEnqueueReadBuffer(device->queue, from.handle, CL_TRUE, 0, BYTES_OF(to), to.data, 0, NULL, NULL));
  return to;
}

static inline Memory copy_to_buffer(Device *device, Memory from) {
  Memory to = as_volume(create_buffer(device, from.width, from.height, from.pixel_bytes), from.slices);
  if (from.is_image)
    CHECK(clEnqueueCopyImageToBuffer(device->queue, from.handle, to.handle, ORIGIN, from.region, 0, 0, NULL, NULL));
  else if (to.width)
    CHECK(clEnqueueCopyBuffer(device->queue, from.handle, to.handle, 0, 0, BYTES_OF(to), 0, NULL, NULL));
  return to;
}

static inline Memory copy_to_image(Device *device, Memory from, cl_image_format format) {
  Memory to = create_image(device, from.width, from.height, from.pixel_bytes, format);
  if (from.is_image)
    CHECK(clEnqueueCopyImage(device->queue, from.handle, to.handle, ORIGIN, ORIGIN, to.region, 0, NULL, NULL));
  else
    CHECK(clEnqueueCopyBufferToImage(device->queue, from.handle, to.handle, 0, ORIGIN, to.region, 0, NULL, NULL));
  return to;
}

// An image of any type, with what a buffer holds. It takes the buffer over.
static inline Memory as_image(Device *device, Memory buffer, cl_image_format format, cl_mem_object_type type) {
  const int is_row = type == CL_MEM_OBJECT_IMAGE1D;
  const size_t slices = type == CL_MEM_OBJECT_IMAGE3D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? buffer.slices : 1;
  const size_t width = is_row ? buffer.width * buffer.height : buffer.width, height = is_row ? 1 : buffer.height / slices;
  Memory image = {NULL, buffer.width, buffer.height, buffer.pixel_bytes, 1, buffer.slices, {width, height, slices}};
  cl_image_desc description = {.image_type = type, .image_width = width, .image_height = height, .image_depth = slices};
  description.image_array_size = type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? height : slices;
  cl_int status;
  image.handle = clCreateImage(device->context, CL_MEM_READ_WRITE, &format, &description, NULL, &status);
  check_status(status, "clCreateImage");
  CHECK(clEnqueueCopyBufferToImage(device->queue, buffer.handle, image.handle, 0, ORIGIN, image.region, 0, NULL, NULL));
  CHECK(clReleaseMemObject(buffer.handle));
  return image;
}

static inline Slices create_slices(int64_t count) { return (Slices){allocate_bytes(count * sizeof(Memory)), count}; }

static inline void release_slices(Slices slices) {
  for (int64_t z = 0; z < slices.count; z++) CHECK(clReleaseMemObject(slices.at[z].handle));
  free(slices.at);
}

static inline Slices slices_of(Device *device, Memory volume) {
  Array all = download(device, volume);
  Slices slices = create_slices(volume.slices);
  for (int64_t z = 0; z < slices.count; z++) {
    const char *start = (char *)all.data + z * (BYTES_OF(all) / slices.count);
    slices.at[z] = upload_buffer(device, copy_array(start, all.width, all.height / slices.count, all.pixel_bytes));
  }
  free(all.data);
  return slices;
}

// Pictures become a volume, and tables one table with the rows of all.
static inline Memory joined(Device *device, Slices slices, int is_table) {
  int64_t width = 0;
  for (int64_t z = 0; z < (is_table ? slices.count : 1); z++) width += slices.at[z].width;
  Array all = create_array(width, is_table ? 1 : slices.at[0].height * slices.count, slices.at[0].pixel_bytes);
  for (size_t z = 0, at = 0; z < (size_t)slices.count; at += BYTES_OF(slices.at[z]), z++) {
    require(is_table || BYTES_OF(slices.at[z]) == BYTES_OF(slices.at[0]), "The slices differ in size");
    Array part = download(device, slices.at[z]);
    memcpy((char *)all.data + at, part.data, BYTES_OF(part));
    free(part.data);
  }
  return as_volume(upload_buffer(device, all), is_table ? 1 : slices.count);
}

// Puts the number of its slice before each row of a joined table.
static inline Array numbered(Array from, Slices slices) {
  Array to = create_array(from.width, 1, sizeof(uint32_t) + from.pixel_bytes);
  char *end = to.data;
  for (int64_t z = 0, row = 0; z < slices.count; row += slices.at[z++].width)
    end = number_rows(end, (char *)from.data + row * from.pixel_bytes, slices.at[z].width, from.pixel_bytes, z);
  free(from.data);
  return to;
}

static inline void fill_memory(Device *device, Memory memory, const void *pixel) {
  Array array = create_array(memory.width, memory.height, memory.pixel_bytes);
  for (size_t at = 0; at < BYTES_OF(array); at += array.pixel_bytes) memcpy((char *)array.data + at, pixel, array.pixel_bytes);
  write_memory(device, memory, array);
}

static inline void clear_memory(Device *device, Memory memory) {
  static const char zeros[128];
  size_t size = (BYTES_OF(memory) + 127) / 128 * 128;
  if (memory.is_image)
    CHECK(clEnqueueFillImage(device->queue, memory.handle, zeros, ORIGIN, memory.region, 0, NULL, NULL));
  else if (size)
    CHECK(clEnqueueFillBuffer(device->queue, memory.handle, zeros, sizeof zeros, 0, size, 0, NULL, NULL));
}

static inline void swap_memory(Memory *a, Memory *b) {
  Memory kept = *a;
  *a = *b;
  *b = kept;
}

// Whether any byte is other than 0.
static inline int is_set(Device *device, Memory flag) {
  Array array = download(device, flag);
  int found = 0;
  for (size_t i = 0; i < BYTES_OF(array); i++) found |= ((char *)array.data)[i] != 0;
  free(array.data);
  return found;
}

static inline void *read_bytes(Device *device, Memory from, size_t offset, size_t size, void *to) {
  Array array = download(device, from);
  if (offset + size > BYTES_OF(array)) FAIL("There is no value at byte %zu of %zu", offset, BYTES_OF(array));
  memcpy(to, (char *)array.data + offset, size);
  free(array.data);
  return to;
}

typedef struct {
  size_t offset, size;
} Span;

// Keeps only these bytes of each struct, and so drops its padding.
static inline Array pack_records(Array array, int count, const Span *spans) {
  char *data = array.data, *end = data;
  for (size_t at = 0; at < BYTES_OF(array); at += array.pixel_bytes)
    for (int i = 0; i < count; end += spans[i++].size) memmove(end, data + at + spans[i].offset, spans[i].size);
  array.pixel_bytes = array.width ? (end - data) / array.width : 0;
  return array;
}

// Reads an array of the shape (height, width), or (height, width, channels). "descr" is NumPy's name of its type.
// With "slices" the shape starts with their number, which is stored there.
static inline Array read_npy(const char *path, const char *descr, int channels, long long *slices) {
  size_t size;
  char *bytes = read_file(path, &size);
  if (size < 10 || memcmp(bytes, "\x93NUMPY\1", 7)) FAIL("%s is no .npy file of version 1", path);
  const size_t start = 10 + (unsigned char)bytes[8] + 256 * (unsigned char)bytes[9];
  const char *header = bytes + 10, *shape = strstr(header, "'shape': (");
  long long width, height, found = 1;
  const int has_sides = shape && (slices ? sscanf(shape, "'shape': (%lld, %lld, %lld, %lld", slices, &height, &width, &found) > 2
                                         : sscanf(shape, "'shape': (%lld, %lld, %lld", &height, &width, &found) > 1);
  if (!has_sides || found != channels || !strstr(header, descr) || !strstr(header, "'fortran_order': False"))
    FAIL("%s must hold %srows of pixels of %d x %s", path, slices ? "slices of " : "", channels, descr);
  Array array = {bytes, width, slices ? *slices * height : height, channels * atoi(descr + 2)};
  if (start + BYTES_OF(array) != size) FAIL("%s has not the size that its header states", path);
  memmove(bytes, bytes + start, BYTES_OF(array));
  return array;
}

static inline Array load_npy(const char *path, const char *descr, int channels) { return read_npy(path, descr, channels, NULL); }

static inline Memory load_volume(Device *device, const char *path, const char *descr, int channels) {
  long long slices;
  Memory buffer = upload_buffer(device, read_npy(path, descr, channels, &slices));
  return as_volume(buffer, slices);
}

static inline void save_npy(const char *path, const char *descr, const char *shape, Array array) {
  const char *quote = descr[0] == '[' ? "" : "'";
  char *header = allocate_bytes(strlen(descr) + strlen(shape) + 64);
  const int used = sprintf(header, "{'descr': %s%s%s, 'fortran_order': False, 'shape': (%s), }", quote, descr, quote, shape);
  const int length = (10 + used + 64) / 64 * 64 - 10;
  FILE *file = fopen(path, "wb");
  if (!file || fprintf(file, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, length % 256, length / 256, length - 1, header) < 0 ||
      fwrite(array.data, 1, BYTES_OF(array), file) != BYTES_OF(array) || fclose(file))
    FAIL("Cannot write %s", path);
  printf("Wrote %s\n", path);
  free(header);
  free(array.data);
}

static inline void save_picture(const char *path, const char *descr, int channels, Array array) {
  char shape[64];
  int used = sprintf(shape, "%lld, %lld", (long long)array.height, (long long)array.width);
  if (channels > 1) sprintf(shape + used, ", %d", channels);
  save_npy(path, descr, shape, array);
}

static inline void save_volume(const char *path, const char *descr, int channels, Array array, long long slices) {
  char shape[96];
  int used = sprintf(shape, "%lld, %lld, %lld", slices, array.height / slices, (long long)array.width);
  if (channels > 1) sprintf(shape + used, ", %d", channels);
  save_npy(path, descr, shape, array);
}

static inline void save_table(const char *path, const char *descr, int columns, Array array) {
  char shape[64];
  int used = sprintf(shape, "%lld,", (long long)array.width);
  if (columns > 1) sprintf(shape + used, " %d", columns);
  save_npy(path, descr, shape, array);
}
