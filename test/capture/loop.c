// Launches one kernel ten times, and then does as its argument says.
#include <sys/wait.h>
#include <unistd.h>

#include "setting.h"

static const char *const SOURCE =
    "kernel void lift(global const float *from, global float *to, int w, int h) {\n"
    "  int at = get_global_id(1) * w + get_global_id(0);\n"
    "  to[at] += from[at];\n"
    "}\n"
    "kernel void stray(global const float *from, global float *to, int w, int h) {\n"
    "  to[get_global_id(0) + ((long)from[1] << 40)] = 1;\n"
    "}\n";

int main(int count, char **words) {
  const char *then = count > 1 ? words[1] : "";
  static float result[N];
  open_device(SOURCE, "");
  cl_mem from = FILLED(0), to = FILLED(0);
  cl_kernel kernel = over_plane("lift", from, to);
  for (int i = 0; i < 10; i++) {
    if (!strcmp(then, "waste")) {
      clBuildProgram(clCreateProgramWithSource(context, 1, (const char **)&SOURCE, NULL, NULL), 0, NULL, "", NULL, NULL);  // time-wasted: built again with the same options 10 times
      clEnqueueWriteBuffer(queue, from, CL_TRUE, 0, BYTES, ramp, NO_EVENTS);  // time-wasted: uploaded again 9 times
      clReleaseMemObject(EMPTY(0, BYTES));  // time-wasted: created again with the same size 9 times
    }
    RUN(queue, kernel, NO_EVENTS);
    if (!strcmp(then, "waste")) clFinish(queue);  // time-wasted: clFinish is called 10 times
  }
  clEnqueueReadBuffer(queue, to, CL_TRUE, 0, BYTES, result, NO_EVENTS);
  if (!strcmp(then, "stray")) RUN(queue, over_plane("stray", from, to), NO_EVENTS);
  if (!strcmp(then, "again") && !fork()) execl(words[0], words[0], NULL);
  if (!strcmp(then, "hang")) {
    cl_event gate = clCreateUserEvent(context, NULL);
    RUN(queue, kernel, 1, &gate, NULL);
    puts("hanging");
    fflush(stdout);
  }
  clFinish(queue);
  wait(NULL);
  return 0;
}
