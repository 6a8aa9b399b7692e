export const PYTHON = process.env.PYTHON ?? '/usr/bin/python3';

/** Left alone, OpenCV takes libOpenCL.so, which may be another loader with other drivers. */
export const openCvSettings = (isGpu) => ({
  OPENCV_OPENCL_RUNTIME: 'libOpenCL.so.1',
  ...(!isGpu && { OPENCV_OPENCL_DEVICE: ':CPU:' }),
});

export const geometricMean = (ratios) => ratios.reduce((a, b) => a * b) ** (1 / ratios.length);
