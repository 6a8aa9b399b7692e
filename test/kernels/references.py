"""What OpenCV, scikit-image, SciPy and NumPy make of each entry of the library.

usage: references.py FOLDER [--all [ENTRY...]]

Writes the inputs as .npy files and the expected values as raw doubles, and prints the cases as JSON. Each kind of
picture costs a build, so without --all a case gets only the kinds that it names.
"""
import json
import sys
import warnings
from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage
from skimage import exposure, filters, measure, morphology as shapes, segmentation

import analysis
import enhancement
import labels as labelled

folder = Path(sys.argv[1])
EVERYTHING, CHOSEN = "--all" in sys.argv, sys.argv[3:]
TYPES = {"u8": np.uint8, "u16": np.uint16, "f32": np.float32}
ALL_TYPES = "u8 u16 f32"
# Width and height. The last has whole runs in each row, which takes a GPU down another path.
SIZES = [(1, 1), (2, 5), (131, 71)] + ([(37, 1), (1, 67), (3, 3), (515, 259), (144, 67)] if EVERYTHING else [])
# Width, height and depth.
VOLUMES = [(2, 3, 2), (70, 37, 9)] + ([(1, 1, 40), (37, 1, 3), (64, 20, 140)] if EVERYTHING else [])
EDGE = {"borderType": cv2.BORDER_REPLICATE}
cases = []


def white(picture):
    return 1.0 if picture.dtype == np.float32 else np.iinfo(picture.dtype).max


def scene(shape, dtype, seed=1):
    """Smooth shapes with noise on them, from black to white."""
    random = np.random.default_rng(seed)
    values = ndimage.gaussian_filter(random.normal(size=shape), (2, 2, 0, 0)[: len(shape)]) * 1.5
    values = np.clip(values + random.normal(0.5, 0.05, shape), 0, 1)
    return (values if dtype == np.float32 else np.rint(values * np.iinfo(dtype).max)).astype(dtype)


def blobs(shape, dtype):
    """Winding regions with holes, and single pixels that touch at corners."""
    picture = scene(shape, dtype)
    return picture * (picture > white(picture) / 2)


def like(picture, values):
    return values if picture.dtype == np.float32 else np.clip(np.rint(values), 0, white(picture))


def keeping_alpha(picture, values):
    return np.dstack([values[..., :3], picture[..., 3]]) if picture.shape[2:] == (4,) else values


def saved(name, picture):
    np.save(folder / f"{name}.npy", picture)
    return str(folder / f"{name}.npy")


def case(entry, reference, kinds=ALL_TYPES, args=None, tolerance=(0, 0), colour=True, make=scene, only=False, misses=0,
         remark="", volume=False, options=None):
    """`tolerance` is for integers and for floats. `args` may be a function of the picture. `misses` is a share."""
    if CHOSEN and entry not in CHOSEN:
        return
    if EVERYTHING and not only:
        kinds = ALL_TYPES + (" u8x3 u8x4 u16x3 f32x4" if colour else "")
    for kind in kinds.split():
        name, _, channels = kind.partition("x")
        runs = []
        for width, height, *depth in VOLUMES if volume else SIZES:
            picture = make((*depth, height, width) + ((int(channels),) if channels else ()), TYPES[name])
            expected = reference(picture)
            if expected is None:
                continue
            stem = f"{len(cases)}-{'x'.join(map(str, [width, height, *depth]))}"
            np.asarray(expected, np.float64).tofile(folder / stem)
            given = args(picture) if callable(args) else args or {}
            runs.append({"input": saved(stem, picture), "expected": str(folder / stem), "args": given,
                         "slices": len(expected) if volume and np.ndim(expected) > 2 else None})
        allowed = tolerance[name == "f32"]
        title = f"{entry} {kind} {'' if callable(args) or not args else json.dumps(args)}"[:90].strip()
        axes = {"axes": "zyxs" if channels else "zyx"} if volume else {}
        cases.append({"title": title + " in a volume" * volume + remark, "entry": entry, "tolerance": allowed,
                      "misses": misses, "runs": runs, "options": {**axes, **(options or {})}})


def second(picture, seed):
    other = scene(picture.shape, picture.dtype, seed)
    return other, f'file("{saved(f"other-{seed}-{picture.dtype}-{picture.shape}", other)}")'


def by_channel(function):
    return lambda p: np.dstack([function(np.ascontiguousarray(plane)) for plane in np.moveaxis(np.atleast_3d(p), 2, 0)])


ROUNDING = (1, 1e-5)

# Point and colour
case("threshold", lambda p: cv2.threshold(p, white(p) / 2, 255, cv2.THRESH_BINARY)[1], colour=False)
case("threshold", lambda p: 255 * (p <= 99), "u8", {"level": 99, "invert": 1}, only=True)
case("grey", lambda p: cv2.cvtColor(p[..., :3], cv2.COLOR_RGB2GRAY) if p.ndim == 3 else p, "u8x4 u16x3 f32x3",
     tolerance=(2, 1e-6))
case("rescale", lambda p: p, "u16x3")
case("gain-gamma", lambda p: keeping_alpha(p, like(p, white(p) * exposure.adjust_gamma(1.2 * p / white(p), 1 / 2.2))),
     "u8x4 u16 f32", {"gain": 1.2}, ROUNDING)
OPERATIONS = {"ADD": cv2.add, "SUBTRACT": cv2.subtract, "DIFFERENCE": cv2.absdiff, "MULTIPLY": lambda a, b: like(a, a * b.astype(float)),
              "DIVIDE": cv2.divide, "MINIMUM": cv2.min, "MAXIMUM": cv2.max,
              "MEAN": lambda a, b: cv2.addWeighted(a, 0.5, b, 0.5, 0)}
for word, operation in OPERATIONS.items():
    case("arithmetic", lambda p: keeping_alpha(p, operation(p, second(p, 2)[0])),
         "u8x3 u16 f32" if word == "SUBTRACT" else "u16", lambda p: {"operation": word, "other": second(p, 2)[1]},
         (int(word == "DIVIDE"), 1e-6), only=word != "SUBTRACT")


def calibration(picture):
    flat, dark = [(second(picture, seed)[0] / 4 + white(picture) * base).astype(picture.dtype) for seed, base in ((2, 0.6), (3, 0))]
    return flat, dark


def flat_field(picture):
    flat, dark = [each.astype(float) for each in calibration(picture)]
    light = flat - dark
    return keeping_alpha(picture, like(picture, (picture - dark) * light.mean(axis=(0, 1)) / light))


case("flat-field", flat_field, "u8x3 u16", lambda p: {
    name: f'file("{saved(f"{name}-{p.dtype}-{p.shape}", each)}")' for name, each in zip(("flat", "dark"), calibration(p))
}, ROUNDING)


def otsu(picture):
    if picture.size == 1:
        return [0]
    if picture.dtype == np.float32:
        return 255 * (picture > filters.threshold_otsu(picture))
    return 255 * (picture > cv2.threshold(picture, 0, 255, cv2.THRESH_OTSU)[0])


case("otsu", otsu, colour=False)
case("adaptive-threshold", lambda p: 255 * (p > filters.threshold_local(p.astype(float), 7, "mean", 0.021 * white(p), "nearest")),
     args=lambda p: {"radius": 3, "offset": 0.021 * white(p)}, colour=False, misses=2e-4)
case("equalise", cv2.equalizeHist, "u8", only=True)
case("equalise", lambda p: 65535 * exposure.equalize_hist(p), "u16", tolerance=(0.51, 0), only=True)
case("equalise", lambda p: exposure.equalize_hist(p.astype(float), 65536) if p.size > 1 else None, "f32", tolerance=(0, 1e-5), only=True)
for pattern, code in {"RGGB": cv2.COLOR_BayerBG2RGB, "GRBG": cv2.COLOR_BayerGB2RGB, "GBRG": cv2.COLOR_BayerGR2RGB,
                      "BGGR": cv2.COLOR_BayerRG2RGB}.items():
    def demosaic(picture):
        whole = np.rint(picture * 65535).astype(np.uint16) if picture.dtype == np.float32 else picture
        return cv2.cvtColor(np.pad(whole, 2, "reflect"), code)[2:-2, 2:-2] * (white(picture) / white(whole))
    case("demosaic", demosaic, ALL_TYPES if pattern == "RGGB" else "u8", {"pattern": pattern}, (1, 2e-5), colour=False)


# Filters
def gaussian(picture, sigma):
    side = 2 * int(np.ceil((3 if picture.dtype == np.uint8 else 4) * sigma)) + 1
    taps = cv2.getGaussianKernel(side, sigma)
    return cv2.sepFilter2D(picture.astype(float), -1, taps, taps, **EDGE)


def slopes(picture):
    return [cv2.Sobel(picture.astype(float), -1, dx, 1 - dx, **EDGE) for dx in (1, 0)]


def bilateral(picture):
    colours = np.ascontiguousarray(picture[..., :3]) if picture.ndim == 3 else picture
    values = colours if picture.dtype == np.uint8 else colours.astype(np.float32)
    return None if picture.shape[2:] == (4,) else cv2.bilateralFilter(values, 9, white(picture) * 40 / 255, 3, **EDGE)


for mask, kinds in ([[0, -1, 0.5], [-1, 4, -1], [0, -1, 0.25]], "u8x4 u16 f32"), ([[1, -2, 0.5, 0], [3, 0.25, -1, -1]], "u8"):
    case("convolve", lambda p: keeping_alpha(p, cv2.filter2D(p, -1, np.array(mask), **EDGE)), kinds, {"mask": mask}, ROUNDING)
case("box", lambda p: cv2.blur(p, (5, 5), **EDGE), tolerance=ROUNDING)
case("gaussian", lambda p: gaussian(p, 0.6), "u8x3 u16 f32", {"sigma": 0.6}, (0.52, 1e-5))
case("gaussian", lambda p: gaussian(p, 4.5), "u8", {"sigma": 4.5}, (0.53, 1e-5))
for radius, kinds in (1, "u8x3 u16 f32"), (2, "u8"), (3, "u8 f32"):
    case("median", by_channel(lambda p: ndimage.median_filter(p, 2 * radius + 1, mode="nearest")), kinds, {"radius": radius})
case("bilateral", bilateral, "u8 u8x3 u16 f32", tolerance=(2, 1e-4))
case("unsharp-mask", lambda p: like(p, p + 1.5 * (p - gaussian(p, 0.6))), args={"sigma": 0.6, "amount": 1.5}, tolerance=ROUNDING)
case("sobel", lambda p: keeping_alpha(p, np.hypot(*slopes(p))), "u8x4 u16 f32", tolerance=(0.05, 1e-5))
case("gradient", lambda p: slopes(p)[0], "u8 f32", tolerance=(0, 1e-5), colour=False)
case("gradient", lambda p: slopes(p)[1], "u16", {"vertical": 1}, (0, 1e-5), colour=False)
# OpenCV's Canny takes only bytes, so the other types hold a byte's values here.
for low, high, kinds in (40, 100, ALL_TYPES), (20, 450, "u8"):
    case("canny", lambda p: cv2.Canny(p.astype(np.uint8), low, high), kinds, {"low": low, "high": high}, colour=False,
         make=lambda shape, dtype: scene(shape, np.uint8).astype(dtype))
case("harris", lambda p: cv2.cornerHarris(np.float32(p / white(p)), 3, 3, 0.04, **EDGE), tolerance=(1e-7, 1e-7), colour=False)


# Morphology
def morphology(operation, radius):
    return lambda p: cv2.morphologyEx(p, operation, np.ones((2 * radius + 1,) * 2, np.uint8), **EDGE)


def is_set(picture):
    return np.atleast_3d(picture)[..., :3].any(axis=2)


# These four are the same two kernels, so one build of each type serves them all.
for entry, operation in {"erode": cv2.MORPH_ERODE, "dilate": cv2.MORPH_DILATE, "open": cv2.MORPH_OPEN, "close": cv2.MORPH_CLOSE}.items():
    case(entry, morphology(operation, 2), "u8x3 u16 f32" if entry == "erode" else "u8x3", {"radius": 2})
case("erode", morphology(cv2.MORPH_ERODE, 14), "u8", {"radius": 14})
case("top-hat", lambda p: keeping_alpha(p, morphology(cv2.MORPH_TOPHAT, 1)(p)), "u8x4 f32", {"radius": 1})
case("fill-holes", lambda p: 255 * ndimage.binary_fill_holes(is_set(p)), "u8", make=blobs)
case("distance-transform", lambda p: np.full(p.shape[:2], np.inf) if is_set(p).all() else ndimage.distance_transform_edt(is_set(p)),
     "u8 f32", tolerance=(1e-4, 1e-4), make=lambda shape, dtype: (lambda p: p * (p > 0.15 * white(p)))(scene(shape, dtype)))


# Geometry
def scaled(picture, scale):
    return [max(1, int(side * scale + 0.5)) for side in picture.shape[1::-1]]


def warp(picture):
    height, width = picture.shape
    forward = cv2.getRotationMatrix2D(((width - 1) / 2, (height - 1) / 2), 17, 1.2) + [[0, 0, 2.5], [0, 0, 0]]
    x, y = np.tensordot(cv2.invertAffineTransform(forward), [*np.indices(picture.shape)[::-1], np.ones(picture.shape)], 1)
    return ndimage.map_coordinates(picture.astype(float), [y, x], order=1, mode="nearest")


case("resize", lambda p: cv2.resize(p.astype(float), (p.shape[1] // 2, p.shape[0] // 2)), "u8x3 u16", tolerance=(0.5, 5e-5),
     make=lambda shape, dtype: scene((2 * shape[0], 2 * shape[1], *shape[2:]), dtype), remark=", exactly to half")
for scale, kinds in (0.5, "u8x3 u16 f32"), (1.7, "u8x3"):
    case("resize", lambda p: cv2.resize(p.astype(float), scaled(p, scale)), kinds, {"scale": scale}, (2, 5e-5))
case("resize", lambda p: cv2.resize(p, scaled(p, 3), interpolation=cv2.INTER_NEAREST), "u8", {"scale": 3, "nearest": 1})
case("warp-affine", by_channel(warp), "u8x3 u16 f32", {"angle": 17, "scale": 1.2, "shift_x": 2.5}, (2, 5e-5))


# Measurement
def histogram(picture, bins=None, span=None):
    if picture.dtype == np.float32 and picture.size == 1 and not span:
        return None
    if not span and picture.dtype != np.float32:
        bins, span = white(picture) + 1, (0, white(picture) + 1)
    counts, edges = np.histogram(picture.astype(float), bins or 256, span)
    return np.column_stack([edges[:-1], counts])


def statistics(picture):
    planes = np.moveaxis(np.atleast_3d(picture).astype(float), 2, 0)
    return [[i, p.size, p.min(), p.max(), p.mean(), p.std(), p.sum()] for i, p in enumerate(planes)]


def objects(picture, intensity, min_area=0, drop_border=False):
    labels = measure.label(is_set(picture), connectivity=2)
    return analysis.table_of(segmentation.clear_border(labels) if drop_border else labels, intensity, min_area)


CLOSE = (1e-6, 1e-6)
case("histogram", histogram, tolerance=CLOSE, colour=False)
case("histogram", lambda p: histogram(p, 16, (32, 160)), "u8", {"bins": 16, "low": 32, "high": 160}, only=True)
case("statistics", statistics, "u8x3 u16 f32", tolerance=CLOSE)
for word, reduce in {"MEAN": np.mean, "SUM": np.sum, "MINIMUM": np.min, "MAXIMUM": np.max, "DEVIATION": np.std}.items():
    common = {"kinds": ALL_TYPES if word == "MEAN" else "u8", "args": {"reduction": word}, "colour": False}
    case("row-projection", lambda p: reduce(p.astype(float), axis=1), tolerance=CLOSE, **common)
    case("column-projection", lambda p: reduce(p.astype(float), axis=0), tolerance=CLOSE, **common)
case("block-reduce", by_channel(lambda p: measure.block_reduce(p.astype(float), (8, 8), np.nanmean, np.nan)), "u8x3 u16 f32",
     tolerance=(0.01, 1e-6))
for connectivity in 8, 4:
    case("connected-components", lambda p: measure.label(is_set(p), connectivity=connectivity // 4),
         "u8x3" if connectivity == 8 else "f32", {"connectivity": connectivity}, make=blobs)
case("measure-objects", lambda p: objects(p, p), "u16", tolerance=CLOSE, colour=False, make=blobs)
case("measure-objects", lambda p: objects(p, second(p, 2)[0], 3, True), "u16",
     lambda p: {"min_area": 3, "drop_border": 1, "intensity": second(p, 2)[1]}, CLOSE, colour=False, make=blobs)


# NaN, and infinities where they are only compared or left out. The settings are those above, so that no build is new.
warnings.simplefilter("ignore", RuntimeWarning)


def holed(shape, dtype=np.float32, infinite=False, seed=5, make=scene):
    """Single NaNs, also on the border, and a patch that is wider than any square."""
    picture, chance = make(shape, dtype), np.random.default_rng(seed).random(shape)
    picture[chance < 0.01] = np.nan
    picture[20:32, 40:55] = picture[-1:0:-9, -1] = np.nan
    if infinite:
        picture[chance > 0.99], picture[chance > 0.995] = np.inf, -np.inf
    return picture


def gaps(entry, reference, args=None, tolerance=1e-5, infinite=False, make=scene, kinds="f32", **more):
    case(entry, reference, kinds, args, (0, tolerance), make=lambda shape, dtype: holed(shape, dtype, infinite, make=make),
         only=True, remark=" with NaN", **more)


def squares(picture, radius):
    return np.lib.stride_tricks.sliding_window_view(np.pad(picture.astype(float), radius, "edge"), (2 * radius + 1,) * 2)


def staying(picture, values):
    return np.where(np.isnan(picture), np.nan, values)


def over_squares(reduce, radius):
    return lambda p: staying(p, reduce(squares(p, radius), axis=(2, 3)))


def weighted_mean(values, weights, axis=(2, 3)):
    return np.nansum(values * weights, axis) / np.nansum(weights * ~np.isnan(values), axis)


def blurred(picture):
    taps = cv2.getGaussianKernel(7, 0.6)
    return staying(picture, weighted_mean(squares(picture, 3), taps * taps.T))


def masked_by(picture, mask):
    near = squares(picture, 1)
    return staying(picture, (np.where(np.isnan(near), picture[..., None, None], near) * mask).sum((2, 3)))


def finite(picture):
    return np.where(np.isfinite(picture), picture, np.nan).astype(float)


def bilateral_with_gaps(picture):
    near, squared = squares(picture, 4), ((np.indices((9, 9)) - 4) ** 2).sum(0)
    return weighted_mean(near, (squared <= 16) * np.exp(-squared / 18 - ((near - picture[..., None, None]) * 255 / 40) ** 2 / 2))


def harris_with_gaps(picture):
    x, y = masked_by(picture, SOBEL) / 4, masked_by(picture, SOBEL.T) / 4
    xx, xy, yy = map(over_squares(np.nanmean, 1), (x * x, x * y, y * y))
    return xx * yy - xy * xy - 0.04 * (xx + yy) ** 2


def demosaic_with_gaps(picture):
    colours = np.pad(np.add(*np.indices(picture.shape) % 2), 1, "reflect")
    planes = [squares(np.where(colours == colour, np.pad(picture, 1, "reflect"), np.nan), 1)[1:-1, 1:-1] for colour in range(3)]
    means = [np.where(np.isnan(near[..., 1, 1]), np.nanmean(near, (2, 3)), near[..., 1, 1]) for near in planes]
    return staying(picture[..., None], np.dstack(means)) if min(picture.shape) > 1 else None


def sampled(picture, x, y):
    read = lambda values, at, order: ndimage.map_coordinates(values.astype(float), at, order=order, mode="nearest")
    nearest = read(np.isnan(picture), np.floor(np.array([y, x]) + 0.5), 0)
    return np.where(nearest, np.nan, read(np.nan_to_num(picture), [y, x], 1) / read(~np.isnan(picture), [y, x], 1))


def halved(picture):
    return sampled(picture, *np.meshgrid(*[(np.arange(new) + 0.5) * old / new - 0.5
                                           for new, old in zip(scaled(picture, 0.5), picture.shape[::-1])]))


def equalised(picture):
    known = np.isfinite(picture)
    return np.where(known, exposure.equalize_hist(picture.astype(float), 65536, known), picture) if picture.size > 1 else None


def flat_with_gaps(picture):
    flat = holed(picture.shape, seed=6) + np.float32(0.5)
    return flat, {"flat": f'file("{saved(f"holed-flat-{picture.shape}", flat)}")'}


def evenly_lit(shape, dtype):
    return np.full(shape, 0.25, dtype)


def canny_with_gaps(picture):
    return cv2.Canny(*[np.int16(np.nan_to_num(masked_by(picture, mask))) for mask in (SOBEL, SOBEL.T)], 40, 100)


SOBEL = np.outer([1, 2, 1], [-1, 0, 1])
SHARPEN = [[0, -1, 0.5], [-1, 4, -1], [0, -1, 0.25]]
least, greatest, known_set = lambda r: over_squares(np.nanmin, r), lambda r: over_squares(np.nanmax, r), lambda p: abs(p) > 0

gaps("grey", lambda p: p @ [0.299, 0.587, 0.114], kinds="f32x3")
gaps("rescale", lambda p: p, infinite=True)
gaps("gain-gamma", lambda p: np.sign(p) * abs(p) ** (1 / 2.2), infinite=True)
for word, operation in {"MINIMUM": np.minimum, "MAXIMUM": np.maximum}.items():
    gaps("arithmetic", lambda p: operation(p, flat_with_gaps(p)[0]),
         lambda p: {"operation": word, "other": flat_with_gaps(p)[1]["flat"]}, infinite=True)
gaps("flat-field", lambda p: p * np.nanmean(flat := flat_with_gaps(p)[0].astype(float)) / flat, lambda p: flat_with_gaps(p)[1])
gaps("flat-field", lambda p: p if p.size > 100 else None, make=evenly_lit, infinite=True)
gaps("threshold", lambda p: 255 * (p <= 0.5), {"invert": 1}, infinite=True)
gaps("otsu", lambda p: 255 * (p <= filters.threshold_otsu(p[np.isfinite(p)])) if p.size > 1 else None, {"invert": 1}, infinite=True)
gaps("adaptive-threshold", lambda p: 255 * (p <= over_squares(np.nanmean, 3)(p) - 0.02), {"radius": 3, "offset": 0.02, "invert": 1},
     misses=2e-4)
gaps("equalise", equalised, infinite=True)
gaps("demosaic", demosaic_with_gaps)
gaps("convolve", lambda p: masked_by(p, SHARPEN), {"mask": SHARPEN})
gaps("box", over_squares(np.nanmean, 2), infinite=True)
gaps("gaussian", blurred, {"sigma": 0.6})
gaps("unsharp-mask", lambda p: 2 * p - blurred(p), {"sigma": 0.6})
for radius in 1, 3:
    gaps("median", over_squares(np.nanmedian, radius), {"radius": radius}, 1e-7, infinite=True)
gaps("bilateral", bilateral_with_gaps, tolerance=1e-4)
gaps("sobel", lambda p: np.hypot(masked_by(p, SOBEL), masked_by(p, SOBEL.T)))
gaps("gradient", lambda p: masked_by(p, SOBEL))
gaps("canny", canny_with_gaps, {"low": 40, "high": 100}, make=lambda shape, dtype: scene(shape, np.uint8).astype(dtype))
gaps("harris", harris_with_gaps, tolerance=1e-7)
for entry, operation in {"erode": least(2), "dilate": greatest(2), "open": lambda p: greatest(2)(least(2)(p)),
                         "close": lambda p: least(2)(greatest(2)(p))}.items():
    gaps(entry, operation, {"radius": 2}, 0, infinite=True)
gaps("top-hat", lambda p: p - greatest(1)(least(1)(p)), {"radius": 1}, infinite=True)
gaps("fill-holes", lambda p: 255 * ndimage.binary_fill_holes(known_set(p)), make=blobs, infinite=True)
gaps("distance-transform", lambda p: ndimage.distance_transform_edt(known_set(p)) if p.size > 1 else None, tolerance=1e-4)
gaps("resize", halved, tolerance=5e-5, misses=1e-3)
gaps("warp-affine", lambda p: sampled(p, *(np.indices(p.shape)[::-1] - [[[0.25]], [[0.75]]])), {"angle": 0, "shift_x": 0.25, "shift_y": 0.75})
gaps("warp-affine", lambda p: p, {"angle": 0}, infinite=True)
gaps("histogram", lambda p: histogram(p[np.isfinite(p)]), infinite=True)
gaps("statistics", lambda p: statistics(p[None, np.isfinite(p)]), infinite=True)
gaps("row-projection", lambda p: np.nanmean(finite(p), 1), infinite=True)
gaps("column-projection", lambda p: np.nanmean(finite(p), 0), infinite=True)
gaps("block-reduce", lambda p: measure.block_reduce(finite(p), (8, 8), np.nanmean, np.nan), infinite=True)
gaps("connected-components", lambda p: measure.label(known_set(p), connectivity=1), {"connectivity": 4}, make=blobs, infinite=True)
gaps("measure-objects", lambda p: objects(known_set(p), finite(p)), make=blobs, infinite=True)



# Wide radii and discs, which take the general kernels.
def footprint(*radii):
    """An ellipsoid, which for equal radii is scikit-image's disk or ball."""
    offsets, most = np.indices([2 * r + 1 for r in radii]), np.prod([max(r, 1) ** 2 for r in radii])
    return sum((each - r) ** 2 * (most // max(r, 1) ** 2) for each, r in zip(offsets, radii)) <= most


def apart(function, picture, axes):
    return np.stack([function(each) for each in np.moveaxis(picture, -1, 0)], -1) if picture.ndim > axes else function(picture)


def over(function, shape):
    return lambda p: apart(lambda each: function(each, footprint=shape, mode="nearest"), p, shape.ndim)


def mean_over(*sides):
    return lambda p: apart(lambda each: ndimage.uniform_filter(each.astype(float), sides, mode="nearest"), p, len(sides))


def bell(*sigmas):
    def blur(picture, radii):
        return ndimage.gaussian_filter(picture.astype(float), sigmas, mode="nearest", radius=radii)
    return lambda p: apart(lambda each: blur(each, [int(np.ceil((3 if p.dtype == np.uint8 else 4) * s)) for s in sigmas]), p, len(sigmas))


def without_gaps(mean):
    """For a filter that takes means. A share of 0 belongs to a NaN, which stays."""
    return lambda p: staying(p, mean(np.nan_to_num(p)) / mean(np.float32(~np.isnan(p))))


def known_extreme(function, shape, nothing):
    return lambda p: staying(p, over(function, shape)(np.where(np.isnan(p), nothing, p)))


def known_median(shape):
    def median(picture):
        padded = np.pad(picture.astype(float), [(side // 2,) * 2 for side in shape.shape], "edge")
        return staying(picture, np.nanmedian(np.lib.stride_tricks.sliding_window_view(padded, shape.shape)[..., shape], -1))
    return median


box = lambda *sides: np.ones(sides, bool)
case("gaussian", bell(6, 6), "u8x3 u16 f32", {"sigma": 6}, (0.53, 1e-5))
case("gaussian", bell(0.4, 20), "u16", {"sigma_x": 20, "sigma_y": 0.4}, (0.53, 1e-5))
case("box", mean_over(41, 41), "u16 f32", {"radius": 20}, (0.52, 1e-6))
case("box", mean_over(3, 301), "u16", {"radius_x": 150, "radius_y": 1}, (0.52, 1e-6))
case("dilate", over(ndimage.maximum_filter, box(141, 19)), "u8x3", {"radius_x": 9, "radius_y": 70})
case("erode", over(ndimage.minimum_filter, shapes.disk(6)), "u8x3 f32", {"radius": 6, "shape": "DISC"})
case("dilate", over(ndimage.maximum_filter, footprint(18, 3)), "u8x3", {"radius_x": 3, "radius_y": 18, "shape": "DISC"})
case("median", over(ndimage.median_filter, shapes.disk(5)), "u8 u16 f32", {"radius": 5, "shape": "DISC"})
case("median", over(ndimage.median_filter, box(5, 19)), "u8x3", {"radius_x": 9, "radius_y": 2})
case("median", over(ndimage.median_filter, box(9, 9)), "u8", {"radius": 4}, make=lambda shape, dtype: scene((shape[0] * 4, shape[1] * 2), dtype), only=True)
case("median", over(ndimage.median_filter, shapes.disk(1)), "u8x3", {"shape": "DISC"})
case("median", over(ndimage.median_filter, footprint(3, 17)), "f32x4", {"radius_x": 17, "radius_y": 3, "shape": "DISC"}, only=True)
case("dilate", over(ndimage.maximum_filter, shapes.disk(9)), "u16", {"radius": 9, "shape": "DISC"}, only=True,
     make=lambda shape, dtype: scene((shape[0] * 4, shape[1]), dtype))
gaps("gaussian", without_gaps(bell(6, 6)), {"sigma": 6})
gaps("median", known_median(footprint(5, 5)), {"radius": 5, "shape": "DISC"}, 1e-7, infinite=True)
gaps("erode", known_extreme(ndimage.minimum_filter, footprint(6, 6), np.inf), {"radius": 6, "shape": "DISC"}, 0, infinite=True)
gaps("erode", known_extreme(ndimage.minimum_filter, box(19, 19), np.inf), {"radius": 9}, 0, infinite=True)
case("projection", lambda p: p.mean(0, dtype=float), "u16", {"axis": "Y"}, (0.01, 1e-6))
gaps("projection", lambda p: np.nanmean(finite(p), 1), {"axis": "X"}, infinite=True)


# Volumes
def deep(entry, reference, kinds="u16", args=None, tolerance=(0, 0), **more):
    case(entry, reference, kinds, args, tolerance, volume=True, **more)


def is_set_in_volume(picture):
    return (picture[..., :3] > 0).any(3) if picture.ndim == 4 else picture > 0


def bodies(picture):
    return analysis.table_of(measure.label(picture > 0), picture)


def distances(picture, *steps):
    known = is_set_in_volume(picture)
    return np.full(known.shape, np.inf) if known.all() else ndimage.distance_transform_edt(known, steps)


def few_zeros(shape, dtype):
    return (np.random.default_rng(3).random(shape) > 0.0003).astype(dtype)


def sponge(share):
    return lambda shape, dtype: (np.random.default_rng(4).random(shape) < share).astype(dtype)


def slopes_in_volume(picture):
    return [ndimage.sobel(picture.astype(float), axis, mode="nearest") for axis in range(3)]


def bilateral_in_ball(picture):
    near = np.lib.stride_tricks.sliding_window_view(np.pad(picture.astype(float), 2, "edge"), (5, 5, 5))
    squared, differences = ((np.indices((5, 5, 5)) - 2) ** 2).sum(0), (near - picture[..., None, None, None]) / white(picture)
    return weighted_mean(near, shapes.ball(2) * np.exp(-squared / 18 - (differences * 255 / 40) ** 2 / 2), (3, 4, 5))


def zoomed(picture):
    sizes = [max(1, int(side * scale + 0.5)) for side, scale in zip(picture.shape, (1.7, 0.5, 0.5))]
    return ndimage.zoom(picture.astype(float), np.divide(sizes, picture.shape), order=1, mode="nearest", grid_mode=True)


CUBE = np.float32(np.random.default_rng(7).random((3, 2, 5)) / 15)
deep("gaussian", bell(1.5, 1.5, 1.5), "u8x3 u16 f32", {"sigma": 1.5}, (0.53, 1e-5))
deep("gaussian", bell(0, 6, 6), args={"sigma": 6, "sigma_z": 0}, tolerance=(0.53, 1e-5))
deep("gaussian", bell(0, 0.6, 0.6), args={"sigma": 0.6}, tolerance=(0.53, 1e-5), options={"planes": True}, remark=", by planes")
deep("unsharp-mask", lambda p: like(p, 2.0 * p - bell(1, 1, 1)(p)), args={"sigma": 1}, tolerance=ROUNDING)
deep("box", mean_over(3, 5, 5), "f32", {"radius_z": 1}, (0.52, 1e-6))
deep("adaptive-threshold", lambda p: 255 * (p > mean_over(7, 7, 7)(p) - 0.021 * white(p)), "f32",
     lambda p: {"radius": 3, "offset": 0.021 * white(p)}, colour=False, misses=2e-4)
deep("open", over(ndimage.grey_opening, box(5, 5, 5)), "u8x3", {"radius": 2})
deep("close", over(ndimage.grey_closing, shapes.ball(2)), "u8x3", {"radius": 2, "shape": "DISC"})
deep("top-hat", over(ndimage.white_tophat, box(3, 7, 7)), "f32", {"radius": 3, "radius_z": 1}, colour=False)
deep("median", over(ndimage.median_filter, box(3, 3, 3)))
deep("median", over(ndimage.median_filter, shapes.ball(2)), "u16 f32", {"radius": 2, "shape": "DISC"})
deep("median", over(ndimage.median_filter, box(5, 5, 5)), "u8", {"radius": 2})
deep("bilateral", bilateral_in_ball, args={"radius": 2}, tolerance=(1, 1e-4), colour=False)
deep("sobel", lambda p: np.linalg.norm(slopes_in_volume(p), axis=0), "u8", tolerance=(0.2, 1e-5), colour=False)
deep("gradient", lambda p: slopes_in_volume(p)[0], "u8", {"along_z": 1}, (0, 1e-5), colour=False)
deep("convolve", lambda p: like(p, ndimage.correlate(p.astype(float), CUBE, mode="nearest")), "f32",
     {"mask": f'file("{saved("cube", CUBE)}")'}, ROUNDING, colour=False)
for connectivity, share in (8, 0.1), (4, 0.3), (8, 0.6):
    deep("connected-components", lambda p: measure.label(is_set_in_volume(p), connectivity=3 if connectivity == 8 else 1), "f32",
         {"connectivity": connectivity}, make=sponge(share), remark=f", {share:.0%} set")
deep("fill-holes", lambda p: 255 * ndimage.binary_fill_holes(is_set_in_volume(p)), "u8", make=sponge(0.7))
deep("measure-objects", bodies, tolerance=CLOSE, colour=False, make=sponge(0.1))
for make in few_zeros, blobs:
    deep("distance-transform", lambda p: distances(p, 4.25, 0.7, 1), "u8", {"step_y": 0.7, "step_z": 4.25}, (1e-4, 1e-4), make=make,
         remark=f", {make.__name__}")
case("distance-transform", lambda p: distances(np.atleast_3d(p)[None], 1, 1, 1), "u8", tolerance=(1e-4, 1e-4), make=few_zeros, remark=", few_zeros")
deep("otsu", lambda p: otsu(p.reshape(1, -1)).reshape(p.shape), colour=False)
deep("equalise", lambda p: 65535 * exposure.equalize_hist(p), tolerance=(0.51, 0), only=True)
deep("histogram", histogram, colour=False, tolerance=CLOSE)
deep("statistics", lambda p: statistics(p.reshape(1, -1, *p.shape[3:])), tolerance=(1e-5, 1e-6))
deep("block-reduce", lambda p: measure.block_reduce(p.astype(float), (4, 4, 4), np.nanmean, np.nan), args={"size": 4},
     tolerance=(0.01, 1e-6), colour=False)
deep("resize", zoomed, args={"scale_z": 1.7}, tolerance=(2, 5e-5), colour=False)
for axis, (word, reduce) in enumerate({"MAXIMUM": np.max, "DEVIATION": np.std, "MEAN": np.mean}.items()):
    deep("projection", lambda p: reduce(p.astype(float), axis), args={"axis": "ZYX"[axis], "reduction": word},
         tolerance=(0.01, 1e-6), colour=False)
gaps("gaussian", without_gaps(bell(1.5, 1.5, 1.5)), {"sigma": 1.5}, volume=True)
gaps("box", without_gaps(mean_over(3, 5, 5)), {"radius_z": 1}, volume=True)
gaps("erode", known_extreme(ndimage.minimum_filter, box(3, 3, 3), np.inf), tolerance=0, infinite=True, volume=True)
gaps("median", known_median(box(3, 3, 3)), tolerance=1e-7, infinite=True, volume=True)


# Segmentation, labels and frequencies, on floats alone, since each type costs a build of many kernels.
def analysed(entry, reference, args=None, tolerance=0, make=scene, kinds=("plane", "volume", "NaN"), **more):
    for kind in kinds:
        if kind == "NaN":
            gaps(entry, reference, args, tolerance, make=make, **more)
        else:
            case(entry, reference, "f32", args, (0, tolerance), make=make, only=True, volume=kind == "volume", **more)


def bound(name, picture):
    return f'file("{saved(f"{name}-{len(cases)}-{picture.shape}", picture)}")'


def roomy(reference):
    return lambda p: reference(p) if p.size > 2000 else None


def relief(shape, dtype):
    return ndimage.gaussian_filter(np.random.default_rng(6).random(shape), 1.5).astype(dtype)


def known_blur(picture, sigma):
    return without_gaps(bell(sigma, sigma))(picture)


def own_psf(picture):
    return np.random.default_rng(7).random((3,) * (picture.ndim - 1) + (5,)).astype("f4")


SHIFT = (-1.35, 3.25, -7.5)
case("measure-objects", roomy(lambda p: analysis.table_of(p.astype(int), p)), "u16", tolerance=CLOSE, make=analysis.mosaic, only=True,
     remark=", of labels")
# Each label is a few patches far apart, so that its hull is mostly empty.
deep("measure-objects", lambda p: analysis.table_with_hulls(p.astype(int)), args={"hulls": 1, "objects": "LABELS"}, tolerance=CLOSE, only=True,
     make=lambda shape, dtype: (measure.label(sponge(0.1)(shape, dtype) > 0) % 23).astype(dtype))
analysed("watershed", roomy(lambda p: analysis.basins(p, 3 * analysis.pits(p))), lambda p: {"seeds": bound("seeds", 3 * analysis.pits(p))},
         make=relief, misses=0.001)
analysed("watershed", lambda p: analysis.basins(p, analysis.pits(p)), {"tolerance": 0}, make=relief, kinds=["plane"], misses=0.001)
analysed("split-objects", roomy(lambda p: analysis.numbered_discs(p.shape) * (p > 0)), make=analysis.discs, kinds=["plane"], misses=0.003)
case("split-objects", roomy(lambda p: analysis.numbered_discs(p.shape)), "f32", only=True, misses=0.003, remark=" with NaN",
     make=lambda shape, dtype: np.where(analysis.discs(shape, dtype), 1, np.nan).astype(dtype))
analysed("voronoi-otsu", roomy(lambda p: analysis.voronoi_otsu(p, known_blur)), make=analysis.discs, kinds=["plane", "NaN"], misses=0.005)
analysed("filter-labels", lambda p: analysis.filtered(p, 150), {"min_area": 150}, make=analysis.mosaic)
analysed("filter-labels", lambda p: analysis.filtered(p, 50, 200, True), {"max_area": 200, "renumber": 1}, make=analysis.mosaic, kinds=["plane"])
analysed("filter-labels", roomy(lambda p: labelled.kept_by(p, "axis_major_length", 14, 19)),
         {"min_area": 0, "measurement": "axis_major_length", "low": 14, "high": 19}, make=analysis.mosaic)
case("filter-labels", lambda p: labelled.large_regions(p, 20), "u8", {"min_area": 20, "drop_border": 1}, only=True,
     make=lambda shape, dtype: dtype(255) * (blobs(shape, dtype) > 0), remark=", of a mask")
analysed("paint-measurement", roomy(lambda p: labelled.painted(p, "mean_intensity", second(p, 2)[0])),
         lambda p: {"measurement": "mean_intensity", "intensity": second(p, 2)[1], "background": -1}, 1e-6, make=analysis.mosaic)
analysed("relabel", lambda p: analysis.filtered(p, 0, renumber=True), make=analysis.mosaic)
for connectivity in 4, 8:
    analysed("outline-labels", lambda p: labelled.outlines(p, connectivity), {"connectivity": connectivity}, make=analysis.mosaic)
analysed("find-neighbours", lambda p: labelled.neighbourhoods(p, 5.5), {"distance": 5.5}, 1e-5, make=analysis.mosaic)
for connectivity in 8, 4:
    analysed("find-neighbours", lambda p: labelled.neighbourhoods(p, p.ndim ** 0.5 if connectivity == 8 else 1), {"connectivity": connectivity},
             1e-5, make=analysis.mosaic, kinds=["plane", "volume"])
analysed("expand-labels", lambda p: analysis.expanded(p, 2.5), {"distance": 2.5}, make=analysis.mosaic, misses=0.005)
analysed("find-maxima", lambda p: analysis.maxima(p, 3, 0.51), {"radius": 3, "level": 0.51}, make=relief)
analysed("spectrum", analysis.spectrum, tolerance=0.03 if EVERYTHING else 0.01)
analysed("spectrum", analysis.spectrum, tolerance=0.01, kinds=["plane"], remark=", at powers of two",
         make=lambda shape, dtype: scene([1 << side.bit_length() - 1 for side in shape], dtype))
analysed("find-shift", roomy(lambda p: SHIFT[::-1][:p.ndim]), tolerance=0.051,
         args=lambda p: {"reference": bound("reference", analysis.moved(p, np.negative(SHIFT[-p.ndim:])))})
analysed("band-pass", lambda p: labelled.band_passed(p, 3, 12, 2, 12), {"longest": 12}, 1e-5)
analysed("band-pass", lambda p: labelled.band_passed(p, 5, 0, 1, 0), {"shortest": 5, "longest": 0, "order": 1, "margin": 0}, 1e-5, kinds=["plane"])
for against in "FIRST", "PREVIOUS":
    case("correct-drift", roomy(labelled.steadied), "f32", {"against": against}, (0, 0.01), make=labelled.drifting, only=True, volume=True,
         options={"axes": "tyx"})
case("correct-drift", roomy(labelled.steadied), "f32", tolerance=(0, 0.01), make=lambda shape, dtype: labelled.drifting((3, *shape), dtype),
     only=True, volume=True, options={"axes": "tzyx"}, remark=" at each time")
gaps("correct-drift", roomy(labelled.steadied), tolerance=0.01, make=labelled.drifting, volume=True, options={"axes": "tyx"}, misses=0.002)
analysed("deconvolve", lambda p: analysis.deconvolved(p, own_psf(p), 3), lambda p: {"psf": bound("psf", own_psf(p)), "iterations": 3}, 1e-4)
analysed("deconvolve", lambda p: analysis.deconvolved(p, own_psf(p), 3), tolerance=1e-4,
         args=lambda p: {"psf": bound("psf", own_psf(p)), "iterations": 3, "direct_up_to": 0})
case("skeleton", lambda p: 255 * shapes.skeletonize(p > 0), "u8", make=blobs, colour=False)
case("skeleton", lambda p: 255 * shapes.thin(p > 0), "u8", {"method": "GUO_HALL"}, make=blobs, only=True)
gaps("skeleton", lambda p: 255 * shapes.skeletonize(p > 0), tolerance=0, make=blobs)


# Levels, backgrounds, spots and ridges. Each has one integer type, and floats in a plane, in a volume and with NaN.
def enhanced(entry, reference, args=None, tolerance=(0, 0), kind="u16", **more):
    case(entry, reference, kind, args, tolerance, colour=False, **more)
    analysed(entry, reference, args, tolerance[1], **more)


for word, method in {"LI": filters.threshold_li, "TRIANGLE": filters.threshold_triangle, "YEN": filters.threshold_yen}.items():
    enhanced("auto-threshold", enhancement.above(method), {"method": word}, make=enhancement.skewed, misses=2e-4 * (word == "LI"))
case("auto-threshold", enhancement.above(filters.threshold_triangle), "u16", {"method": "TRIANGLE"}, only=True, remark=", of dark things",
     make=lambda shape, dtype: ~enhancement.skewed(shape, dtype))
enhanced("multi-otsu", lambda p: enhancement.classes_of(p, 3), make=enhancement.skewed)
case("multi-otsu", lambda p: enhancement.classes_of(p, 5), "u16", {"classes": 5}, only=True,
     make=lambda shape, dtype: scene(shape, dtype) // 1500 * 3)
enhanced("hysteresis-threshold", lambda p: enhancement.hysteresis(p, white(p) * 0.625, white(p) * 0.875),
         lambda p: {"low": white(p) * 0.625, "high": white(p) * 0.875}, kind="u8")
enhanced("rolling-ball", lambda p: enhancement.without_background(p, (7,) * p.ndim, 7 if white(p) > 1 else 7 * enhancement.peak(p) / 255), {"radius": 7}, (0, 1e-6))
case("rolling-ball", lambda p: keeping_alpha(p, by_channel(lambda each: ~enhancement.without_background(~each, (25, 25), 25))(p)),
     "u8x4", {"radius": 25, "light": 1}, only=True)
case("rolling-ball", lambda p: enhancement.without_background(p, (9, 40), 3001), "u16", {"radius_x": 40, "radius_y": 9, "ball_height": 3001},
     (1, 0), only=True)
enhanced("clahe", roomy(lambda p: white(p) * enhancement.clahe(p)), tolerance=(10, 1.5e-4))
case("clahe", roomy(lambda p: white(p) * enhancement.clahe(p, 45, 0.007)), "u16", {"size": 45, "clip_limit": 0.007}, (14, 0), only=True)
enhanced("difference-of-gaussians", lambda p: enhancement.difference_of_gaussians(p, 1.5, 4), {"low_sigma": 1.5, "high_sigma": 4}, (0.05, 1e-6))
enhanced("laplacian-of-gaussian", lambda p: enhancement.laplacian(p, 1.7), {"sigma": 1.7}, (0.02, 1e-6))
enhanced("ridges", lambda p: enhancement.sato(p, [1, 2.3, 3.6]), {"max_sigma": 3.6, "scales": 3}, (0.3, 1e-4))
analysed("ridges", lambda p: enhancement.frangi(p, [1.5]), {"method": "FRANGI", "sigma": 1.5, "scales": 1}, 1e-4, kinds=["plane", "volume"], misses=1e-3)
analysed("ridges", lambda p: enhancement.frangi(p, range(1, 10, 2), 0.05, True), {"method": "FRANGI", "gamma": 0.05, "dark": 1}, 1e-3,
         kinds=["plane"], misses=1e-3)

print(json.dumps([each for each in cases if each["runs"]]))
