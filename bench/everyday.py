"""OpenCV's and CuPy's side of everyday.js: everyday.py FOLDER gpu|cpu PATTERN

Saves the pictures and OpenCV's results of the rows that match, and prints the rows with their times as JSON.
"""
import json
import re
import sys
from functools import cache

import cv2
import numpy as np
from support.batches import in_batches

folder, is_gpu, pattern = sys.argv[1], sys.argv[2] == "gpu", sys.argv[3]
try:
    import cupy
    from cupyx.scipy import ndimage
except ImportError:
    cupy = None

# Rows, columns and colours of a phone's, a machine-vision camera's and an awkward picture, and the greatest value.
PICTURES = {
    "RGB u8": ((3024, 4032, 3), np.uint8, 255),
    "u16": ((2048, 2448), np.uint16, 65535),
    "f32": ((3002, 4002), np.float32, 1),
    "u8": ((3002, 4002), np.uint8, 255),
    "mask": ((4096, 4096), np.uint8, 255),
}


@cache
def picture_of(name):
    """Blurred noise. On a CPU each side is half as long."""
    shape, dtype, top = PICTURES[name]
    shape = (*(side if is_gpu else side // 2 for side in shape[:2]), *shape[2:])
    noise = cv2.blur(np.random.default_rng(4).random(shape, np.float32), (7, 7))
    if name == "mask":
        blobs = cv2.GaussianBlur(noise, None, 5)
        values = blobs > np.quantile(blobs, 0.7)
    else:
        values = cv2.normalize(noise, None, 0, 1, cv2.NORM_MINMAX)
    picture = (values * top).astype(dtype)
    np.save(f"{folder}/{name}.npy", picture)
    return picture


rows = []


def row(source, entry, args, opencv, on_cupy=None, tolerance=0):
    """Without a `tolerance`, only the greatest values are compared: labels may come in another order."""
    name = " ".join([entry, *(f"{key} {value}" for key, value in args.items()), f"({source})"])
    if not re.search(pattern, name):
        return
    picture = picture_of(source)
    expected = f"{folder}/expected-{len(rows)}.npy"
    np.save(expected, opencv(picture))
    uploaded = cv2.UMat(picture)
    peers = {"OpenCV": in_batches(lambda: opencv(picture)), "OpenCV OpenCL": in_batches(lambda: opencv(uploaded), cv2.ocl.finish)}
    if is_gpu and cupy and on_cupy:
        there = cupy.asarray(picture)
        peers["CuPy"] = in_batches(lambda: on_cupy(there), cupy.cuda.Device().synchronize)
    rows.append({"name": name, "entry": entry, "args": args, "input": f"{folder}/{source}.npy", "expected": expected,
                 "tolerance": tolerance, "peers": peers})


def in_plane(picture, value, across_colours):
    return (value, value, across_colours)[:picture.ndim]


def block(radius):
    return cv2.getStructuringElement(cv2.MORPH_RECT, (2 * radius + 1, 2 * radius + 1))


# OpenCV's weights for integers are coarser than ours.
for source, sigma, reach, tolerance in [("RGB u8", 2, 3, 2), ("RGB u8", 10, 3, 2), ("u16", 2, 4, 2), ("u16", 20, 4, 2),
                                        ("f32", 5, 4, 1e-5), ("u8", 1, 3, 2)]:
    side = 2 * sigma * reach + 1
    row(source, "gaussian", {"sigma": sigma, "radius": sigma * reach},
        lambda p: cv2.GaussianBlur(p, (side, side), sigma, borderType=cv2.BORDER_REPLICATE),
        lambda p: ndimage.gaussian_filter(p, in_plane(p, sigma, 0), mode="nearest", truncate=reach), tolerance)
for source, radius in ("RGB u8", 1), ("u16", 2), ("u8", 7):
    side = 2 * radius + 1
    row(source, "median", {"radius": radius}, lambda p: cv2.medianBlur(p, side),
        lambda p: ndimage.median_filter(p, in_plane(p, side, 1), mode="nearest"))
row("u8", "box", {"radius": 25}, lambda p: cv2.boxFilter(p, -1, (51, 51), borderType=cv2.BORDER_REPLICATE),
    lambda p: ndimage.uniform_filter(p, 51, mode="nearest"), 1)
row("u16", "top-hat", {"radius": 50}, lambda p: cv2.morphologyEx(p, cv2.MORPH_TOPHAT, block(50)),
    lambda p: ndimage.white_tophat(p, 101))
row("RGB u8", "dilate", {"radius": 7}, lambda p: cv2.dilate(p, block(7)), lambda p: ndimage.maximum_filter(p, in_plane(p, 15, 1)))
row("RGB u8", "resize", {"scale": 0.5}, lambda p: cv2.resize(p, (0, 0), fx=0.5, fy=0.5), tolerance=1)
row("mask", "connected-components", {}, lambda p: cv2.connectedComponents(p)[1],
    lambda p: ndimage.label(p, cupy.ones((3, 3))), None)
row("mask", "distance-transform", {}, lambda p: cv2.distanceTransform(p, cv2.DIST_L2, cv2.DIST_MASK_PRECISE),
    lambda p: ndimage.distance_transform_edt(p, float64_distances=False), 1e-3)

print(json.dumps({"device": cv2.ocl.Device.getDefault().name(), "rows": rows}))
