"""References for the entries that choose levels, even out a picture, or bring out spots and ridges."""
import itertools

import numpy as np
import skimage
from scipy import ndimage
from skimage import exposure, feature, filters, restoration
from skimage.exposure._adapthist import clip_histogram


def known(picture):
    return picture[np.isfinite(picture)]


def skewed(shape, dtype):
    """Few bright things on much background, in the 12 bits of a camera where the type has them."""
    random = np.random.default_rng(8)
    values = ndimage.gaussian_filter(random.random(shape) ** 30, 1.5) * 3 + random.normal(0.1, 0.015, shape)
    return (values.clip(0, 1) * {"u1": 255, "u2": 4095, "f4": 1}[np.dtype(dtype).str[1:]]).astype(dtype)


def above(method):
    def mask(picture):
        values = known(picture)
        return 255 * (picture > method(values)) if np.unique(values).size > 1 else np.zeros(picture.shape)
    return mask


def classes_of(picture, classes):
    """By trying every split. scikit-image sums in floats and counts its first bin as 1, so it only comes close."""
    counts, middles = exposure.histogram(known(picture))
    counts, middles = counts[counts > 0], middles[counts > 0]
    if len(counts) <= classes:
        return np.searchsorted(np.unique(known(picture)), np.nan_to_num(picture, nan=-1))
    pixels, sums = (np.r_[0, np.cumsum(each, dtype=float)] for each in (counts, counts * middles.astype(float)))
    cuts = np.array(list(itertools.combinations(range(1, len(counts)), classes - 1)))
    ends = np.pad(cuts, [(0, 0), (1, 1)], constant_values=[(0, 0), (0, len(counts))])
    levels = middles[cuts[(np.diff(sums[ends]) ** 2 / np.diff(pixels[ends])).sum(1).argmax()] - 1]
    assert np.allclose(levels, filters.threshold_multiotsu(known(picture), classes), atol=0.02 * np.ptp(middles)) or picture.size < 2000
    return (picture[..., None] > levels).sum(-1)


def hysteresis(picture, low, high):
    return 255 * filters.apply_hysteresis_threshold(picture, low, high)


def peak(picture):
    """The greatest size that two neighbours in a row both reach."""
    sizes = np.abs(picture.astype(float))
    return known(np.minimum(sizes[..., 1:], sizes[..., :-1]) if picture.shape[-1] > 1 else sizes).max(initial=0)


def without_background(picture, radii, height):
    if len(set(radii)) == 1 and height == radii[0]:
        ball = restoration.ball_kernel(height, picture.ndim)
    else:
        ball = restoration.ellipsoid_kernel([2 * radius + 1 for radius in radii], height)
    return picture - restoration.rolling_ball(np.where(np.isnan(picture), np.inf, picture).astype(picture.dtype), kernel=ball)


def clahe(picture, size=None, limit=0.01):
    """From 0 to 1. scikit-image's, or with NaN the same steps on the other pixels."""
    if np.unique(known(picture)).size < 3:
        return None
    levels = np.rint((picture - np.nanmin(picture).astype(float)) / np.ptp(known(picture).astype(float)) * 16383)
    size = np.minimum(size, picture.shape) if size else np.maximum(np.floor_divide(picture.shape, 8), 1)
    if np.isfinite(picture).all():
        return exposure.equalize_adapthist.__wrapped__(levels.astype("u2"), size, limit)
    padded = np.pad(levels // 65, [(0, -side % step) for side, step in zip(picture.shape, size)], "reflect")
    curves = np.zeros((*(padded.shape // size), 256))
    for tile in np.ndindex(curves.shape[:-1]):
        bins = known(padded[tuple(slice(at * step, (at + 1) * step) for at, step in zip(tile, size))]).astype(int)
        counts = clip_histogram(np.bincount(bins, minlength=256), max(int(limit * bins.size), 1)) if bins.size else np.ones(256)
        curves[tile] = np.minimum(np.cumsum(counts) * (16383 / (bins.size or 256)), 16383).astype(int)
    places = [(at + step // 2) / step - 1 for at, step in zip(np.indices(picture.shape), size)]
    blended = ndimage.map_coordinates(curves, [*places, np.nan_to_num(levels) // 65], order=1, mode="nearest") + 0 * picture
    return (blended - np.nanmin(blended)) / np.ptp(known(blended))


def blurred(picture, sigma):
    mean = lambda values: ndimage.gaussian_filter(values.astype(float), sigma, mode="nearest")
    return mean(np.nan_to_num(picture)) / mean(~np.isnan(picture)) + 0 * picture


def difference_of_gaussians(picture, low, high):
    if np.isnan(picture).any():
        return blurred(picture, low) - blurred(picture, high)
    return filters.difference_of_gaussians(picture.astype(float), low, high)


def laplacian(picture, sigma):
    of = lambda values: ndimage.gaussian_laplace(values.astype(float), sigma, mode="nearest")
    return of(np.nan_to_num(picture)) + picture * of(np.isnan(picture))


def slope(values, axis):
    """np.gradient, which also turns one-sided beside NaN."""
    steps = np.diff(values, axis=axis, prepend=np.nan, append=np.nan)
    return np.nan_to_num(np.nanmean([np.delete(steps, 0, axis), np.delete(steps, -1, axis)], 0)) + 0 * values


# From 0.20 on, scikit-image's ridges take derivatives of the Gaussian in place of differences.
BY_DIFFERENCES = skimage.__version__.startswith("0.19")


def eigenvalues(picture, sigma):
    """Rising, and positive across a bright ridge."""
    if np.isnan(picture).any() or min(picture.shape) < 2:
        smooth, axes = blurred(picture, sigma), range(picture.ndim - 1, -1, -1)
        terms = [slope(slope(smooth, first), second) for first, second in itertools.combinations_with_replacement(axes, 2)]
    else:
        terms = feature.hessian_matrix(picture.astype(float), sigma, mode="nearest")
    return -sigma ** 2 * feature.hessian_matrix_eigvals([np.nan_to_num(term) for term in terms])


def sato(picture, sigmas):
    """scikit-image's, but that in a volume it also scores saddles, which its later releases leave out."""
    if BY_DIFFERENCES and picture.ndim == 2 and min(picture.shape) > 1 and not np.isnan(picture).any():
        return filters.sato(picture.astype(float), sigmas, black_ridges=False, mode="nearest")
    scores = [eigenvalues(picture, sigma)[1:].clip(0).prod(0) ** (1 / (picture.ndim - 1)) for sigma in sigmas]
    return np.max(scores, 0) + 0 * picture


def frangi(picture, sigmas, gamma=None, dark=False):
    if min(picture.shape) < 5 or not BY_DIFFERENCES:
        return None
    gamma = gamma or np.linalg.norm(eigenvalues(picture, sigmas[0]), axis=0).max() / 2
    return filters.frangi(picture.astype(float), sigmas, gamma=gamma, black_ridges=dark, mode="nearest")
