"""References for the entries that segment, measure and transform. Each takes a plane or a volume."""
import numpy as np
from scipy import ndimage, spatial
from skimage import feature, filters, measure, morphology, restoration, segmentation

# The middle, as a share of the picture, and the radius. The first two touch.
DISCS = [(0.3, 0.2, 13), (0.34, 0.2 + 22 / 131, 11), (0.7, 0.75, 15)]


def numbered_discs(shape):
    y, x = np.indices(shape)
    depths = np.stack([radius - np.hypot(y - round(down * shape[0]), x - round(across * shape[1])) for down, across, radius in DISCS])
    return (depths.argmax(0) + 1) * (depths.max(0) > 0)


def discs(shape, dtype):
    return (numbered_discs(shape) > 0).astype(dtype)


def mosaic(shape, dtype):
    """Labels that touch, with gaps in their numbers, and background."""
    seeds = np.random.default_rng(4).random(shape) < 0.004
    seeds.flat[0] = True
    distance, nearest = ndimage.distance_transform_edt(~seeds, return_indices=True)
    return (2 * np.cumsum(seeds).reshape(shape)[tuple(nearest)] * (distance < 9)).astype(dtype)


def labels_in(picture):
    return np.nan_to_num(picture).astype(int)


def solidity(region):
    axes = region.image.ndim
    points = (region.coords[:, None] + np.vstack([np.eye(axes), -np.eye(axes)]) / 2).reshape(-1, axes)
    sides = spatial.ConvexHull(points).equations
    box = np.indices(region.image.shape).reshape(axes, -1).T + region.bbox[:axes]
    return region.area / np.all(box @ sides[:, :-1].T + sides[:, -1] < 1e-9, 1).sum()


def row_of(region, intensity):
    values = intensity[tuple(region.coords.T)].astype(float)
    values = values[np.isfinite(values)]
    mean, least, greatest, deviation = [reduce(values) if values.size else np.nan for reduce in (np.mean, np.min, np.max, np.std)]
    axes = intensity.ndim
    spread = np.linalg.eigvalsh(np.cov(region.coords.T, bias=True)).clip(0)
    shape = ([region.axis_major_length, region.axis_minor_length, region.eccentricity, region.perimeter, solidity(region)] if axes == 2
             else np.sqrt(20 * spread[[2, 0]]))
    return [region.label, region.area, *region.centroid[::-1], *region.bbox[axes - 1::-1], *region.image.shape[::-1],
            mean, least, greatest, values.sum(), deviation, *shape]


def table_with_hulls(labels):
    return [[*row_of(region, labels), solidity(region)] for region in measure.regionprops(labels)]


def table_of(labels, intensity, min_area=0):
    return [row_of(region, intensity) for region in measure.regionprops(labels) if region.area >= min_area]


def pits(picture):
    lowest = morphology.local_minima(np.pad(np.nan_to_num(picture, nan=9), 1, constant_values=9), connectivity=1)
    return measure.label(lowest[(slice(1, -1),) * picture.ndim], connectivity=1).astype("i4")


def basins(picture, seeds):
    return segmentation.watershed(np.nan_to_num(picture), seeds, mask=~np.isnan(picture))


def voronoi_otsu(picture, blur):
    spots, outline = blur(picture, 6), blur(picture, 2)
    inside = outline > filters.threshold_otsu(outline[~np.isnan(outline)])
    seeds = measure.label(morphology.local_maxima(np.nan_to_num(spots)) & inside)
    return inside * seeds[tuple(ndimage.distance_transform_edt(seeds == 0, return_indices=True)[1])]


def filtered(picture, least, most=np.inf, renumber=False):
    labels = labels_in(picture)
    areas = np.bincount(labels.ravel())[labels]
    kept = labels * (areas >= least) * (areas <= most)
    return segmentation.relabel_sequential(kept)[0] if renumber else kept


def expanded(picture, distance):
    return segmentation.expand_labels(labels_in(picture), distance)


def maxima(picture, radius, level):
    known = np.pad(np.nan_to_num(picture, nan=-1), 1, constant_values=-1)
    places = feature.peak_local_max(known, footprint=np.ones((2 * radius + 1,) * picture.ndim), threshold_abs=level, exclude_border=False) - 1
    return [[*place[::-1], picture[place]] for place in sorted(map(tuple, places))]


def spectrum(picture):
    return np.abs(np.fft.fftshift(np.fft.fftn(np.nan_to_num(picture).astype(float))))


def moved(picture, shift):
    return np.fft.ifftn(ndimage.fourier_shift(np.fft.fftn(np.nan_to_num(picture)), shift)).real.astype("f4")


def deconvolved(picture, psf, iterations):
    """scikit-image's where the borders and NaN have no say, and else the same steps with the library's rules."""
    known, estimate = ~np.isnan(picture), np.ones(picture.shape)
    mean = lambda blur, values: blur(np.where(known, values, 0), psf, mode="nearest") / blur(1.0 * known, psf, mode="nearest")
    for _ in range(iterations):
        blurred = mean(ndimage.convolve, estimate)
        estimate *= mean(ndimage.correlate, np.where(blurred > 0, picture / blurred, 0))
    inner = (slice(iterations * max(psf.shape), -iterations * max(psf.shape)),) * picture.ndim
    if known.all():
        assert np.allclose(estimate[inner], restoration.richardson_lucy(picture, psf / psf.sum(), iterations, clip=False)[inner], atol=1e-4)
    return np.where(known, estimate, np.nan)
