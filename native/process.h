// What a process that runs other people's kernels needs from C.
#pragma once

#include <cstdio>

#ifdef __linux__
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#endif

#include "values.h"

inline void DieWithParent(Call) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

// Sets the stack of the threads that start from now on, and gives the size that it had. It is only addresses until it
// is used, but where those are rationed it stays as it is.
inline Napi::Value SetThreadStack(Call call) {
  size_t before = 0;
#ifdef __linux__
  pthread_attr_t attributes;
  rlimit addresses, data;
  const bool isFree = !getrlimit(RLIMIT_AS, &addresses) && !getrlimit(RLIMIT_DATA, &data) &&
                      addresses.rlim_cur == RLIM_INFINITY && data.rlim_cur == RLIM_INFINITY;
  if (isFree && !pthread_getattr_default_np(&attributes)) {
    pthread_attr_getstacksize(&attributes, &before);
    if (!pthread_attr_setstacksize(&attributes, Size(call[0]))) pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
  }
#endif
  return Napi::Number::New(call.Env(), static_cast<double>(before));
}

inline void FlushOutput(Call) {
  std::fflush(stdout);
  std::fflush(stderr);
}
