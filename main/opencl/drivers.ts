/** Loads the drivers, which takes as long as loading the host does. */
import { fail } from '../../common/findings/failure.js';
import { addon, type Handle } from './addon.js';
import { withLargeStacks } from './cpu-stack.js';
import { withOwnPoclCache } from './pocl-cache.js';

const LOADERS: Partial<Record<NodeJS.Platform, string[]>> = {
  win32: ['OpenCL.dll'],
  darwin: ['/System/Library/Frameworks/OpenCL.framework/OpenCL'],
};

const INSTALL_ADVICE: Partial<Record<NodeJS.Platform, string>> = {
  win32: "Install your GPU's current driver from NVIDIA, AMD or Intel, or Intel's CPU Runtime for OpenCL.",
  darwin: 'OpenCL is part of macOS, but a virtual machine may have no device: run on the Mac itself.',
};

export const installAdvice =
  INSTALL_ADVICE[process.platform] ??
  "Install the OpenCL loader and your GPU's driver, or PoCL to run on the CPU. On Debian and Ubuntu: " +
    "sudo apt install ocl-icd-libopencl1 pocl-opencl-icd. Mesa's Rusticl offers a GPU only where RUSTICL_ENABLE names its driver, " +
    'as in RUSTICL_ENABLE=radeonsi or iris.';

function openLoader(): void {
  const chosen = process.env.KERNELSCOPE_OPENCL_LIBRARY;
  const libraries = chosen ? [chosen] : (LOADERS[process.platform] ?? ['libOpenCL.so.1', 'libOpenCL.so']);
  const problems = addon().openLoader(...libraries);
  if (problems) fail('opencl-missing', { message: `OpenCL could not be loaded (${problems}).`, fix: installAdvice });
}

/** A loader with several drivers asks each for its devices as soon as it lists them, so these settings go around that too. */
export function withDrivers<T>(ask: (platforms: Promise<Handle[]>) => Promise<T>): Promise<T> {
  // Khronos's loader cuts this list at its first colon, in place, which would hide the other drivers from child processes.
  const drivers = process.env.OCL_ICD_FILENAMES;
  const asking = async () => {
    openLoader();
    return ask(
      addon()
        .listPlatforms()
        .finally(() => drivers && (process.env.OCL_ICD_FILENAMES = drivers)),
    );
  };
  return withOwnPoclCache(() => withLargeStacks(asking));
}
