export const driverCodes = {
  'addon-missing': {
    meaning: "Kernelscope's native addon is not built, or was built for another system.",
    fix: 'Run npm rebuild kernelscope where it is installed, or npm run setup in a clone.',
  },
  'opencl-missing': { meaning: 'The system has no OpenCL loader.', fix: 'Install an OpenCL driver.' },
  'no-device': { meaning: 'No OpenCL driver offers a device.', fix: "Install the GPU's driver, or one for the CPU." },
  'device-not-found': {
    meaning: 'No device matches the one asked for.',
    fix: 'Choose one by its number or by part of its name.',
  },
  'device-unavailable': {
    meaning: 'The device is switched off, busy with another program, or has no compiler.',
    fix: 'Free it, or choose another device.',
  },
  'device-fault': {
    meaning: 'The device stopped in the middle of its work, mostly because a kernel left its memory.',
    fix: "Check the kernel's indices against the sizes of its buffers.",
  },
  'device-out-of-memory': {
    meaning: 'A buffer or image is larger than the device or the computer can hold.',
    fix: 'Use a smaller picture or a narrower type, or work on it in parts.',
  },
  'driver-build-failed': {
    meaning: "The device's compiler refused the source or the build options.",
    fix: "Correct what the compiler's log names.",
  },
  'driver-kernel-missing': {
    meaning: 'The built program has no kernel of that name.',
    fix: 'Use one of the names listed.',
  },
  'driver-refused-argument': {
    meaning: "An argument is missing, or does not suit its parameter's type.",
    fix: 'Pass what the parameter takes.',
  },
  'driver-refused-launch': {
    meaning: 'The global size, local size or offset does not suit the kernel or the device.',
    fix: 'Change it as the message says, or leave the local size to the driver.',
  },
  'driver-refused-image': {
    meaning: 'The device has no images of that format or size.',
    fix: 'Use a format that it lists, such as RGBA, or a buffer.',
  },
  'driver-refused-transfer': {
    meaning: 'A read, write, fill or copy does not fit the memory on one of its sides.',
    fix: 'Keep it within the sizes that the message gives.',
  },
  'driver-error': {
    meaning: 'The driver refused a call for a reason that a kernel should not be able to cause.',
    fix: 'Try another device or a newer driver.',
  },
  'object-misused': {
    meaning:
      'A library object was used after its disposal, with another context, or with a setting that does not exist.',
    fix: 'Correct the call as the message says.',
  },
};
