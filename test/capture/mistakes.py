"""As mistakes.c, through PyOpenCL."""
import sys

import numpy as np
import pyopencl as cl

broken = len(sys.argv) > 1
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
negate = cl.Program(context, """
kernel void negate(global const float *from, global float *to) { to[get_global_id(0)] = -from[get_global_id(0)]; }
""").build().negate
values = np.arange(4096, dtype="f4")
source, target = (cl.Buffer(context, cl.mem_flags.READ_WRITE, values.nbytes) for _ in range(2))
if not broken:
    cl.enqueue_copy(queue, source, values)
negate(queue, values.shape, None, source, target)  # memory-never-written: negate reads from
sent = cl.enqueue_copy(queue, source, values, is_blocking=not broken)  # source-changed-during-upload: 16384 bytes
values += 1
queue.finish()
try:
    negate(queue, values.shape, (100 if broken else 64,), source, target)  # call-failed: not a multiple of the local size 100
except cl.Error:
    pass
queue.finish()
