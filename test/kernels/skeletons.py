"""Masks to thin, and what scikit-image and SciPy say of the results: skeletons.py write|judge"""
import json
import sys

import numpy as np
from scipy import ndimage
from skimage import measure, morphology

random = np.random.default_rng(3)
z, y, x = np.indices((21, 38, 70))
ball = np.sqrt((x - 57) ** 2 + (y - 10) ** 2 + (z - 10) ** 2)
ring = np.hypot(np.hypot(x - 20, y - 19) - 12, z - 10) < 4.5
bar = (x > 38) & (abs(y - 30.5) < 2) & (abs(z - 10.5) < 2)
smooth = ndimage.gaussian_filter(random.normal(size=x.shape), 2)
VOLUMES = {"solids": ring | bar | (ball > 4) & (ball < 8), "foam": smooth > 0.005, "noise": random.random((7, 9, 70)) < 0.6,
           "full": np.ones((2, 2, 2), bool)}
# Thick and thin, so that every neighbourhood comes up on both sides.
PLANES = random.random((4, 90, 97)) < np.reshape([0.4, 0.6, 0.75, 0.9], (4, 1, 1))

CUBE = np.ones((3, 3, 3), bool)
FACES, EDGES = (ndimage.generate_binary_structure(3, reach) for reach in (1, 2))


def topology(mask):
    """Objects, parts of the background, and Euler's number, from which the tunnels follow."""
    padded = np.pad(mask, 1)
    return [ndimage.label(padded, CUBE)[1], ndimage.label(~padded)[1], int(measure.euler_number(padded, 3))]


def is_spare(cube):
    """Its middle is no end of a line, and nothing would part, join or open without it."""
    others = cube.copy()
    others[1, 1, 1] = False
    background = ndimage.label(~cube & EDGES)[0]
    return others.sum() > 1 and ndimage.label(others, CUBE)[1] == 1 and len(set(background[FACES]) - {0}) == 1


def judged(name, mask):
    got = np.load(f"{name}-skeleton.npy") > 0
    cubes = np.lib.stride_tricks.sliding_window_view(np.pad(got, 1), (3, 3, 3))[got]
    return {"topology": topology(got), "expected": topology(mask), "outside": int((got & ~mask).sum()),
            "spare": int(sum(map(is_spare, cubes))), "voxels": int(got.sum()), "peer": int((morphology.skeletonize(mask) > 0).sum()),
            "bar": np.unique(np.nonzero(got & bar)[2]).size if name == "solids" else None}


if sys.argv[1] == "write":
    for name, mask in {**VOLUMES, "planes": PLANES}.items():
        np.save(f"{name}.npy", mask.astype("u1"))
    print(json.dumps(list(VOLUMES)))
else:
    differing = {method: int(((np.load(f"{method}.npy") > 0) != np.stack([peer(plane) for plane in PLANES])).sum())
                 for method, peer in {"ZHANG_SUEN": morphology.skeletonize, "GUO_HALL": morphology.thin}.items()}
    print(json.dumps({"differing": differing, "volumes": {name: judged(name, mask) for name, mask in VOLUMES.items()}}))
