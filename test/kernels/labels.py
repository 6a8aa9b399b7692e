"""References for the entries that work on labels, for the band-pass and for drift. Each takes a plane or a volume."""
import numpy as np
from scipy import ndimage
from skimage import filters, measure, segmentation, util

from analysis import labels_in


def measured(labels, column, intensity=None):
    """scikit-image's axes of a flat object in a volume take the root of a number just below 0."""
    value = lambda region: (np.sqrt(20 * np.linalg.eigvalsh(np.cov(region.coords.T, bias=True))[-1])
                            if column == "axis_major_length" and labels.ndim == 3 else region[column])
    regions = measure.regionprops(labels, intensity)
    return np.array([region.label for region in regions], int), np.array([value(region) for region in regions], float)


def kept_by(picture, column, low, high):
    labels = labels_in(picture)
    numbers, values = measured(labels, column)
    kept = (values >= low) & (values <= high)
    assert kept.any() and not kept.all()
    return labels * np.isin(labels, numbers[kept])


def large_regions(mask, least):
    regions = segmentation.clear_border(measure.label(mask))
    return regions * (np.bincount(regions.ravel())[regions] >= least)


def painted(picture, column, intensity):
    labels = labels_in(picture)
    return np.where(labels, util.map_array(labels, *measured(labels, column, intensity)), -1)


def outlines(picture, connectivity):
    labels = labels_in(picture)
    return labels * segmentation.find_boundaries(labels, 1 if connectivity == 4 else labels.ndim, "inner")


def neighbourhoods(picture, distance):
    labels, rows = labels_in(picture), []
    for label, box in enumerate(ndimage.find_objects(labels), 1):
        if box is None:
            continue
        near = labels[tuple(slice(max(side.start - int(distance), 0), side.stop + int(distance)) for side in box)]
        away = ndimage.distance_transform_edt(near != label)
        others = (away <= distance + 1e-9) & (near != label) & (near > 0)
        rows.append([label, len(set(near[others])), away[others].min() if others.any() else np.nan,
                     *[side.start for side in box[::-1]], *[side.stop - side.start for side in box[::-1]]])
    return rows


def band_passed(picture, shortest, longest, order, margin):
    margins = [min(margin, side) * (side > 1) for side in picture.shape]

    def band(values):
        values = np.pad(values.astype(float), np.transpose([margins] * 2), "edge")
        values = filters.butterworth(values, 1 / shortest, False, order)
        if longest:
            values = filters.butterworth(values, 1 / longest, True, order)
        return values[tuple(slice(first, first + side) for first, side in zip(margins, picture.shape))]

    return band(np.nan_to_num(picture)) + picture * band(np.isnan(picture))


def drift_at(time, axes):
    return np.array([0.4, -0.35, 0.6][-axes:]) * time


def drifting(shape, dtype):
    """A view of a larger scene, so that things come and go at its borders. The first axis is time."""
    axes = len(shape) - 1
    room = int(np.abs(drift_at(shape[0], axes)).max()) + 4
    scene = ndimage.gaussian_filter(np.random.default_rng(8).random(np.add(shape[1:], 2 * room)), 1.5)
    return np.array([ndimage.shift(scene, drift_at(time, axes))[(slice(room, -room),) * axes] for time in range(shape[0])], dtype)


def steadied(series):
    if np.abs(drift_at(len(series), series.ndim - 1)).max() > max(series.shape[1:]) / 2:
        return None

    def back(picture, time):
        moved = lambda values, order: ndimage.shift(values.astype(float), -drift_at(time, values.ndim) - 1e-9 * (order == 0), order=order, mode="nearest")
        return np.where(moved(np.isnan(picture), 0), np.nan, moved(np.nan_to_num(picture), 1) / moved(~np.isnan(picture), 1))

    return np.ravel([back(picture, time) for time, picture in enumerate(series)])
