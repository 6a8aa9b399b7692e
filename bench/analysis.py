"""scikit-image's, SciPy's and CuPy's side of analysis.js: analysis.py FOLDER SIDE gpu|cpu PATTERN

Saves the pictures and the peers' results of the rows that match, and prints the rows with their times as JSON.
"""
import json
import re
import sys
import time
from functools import cache, reduce

import numpy as np
import skimage
from scipy import fft, ndimage, signal
from skimage import exposure, feature, filters, measure, morphology, registration, restoration, segmentation, util

try:
    from skimage import graph
    graph.RAG
except AttributeError:  # before 0.20
    from skimage.future import graph

from support.batches import in_batches

folder, side, has_gpu, pattern = sys.argv[1], int(sys.argv[2]), sys.argv[3] == "gpu", sys.argv[4]
cupy = None
if has_gpu:
    try:
        import cupy
        import cupyx.scipy.ndimage as on_device
    except ImportError:
        pass

SHAPES = {"plane": (side, side), "small": (side // 4, side // 4), "volume": (side // 32, side // 8, side // 8)}
LEAST_SECONDS = 0.5


class Scene:
    """Nuclei, some of which touch, on an uneven background with a camera's noise."""

    def __init__(self, shape, seed):
        random = np.random.default_rng(seed)
        middles = random.random(shape) < (1 / 2500 if len(shape) == 2 else 1 / 60000)
        middles.flat[middles.size // 2] = True
        distance, nearest = ndimage.distance_transform_edt(~middles, return_indices=True)
        self.seeds = measure.label(middles).astype("i4")
        self.mask = np.uint8(255) * (distance < 12)
        self.labels = self.seeds[tuple(nearest)] * (self.mask > 0)
        light = 300 + 400 * np.sin(np.linspace(0, 3, shape[-1])) * np.linspace(0.5, 1, shape[-2])[:, None]
        self.u16 = random.poisson(light + 2000 * np.exp(-((distance / 12) ** 4))).astype("u2")
        self.u8 = np.uint8(self.u16 // 12)
        self.f32 = np.float32(self.u16 / 4095)
        self.relief = ndimage.gaussian_filter(-self.f32, 2)
        self.moved = np.roll(self.f32, (3, -7), (-2, -1))
        for length in 5, 15, 31, 101:
            bell = np.exp(-0.5 * np.linspace(-3, 3, length) ** 2)
            setattr(self, f"psf{length}", np.float32(reduce(np.multiply.outer, [bell / bell.sum()] * len(shape))))


scene = cache(lambda size, turn: Scene(SHAPES[size], turn))


def saved(size, turn, name):
    path = f"{folder}/{size}-{turn}-{name}.npy"
    np.save(path, getattr(scene(size, turn), name))
    return path


def milliseconds(calls):
    """The median of calls that take turns, and the first one's result. Only a slow call is not repeated."""
    times, first = [], None
    while sum(times) < LEAST_SECONDS:
        start = time.perf_counter()
        result = calls[len(times) % len(calls)]()
        times.append(time.perf_counter() - start)
        first = result if first is None else first
    return 1000 * float(np.median(times)), first


def on_gpu(call, pictures):
    there = [cupy.asarray(each) for each in pictures]
    return in_batches(lambda: call(*there), cupy.cuda.Device().synchronize)


rows = []


def row(entry, source, peer, args=None, *, files=None, gpu=None, size="plane", judged="picture", tolerance=0, misses=0,
        remark="", reference=None):
    """`source` names a picture of the Scene, and `files` binds settings to others. `peer` and `gpu` take them in turn.

    `judged` says what of ours the peer's result is: its "picture", its table's "values", or the count of its "rows" or "labels".
    The share `misses` of the values may differ by more than `tolerance`, and a count by that share. A `reference` gives what is
    expected in the peer's place.
    """
    args, files = args or {}, files or {}
    settings = ", ".join(f"{key} {value}" for key, value in args.items())
    name = " ".join(filter(None, [entry, settings, remark, f"({source}, {size})"]))
    if not re.search(pattern, name):
        return
    pictures = [[getattr(scene(size, turn), each) for each in [source, *files.values()]] for turn in (0, 1)]
    peer_ms, result = milliseconds([lambda own=own: peer(*own) for own in pictures])
    expected = f"{folder}/expected-{len(rows)}"
    np.asarray(reference(*pictures[0]) if reference else result, np.float64).tofile(expected)
    turns = [{"input": saved(size, turn, source),
              "args": {**args, **{key: f'file("{saved(size, turn, each)}")' for key, each in files.items()}}} for turn in (0, 1)]
    rows.append({"name": name, "entry": entry, "turns": turns, "expected": expected, "judged": judged, "tolerance": tolerance,
                 "misses": misses, "peerMs": peer_ms, "cupyMs": cupy and gpu and on_gpu(gpu, pictures[0])})


def richardson_lucy(picture, psf):
    """With the border replicated, where scikit-image takes zeros."""
    blur = lambda each, weights: signal.fftconvolve(np.pad(each, len(psf) // 2, "edge"), weights, "valid")
    estimate = np.full(picture.shape, 0.5)
    for _ in range(10):
        estimate *= blur(picture / blur(estimate, psf), np.flip(psf))
    return estimate


def split(mask):
    distance = ndimage.distance_transform_edt(mask)
    return segmentation.watershed(-distance, measure.label(morphology.h_maxima(distance, 1)), mask=mask).max()


def voronoi_otsu(picture):
    spots, outline = (ndimage.gaussian_filter(picture, sigma, mode="nearest", output="f4") for sigma in (6, 2))
    inside = outline > filters.threshold_otsu(outline)
    seeds = measure.label(morphology.local_maxima(spots) & inside)
    return segmentation.watershed(inside, seeds, mask=inside).max()


def painted(labels, column):
    table = measure.regionprops_table(labels, properties=["label", column])
    return util.map_array(labels, table["label"], table[column])


COLUMNS = ["label", "area", "centroid", "bbox", "intensity_mean", "intensity_min", "intensity_max", "axis_major_length",
           "axis_minor_length", "eccentricity", "perimeter", "solidity"]
DISC = {"shape": "DISC"}
# Later releases take other derivatives, so only their times compare.
RIDGE_MISSES = 1e-3 if skimage.__version__.startswith("0.19") else 1

# Thresholds
for word, method in {"LI": filters.threshold_li, "TRIANGLE": filters.threshold_triangle, "YEN": filters.threshold_yen}.items():
    for source in "u16", "f32":
        row("auto-threshold", source, lambda p: np.uint8(255) * (p > method(p)), {"method": word}, misses=2e-4)
row("multi-otsu", "u8", lambda p: np.digitize(p, filters.threshold_multiotsu(p), right=True), misses=0.01)
row("multi-otsu", "u16", lambda p: np.digitize(p, filters.threshold_multiotsu(p), right=True), misses=0.01)

# Backgrounds, contrast, spots and ridges. scikit-image's ball takes time for each pixel under it.
for radius, source in (25, "u8"), (25, "u16"), (50, "u16"), (100, "u16"):
    row("rolling-ball", source, lambda p: p - restoration.rolling_ball(p, radius=radius), {"radius": radius}, size="small")
for size in "plane", "volume":
    row("hysteresis-threshold", "u16", lambda p: np.uint8(255) * filters.apply_hysteresis_threshold(p, 600, 1500),
        {"low": 600, "high": 1500}, size=size)
    row("clahe", "u16", lambda p: 65535 * exposure.equalize_adapthist(p), size=size, tolerance=14)
    row("difference-of-gaussians", "f32", lambda p: filters.difference_of_gaussians(p, 2, 4), {"high_sigma": 4}, size=size, tolerance=1e-5,
        gpu=lambda p: on_device.gaussian_filter(p, 2, mode="nearest") - on_device.gaussian_filter(p, 4, mode="nearest"))
    row("laplacian-of-gaussian", "u16", lambda p: ndimage.gaussian_laplace(p, 2, "f4", "nearest"), size=size, tolerance=0.01,
        gpu=lambda p: on_device.gaussian_laplace(p, 2, cupy.float32, "nearest"))
    row("ridges", "f32", lambda p: filters.frangi(p, (1, 3), gamma=0.05, black_ridges=False, mode="nearest"),
        {"method": "FRANGI", "scales": 2, "max_sigma": 3, "gamma": 0.05}, size=size, tolerance=1e-3, misses=RIDGE_MISSES)
row("ridges", "f32", lambda p: filters.sato(p, black_ridges=False, mode="nearest"), tolerance=1e-4, misses=RIDGE_MISSES)

# Segmentation and labels
for size in "plane", "volume":
    row("watershed", "relief", segmentation.watershed, files={"seeds": "seeds"}, size=size, misses=0.03)
    row("split-objects", "mask", split, size=size, judged="labels", misses=0.05)
    row("voronoi-otsu", "u16", voronoi_otsu, size=size, judged="labels", misses=0.02)
    row("expand-labels", "labels", lambda p: segmentation.expand_labels(p, 5), {"distance": 5}, size=size, misses=0.005)
    row("outline-labels", "labels", lambda p: p * segmentation.find_boundaries(p, mode="inner"), size=size)
    row("relabel", "labels", lambda p: segmentation.relabel_sequential(p)[0], size=size)
    row("filter-labels", "labels", lambda p: morphology.remove_small_objects(p, 400), {"min_area": 400}, size=size,
        reference=lambda p: p * (np.bincount(p.ravel())[p] >= 400))
row("filter-labels", "labels", lambda p: p * (painted(p, "eccentricity") <= 0.6), {"min_area": 0, "measurement": "eccentricity", "high": 0.6})
row("paint-measurement", "labels", lambda p: painted(p, "perimeter"), {"measurement": "perimeter"}, tolerance=1e-3)
row("find-neighbours", "labels", lambda p: len(graph.RAG(p, connectivity=2)) - 1, size="small", judged="rows")

# Skeletons. In a volume the voxels differ, and the tests judge the topology.
row("skeleton", "mask", lambda p: 255 * morphology.skeletonize(p > 0))
row("skeleton", "mask", lambda p: 255 * morphology.thin(p), {"method": "GUO_HALL"})
row("skeleton", "mask", morphology.skeletonize, size="volume", misses=0.002)

# Measurement
row("find-maxima", "f32", lambda p: len(feature.peak_local_max(p, 5, threshold_abs=0.5, exclude_border=False)),
    judged="rows", misses=0.05)
row("measure-objects", "labels", lambda p, stain: len(measure.regionprops_table(p, stain, COLUMNS)["label"]),
    files={"intensity": "u16"}, judged="rows")

# Discs. SciPy's time grows with their area.
for radius, size in (5, "plane"), (25, "small"):
    disc = morphology.disk(radius)
    for entry, name in {"erode": "minimum_filter", "median": "median_filter"}.items():
        for source in "u16", "f32":
            row(entry, source, lambda p: getattr(ndimage, name)(p, footprint=disc, mode="nearest"), {"radius": radius, **DISC},
                gpu=lambda p: getattr(on_device, name)(p, footprint=cupy.asarray(disc), mode="nearest"), size=size)

# Frequencies
row("spectrum", "f32", lambda p: np.abs(fft.fftshift(fft.fftn(p))), tolerance=1e-6 * side ** 2,
    gpu=lambda p: cupy.abs(cupy.fft.fftshift(cupy.fft.fftn(p))))
row("band-pass", "f32", lambda p: filters.butterworth(filters.butterworth(p, 1 / 3, False), 1 / 40), {"margin": 0}, tolerance=1e-5)
row("find-shift", "moved", lambda p, fixed: -registration.phase_cross_correlation(fixed, p, upsample_factor=20)[0][::-1],
    files={"reference": "f32"}, judged="values", tolerance=0.051)
for length, size in (5, "plane"), (31, "plane"), (101, "plane"), (15, "volume"):
    row("deconvolve", "f32", lambda p, psf: restoration.richardson_lucy(p, psf, 10, clip=False), files={"psf": f"psf{length}"},
        size=size, remark=f"psf of {length}", tolerance=1e-3, reference=richardson_lucy)

print(json.dumps({"shapes": SHAPES, "rows": rows}))
