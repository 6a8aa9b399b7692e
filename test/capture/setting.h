// What the captured test programs share. `broken` picks the twin that makes each mistake.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { W = 80, H = 48, N = W * H, BYTES = N * sizeof(float) };
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static int broken;
static float ramp[N];
static const size_t plane[2] = {W, H};

static void open_device(const char *source, const char *options) {
  cl_platform_id platform;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
  program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, options, NULL, NULL)) exit(9);
  for (int i = 0; i < N; i++) ramp[i] = i % 199;
}

#define EMPTY(flags, bytes) clCreateBuffer(context, flags, bytes, NULL, NULL)
#define FILLED(flags) clCreateBuffer(context, (flags) | CL_MEM_COPY_HOST_PTR, BYTES, ramp, NULL)
#define SET(kernel, index, type, ...) clSetKernelArg(kernel, index, sizeof(type), &(type){__VA_ARGS__})
#define RUN(queue, kernel, ...) clEnqueueNDRangeKernel(queue, kernel, 2, NULL, plane, NULL, __VA_ARGS__)
#define NO_EVENTS 0, NULL, NULL

static inline cl_kernel over_plane(const char *name, cl_mem from, cl_mem to) {
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  SET(kernel, 0, cl_mem, from);
  SET(kernel, 1, cl_mem, to);
  SET(kernel, 2, cl_int, W);
  SET(kernel, 3, cl_int, H);
  return kernel;
}

static inline cl_mem sub_buffer(cl_mem whole, size_t from, size_t bytes) {
  return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){from, bytes}, NULL);
}
