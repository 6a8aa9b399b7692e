"""SciPy's and CuPy's side of volumes.js: volumes.py FOLDER SIDE gpu|cpu

Saves the volumes and SciPy's results, and prints the times as JSON.
"""
import json
import sys
import time

import numpy as np
from scipy import ndimage
from support.batches import in_batches

folder, side, has_gpu = sys.argv[1], int(sys.argv[2]), sys.argv[3] == "gpu"
cupy = None
if has_gpu:
    try:
        import cupy
        import cupyx.scipy.ndimage
    except ImportError:
        pass

random = np.random.default_rng(8)
smooth = ndimage.uniform_filter(random.random((side // 2, side, side), dtype=np.float32), 7)
smooth = (smooth - smooth.min()) / np.ptp(smooth)
VOLUMES = {"volume": (smooth * 65535).astype(np.uint16)}
VOLUMES["mask"] = np.uint16(smooth > np.quantile(smooth[::4, ::4, ::4], 0.9))
# SciPy's Gaussian is the reference, so it is not rounded between the axes.
CALLS = {
    "Gaussian, sigma 2": ("volume", lambda nd, a: nd.gaussian_filter(a, 2, mode="nearest", output="f4" if nd is ndimage else None)),
    "median 3×3×3": ("volume", lambda nd, a: nd.median_filter(a, 3, mode="nearest")),
    "labelling": ("mask", lambda nd, a: nd.label(a, np.ones((3, 3, 3)))[0]),
}


def on_gpu(call, volume):
    there = cupy.asarray(volume)
    return in_batches(lambda: call(cupyx.scipy.ndimage, there), cupy.cuda.Device().synchronize)


for name, volume in VOLUMES.items():
    np.save(f"{folder}/{name}.npy", volume)
times = {name: {"cupy": cupy and on_gpu(call, VOLUMES[source])} for name, (source, call) in CALLS.items()}
for name, (source, call) in CALLS.items():
    start = time.perf_counter()
    result = call(ndimage, VOLUMES[source])
    times[name]["scipy"] = 1000 * (time.perf_counter() - start)
    np.save(f"{folder}/{name}.npy", result)
print(json.dumps(times))
