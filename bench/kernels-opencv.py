"""OpenCV's side of kernels.js: kernels-opencv.py FOLDER SIDE

Saves the input pictures, then answers each operation's name on standard input with its times, and saves its result.
"""
import json
import sys

import cv2
import numpy as np
from support.batches import in_batches

folder, side = sys.argv[1], int(sys.argv[2])
random = np.random.default_rng(8)
# Blurred noise has edges to follow and an uneven histogram, as photographs do.
grey = cv2.GaussianBlur(random.integers(256, size=(side, side), dtype=np.uint8), None, 3)
grey = cv2.normalize(grey, None, 0, 255, cv2.NORM_MINMAX)
rgba = random.integers(256, size=(side, side, 4), dtype=np.uint8)
np.save(f"{folder}/grey.npy", grey)
np.save(f"{folder}/rgba.npy", rgba)

MASK = np.float32([[0.03, 0.17, 0.08], [0.21, 0.11, 0.05], [0.13, 0.02, 0.2]])
TURN = cv2.getRotationMatrix2D(((side - 1) / 2,) * 2, 17, 1)

# Each has the function, its arguments after the picture, and its name for the border. It is timed with its default one.
CALLS = {
    "copy": (cv2.copyTo, [None], None),
    "threshold": (lambda *given, dst: cv2.threshold(*given, dst=dst)[1], [127, 255, cv2.THRESH_BINARY], None),
    "RGBA to grey": (cv2.cvtColor, [cv2.COLOR_RGBA2GRAY], None),
    "convolution 3×3": (cv2.filter2D, [-1, MASK], "borderType"),
    "Gaussian 5×5": (cv2.GaussianBlur, [(5, 5), 0], "borderType"),
    "Gaussian, sigma 4": (cv2.GaussianBlur, [(25, 25), 4], "borderType"),
    "Sobel": (cv2.Sobel, [cv2.CV_16S, 1, 0], "borderType"),
    "median 3×3": (cv2.medianBlur, [3], None),
    "median 5×5": (cv2.medianBlur, [5], None),
    "erode 5×5": (cv2.erode, [np.ones((5, 5), np.uint8)], None),
    "bilateral": (cv2.bilateralFilter, [9, 40, 3], "borderType"),
    "resize": (cv2.resize, [(side // 2, side // 2)], None),
    "affine warp": (cv2.warpAffine, [TURN, (side, side)], "borderMode"),
    "equalise": (cv2.equalizeHist, [], None),
    "Canny": (lambda *given, dst: cv2.Canny(*given, edges=dst), [40, 100], None),
}


def milliseconds(function, arguments):
    dst = function(*arguments, dst=None)
    return in_batches(lambda: function(*arguments, dst=dst), cv2.ocl.finish)


device = cv2.ocl.Device.getDefault().name() if cv2.ocl.useOpenCL() else None
print(json.dumps({"version": cv2.__version__, "device": device, "threads": cv2.getNumThreads()}), flush=True)
for line in sys.stdin:
    name = json.loads(line)
    function, arguments, border = CALLS[name]
    picture = rgba if name == "RGBA to grey" else grey
    replicated = {border: cv2.BORDER_REPLICATE} if border else {}
    np.save(f"{folder}/{name}.npy", function(picture, *arguments, dst=None, **replicated))
    opencl = milliseconds(function, [cv2.UMat(picture), *arguments])
    print(json.dumps({"opencl": opencl, "native": milliseconds(function, [picture, *arguments])}), flush=True)
