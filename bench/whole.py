"""Makes in.tif for whole.js, and prints how far parts of out.tif lie from SciPy's Gaussian of it."""
import sys

import numpy as np
import tifffile
from scipy import ndimage

SIDE = 512
random = np.random.default_rng(1)


def distance(source, result, truncate):
    return np.abs(ndimage.gaussian_filter(source.astype("f4"), 2, mode="nearest", truncate=truncate) - result)


def series(times):
    frame = random.integers(0, 4096, (SIDE, SIDE), "u2")
    frames = (np.roll(frame, t, 1) for t in range(int(times)))
    tifffile.imwrite("in.tif", frames, shape=(int(times), SIDE, SIDE), dtype="u2", imagej=True, metadata={"axes": "TYX"})


def judge_series():
    source, result = tifffile.memmap("in.tif", mode="r"), tifffile.memmap("out.tif", mode="r")
    assert result.shape == source.shape
    print(f"{max(distance(source[t], result[t], 4).max() for t in (0, len(source) // 2, -1)):.2f}")


def slide(side):
    tile, count = random.integers(0, 256, (SIDE, SIDE), "u1"), -(-int(side) // SIDE)
    tiles = (np.roll(tile, i, 0) for i in range(count * count))
    tifffile.imwrite("in.tif", tiles, shape=(int(side), int(side)), dtype="u1", tile=(SIDE, SIDE), bigtiff=True)


def last_columns(path):
    """The right-hand tiles from top to bottom, which cross every seam between bands."""
    with tifffile.TiffFile(path) as file:
        page = file.pages[0]
        across = -(-page.imagewidth // page.tilewidth)
        tiles = [np.fromfile(path, "u1", SIDE * SIDE, offset=at) for at in page.dataoffsets[across - 1 :: across]]
        return np.reshape(tiles, (-1, SIDE))[: page.imagelength, : page.imagewidth - (across - 1) * SIDE]


def judge_slide():
    # The first columns have neighbours that were not read.
    print(f"{distance(last_columns('in.tif'), last_columns('out.tif'), 3)[:, 6:].max():.2f}")


globals()[sys.argv[1].replace("-", "_")](*sys.argv[2:])
