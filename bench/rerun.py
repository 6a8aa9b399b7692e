"""PyOpenCL's side of bench/rerun.js: rerun.py DEVICE INPUT [SOURCE GAIN OUTPUT].

With all five it runs once and saves. Otherwise each line that it reads is a run, and each that it writes is its time.
"""
import json
import sys
import time
import zlib

import numpy as np
import pyopencl as cl

name, path, *once = sys.argv[1:]
device = next(each for platform in cl.get_platforms() for each in platform.get_devices() if each.name.strip() == name)
context = cl.Context([device])
queue = cl.CommandQueue(context)
picture = np.load(path)
height, width = picture.shape[:2]
result = np.empty_like(picture)
flags = cl.mem_flags
src = cl.Buffer(context, flags.READ_ONLY | flags.COPY_HOST_PTR, hostbuf=picture)
dst = cl.Buffer(context, flags.WRITE_ONLY, picture.nbytes)
mask = cl.Buffer(context, flags.READ_ONLY | flags.COPY_HOST_PTR, hostbuf=np.ones(9, np.float32))


def build(source):
    return cl.Program(context, source).build(cache_dir=False).convolve


def launch(kernel, gain):
    kernel(queue, (width, height), None, src, dst, mask, np.int32(width), np.int32(height), np.float32(gain))
    cl.enqueue_copy(queue, result, dst)


def serve():
    built = None
    for line in sys.stdin:
        source, gain, may_have_changed, is_verified = json.loads(line)
        start = time.perf_counter()
        if source != built:
            built, kernel = source, build(source)
        if may_have_changed:
            cl.enqueue_copy(queue, src, picture, is_blocking=False)
        launch(kernel, gain)
        ms = (time.perf_counter() - start) * 1000
        print(json.dumps({"ms": ms, "checksum": zlib.crc32(result) if is_verified else 0}), flush=True)


if once:
    source_file, gain, output = once
    with open(source_file) as source:
        launch(build(source.read()), float(gain))
    np.save(output, result)
else:
    serve()
