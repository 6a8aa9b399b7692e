"""Writes each case's pictures into the working folder, with what NumPy or OpenCV's CPU code makes of them.

Prints the cases as JSON. A case states only what the kernel's own host code has to choose.
"""
import json
import sys

import cv2
import numpy as np

cv2.ocl.setUseOpenCL(False)
random = np.random.default_rng(5)
H, W = 38, 54
grey, rgb, rgb2, rgba = (random.integers(0, 256, (H, W, *c), dtype=np.uint8) for c in [(), (3,), (3,), (4,)])
deep = random.integers(0, 65536, (H, W, 3), dtype=np.uint16)
plane, plane2, colour, colour2 = (random.random((H, W, *c), dtype=np.float32) for c in [(), (), (4,), (4,)])
unit = np.dstack([rgb, np.full((H, W), 255)]) / 255
EDGE = {"borderType": cv2.BORDER_REPLICATE}
cases = []


def save(array):
    save.count = getattr(save, "count", 0) + 1
    np.save(f"{save.count}.npy", array)
    return f"{save.count}.npy"


def case(project, kernel, picture, expected, tolerance=1e-5, holds="", D="", launch={}, **args):
    """`holds` is text that tells the kernel's file from others with that name in them."""
    args = {name: f'file("{save(v)}")' if isinstance(v, np.ndarray) else v for name, v in args.items()}
    options = {"kernel": kernel, "args": args, "buildOptions": " ".join(f"-D {d}" for d in D.split()), **launch}
    expect = {"picture": save(np.asarray(expected, np.float64)), "tolerance": tolerance}
    cases.append({"project": project, "holds": holds, "input": save(picture), "options": {**options, "expect": expect}})


def colours(pixels, change):
    return np.dstack([change(pixels[..., :3]), pixels[..., 3]])


def darktable(*values, **args):
    case("darktable", *values, **args)


darktable("exposure", rgb, colours(unit, lambda c: (c - 0.1) * 2), black=0.1, scale=2)
darktable("flip", colour, colour[::-1, ::-1], orientation=3)
darktable("invert_4f", colour, colours(colour, lambda c: 1 - c), color=[1, 1, 1])
darktable("whitebalance_4f", rgb, unit * [2, 1, 1.5, 1], coeffs=[2, 1, 1.5])
darktable("highlights_4f_clip", colour, colours(colour, lambda c: np.minimum(c, 0.7)), clip=0.7)
darktable("colorcontrast", colour, colours(colour, lambda c: c * [1, 2, 3] + 1), scale=[1, 2, 3, 1], offset=1, unbound=1)
darktable("bloom_threshold", plane, np.where(plane * 2 > 1, plane * 2, 0), scale=2, threshold=1)
darktable("guided_filter_split_rgb_image", colour, colour[..., 0] * 3, guide_weight=3)
mask = random.random((5, 5), dtype=np.float32) / 10
blurred = colours(colour, lambda c: cv2.filter2D(c, -1, mask, **EDGE))
darktable("convolve", colour, blurred, kern=mask, radius=2)
spline = np.array([[1, 4, 6, 4, 1]]) / 16
darktable("blur_2D_Bspline_horizontal", colour, cv2.filter2D(colour, -1, spline, **EDGE), mult=1)
darktable("hazeremoval_box_min_x", plane, cv2.erode(plane, np.ones((1, 7))), w=3)
darktable("sharpen_mix", plane, plane + 2 * (plane - plane2), in_b=plane2, sharpen=2, thrs=0)
darktable("dwt_add_img_to_layer", colour, colour + colour2, layer=colour2)
darktable("highpass_hblur", plane, cv2.filter2D(plane, -1, cv2.getGaussianKernel(7, 1.5).T, **EDGE),
          m="gaussian(1.5, rad)", rad=3, buffer="local(local_width + 2 * rad)", launch={"local": "16, 1"})
darktable("gaussian_transpose_1c", plane, plane.T, out="output(height, width)", blocksize=8,
          buffer="local(8 * 9)", launch={"local": "8, 8"})


def opencv(kernel, picture, expected, tolerance=0, **args):
    case("opencv", kernel, picture, expected, tolerance, **args)


for picture in (grey, rgb, plane * 255):
    opencv("threshold", picture, cv2.threshold(picture, 99, 200, cv2.THRESH_BINARY)[1], D="THRESH_BINARY", thresh=99, max_val=200)
for picture in (rgb, deep):
    opencv("RGB2Gray", picture, cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))
opencv("Gray2RGB", grey, cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB))
opencv("RGB2YCrCb", rgb, cv2.cvtColor(rgb, cv2.COLOR_RGB2YCrCb))
opencv("RGB2YUV", deep, cv2.cvtColor(deep, cv2.COLOR_RGB2YUV))
opencv("RGBA2mRGBA", rgba, cv2.cvtColor(rgba, cv2.COLOR_RGBA2mRGBA))
for picture in (grey, rgb, deep):
    opencv("medianFilter3", picture, cv2.medianBlur(picture, 3), launch={"local": "16, 16"})
opencv("medianFilter5", rgba, cv2.medianBlur(rgba, 5), launch={"local": "16, 16"})
opencv("blendLinear", rgb, cv2.blendLinear(rgb, rgb2, plane, plane2), 1, src2ptr=rgb2, weight1=plane, weight2=plane2)
opencv("accumulate", rgb, rgb.astype(float) ** 2, D="ACCUMULATE_SQUARE", dstptr="output(f32)")
opencv("resizeNN", rgb, cv2.resize(rgb, (2 * W, 4 * H), interpolation=cv2.INTER_NEAREST), D="INTER_NEAREST",
       dstptr="output(2 * width, 4 * height)", ifx=0.5, ify=0.25)
opencv("pyrUp", rgb, cv2.pyrUp(rgb), 1, D="LOCAL_SIZE=16", dst="output(2 * width, 2 * height)", launch={"local": "16, 16"})
opencv("pyrDown", rgb, cv2.pyrDown(rgb), 1, D="LOCAL_SIZE=256 BORDER_REFLECT_101", dst="output(width / 2, height / 2)",
       launch={"global": "width, (height / 2 + 1) / 2", "local": "256, 1", "round": "opencv"})
places = np.floor(colour[..., :2] * [W + 9, H + 9]).astype(np.float32)
opencv("remap_32FC2", rgb, cv2.remap(rgb, places, None, cv2.INTER_NEAREST, borderValue=(9, 8, 7)),
       D="INTER_NEAREST BORDER_CONSTANT", mapptr=places, nVal=[9, 8, 7, 0])
turn = np.array([[0.0, 1, 3], [-1, 0, 30]])
opencv("warpAffine", rgb, cv2.warpAffine(rgb, turn, (W, H), flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP),
       D="INTER_NEAREST", M=turn.ravel().tolist(), scalar_=0)
opencv("preCornerDetect", plane, 2 * (2 * plane**2 * plane2 - 2 * plane**3), 1e-5,
       Dyptr="same(Dxptr)", D2xptr=plane2, D2yptr=plane2, Dxyptr="input", factor=2)

gradient = np.hypot(*(cv2.Sobel(grey / 255, -1, *order, **EDGE) for order in [(1, 0), (0, 1)]))
case("ffmpeg", "sobel_global", grey, gradient * 0.5, div=0.5, bias=0)
case("ffmpeg", "erosion_global", grey, cv2.erode(grey, np.ones((3, 3))) / 255, threshold=1, coord=[1] * 9)
counts = cv2.blur(np.ones((H, W, 4)), (5, 1), borderType=cv2.BORDER_CONSTANT)
case("ffmpeg", "avgblur_horiz", rgb, cv2.blur(unit, (5, 1), borderType=cv2.BORDER_CONSTANT) / counts, rad=2)
case("ffmpeg", "fade", colour, 0.25 * colour + 0.75 * colour2, src2=colour2, progress=0.25)

case("ufo", "binarize", grey, grey >= 100, threshold=100)
case("ufo", "flip_horizontal", grey, grey[:, ::-1])
case("ufo", "flat_correct", plane, (plane - plane2) / (3 - plane2), dark=plane2, flat=np.full_like(plane, 3),
     sinogram_input=0, absorptivity=0, fix_abnormal=0, dark_scale=1, flat_scale=1)
case("ufo", "binning_2d", grey, grey.reshape(H // 2, 2, W // 2, 2).sum((1, 3)), size=2,
     output="output(width / 2, height / 2)", launch={"global": "width / 2, height / 2"})

steps = np.dstack([np.diff(plane, axis=0, append=plane[-1:]), np.diff(plane, axis=1, append=plane[:, -1:])])
case("silx", "kern_gradient2D", plane, steps)
case("silx", "addition", plane, plane + plane2, b=plane2)
case("silx", "u8_to_float", rgb, rgb, holds="NB_COLOR * (", D="NB_COLOR=3", array_input="input(rgb)")

json.dump(cases, sys.stdout)
