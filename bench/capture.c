// Launches a kernel that leaves two buffers as they were, and prints the microseconds that each launch took.
// Arguments: device, bytes of a buffer, launches, and whether all four arguments are set before each.
#include "support/opencl.h"

int main(int count, char **words) {
  const char *source =
      "kernel void copy(global const int *from, global int *to, int w, int h) {"
      "  to[get_global_id(0)] = from[get_global_id(0)] + w - h;"
      "}";
  if (count < 5) return 2;
  const size_t bytes = atol(words[2]), global = 64;
  const cl_int launches = atoi(words[3]), sets = atoi(words[4]), side = 8;
  cl_device_id device = find(words[1]);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  check(clBuildProgram(program, 1, &device, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "copy", NULL);
  unsigned *noise = malloc(bytes);
  cl_mem buffers[2];
  for (int b = 0; b < 2; b++) {
    for (size_t i = 0; i < bytes / 4; i++) noise[i] = i < global ? i : rand();
    buffers[b] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, noise, NULL);
  }
  double start = 0;
  for (int i = -1; i < launches; i++) {
    for (int a = 0; a < 4 && (sets || i < 0); a++)
      check(a < 2 ? clSetKernelArg(kernel, a, sizeof(cl_mem), &buffers[a]) : clSetKernelArg(kernel, a, 4, &side));
    check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
    if (i < 0 || i % 100 == 99) check(clFinish(queue));
    if (i < 0) start = now();
  }
  check(clFinish(queue));
  printf("%f\n", 1e3 * (now() - start) / launches);
}
