/** OpenCL's status codes in words. */
import type { FindingCode } from '../../common/findings/catalogue.js';
import type { LaunchField } from '../../common/findings/finding.js';

export interface Explanation {
  code: FindingCode;
  cause: string;
  fix: string;
  launch?: LaunchField;
}

const LAUNCH = 'clEnqueueNDRangeKernel';

const ACTIONS: Record<string, string> = {
  clGetPlatformIDs: 'list its platforms',
  clGetDeviceIDs: 'list its devices',
  clCreateContext: 'open the device',
  clCreateCommandQueue: 'create a queue',
  clCreateProgramWithSource: 'take the source',
  clBuildProgram: 'build the program',
  clCreateKernel: 'load the kernel',
  clGetKernelArgInfo: "describe the kernel's parameters",
  clSetKernelArg: 'set an argument',
  [LAUNCH]: 'launch the kernel',
  clCreateBuffer: 'create a buffer',
  clCreateSubBuffer: 'take a part of a buffer',
  clEnqueueWriteBuffer: 'write a buffer',
  clEnqueueReadBuffer: 'read a buffer',
  clEnqueueFillBuffer: 'fill a buffer',
  clEnqueueCopyBuffer: 'copy a buffer',
  clEnqueueMapBuffer: 'pin an array',
  clEnqueueUnmapMemObject: 'unpin an array',
  clCreateImage: 'create an image',
  clEnqueueWriteImage: 'write an image',
  clEnqueueReadImage: 'read an image',
  clEnqueueFillImage: 'fill an image',
  clEnqueueCopyImage: 'copy an image',
  clEnqueueCopyImageToBuffer: 'copy an image to a buffer',
  clEnqueueCopyBufferToImage: 'copy a buffer to an image',
  clCreateSampler: 'create a sampler',
  clFinish: 'finish its work',
};

export const actionOf = (routine: string): string => ACTIONS[routine] ?? 'answer a question about the device';

const explainer =
  (code: FindingCode, usualFix: string) =>
  (cause: string, fix = usualFix): Explanation => ({ code, cause, fix });

const unavailable = explainer('device-unavailable', 'Close the programs that hold it, or choose another device.');
const memory = explainer('device-out-of-memory', 'Use a smaller picture or a narrower type, or free some memory.');
const build = explainer('driver-build-failed', "Correct what the compiler's log names.");
const argument = explainer('driver-refused-argument', "Pass what the parameter's type takes.");
const image = explainer('driver-refused-image', 'Use a format that the device lists, such as RGBA, or a buffer.');
const transfer = explainer('driver-refused-transfer', 'Check the offsets and sizes.');
const unexpected = explainer('driver-error', 'Try another device or a newer driver, and report it if it repeats.');
const launch = (field: LaunchField, cause: string, fix: string): Explanation => ({
  code: 'driver-refused-launch',
  cause,
  fix,
  launch: field,
});

const FAULT: Explanation = {
  code: 'device-fault',
  cause:
    'the device stopped. Mostly a kernel has read or written outside its memory, or run until the system reset the GPU',
  fix: "Check the kernel's indices against the sizes of its buffers, and guard them if the global size is rounded up.",
};

const SMALLER_GROUP = 'Use a smaller local size, or leave it to the driver.';

const BY_STATUS: Record<number, Explanation> = {
  [-1]: unavailable('the platform has no such device'),
  [-2]: unavailable('the device is not available'),
  [-3]: unavailable('the device has no compiler', 'Choose another device.'),
  [-4]: memory("the device's memory is full"),
  [-5]: memory('the device has run out of resources'),
  [-6]: memory("the computer's memory is full"),
  [-7]: unexpected('it kept no times for the command'),
  [-8]: transfer('source and target overlap'),
  [-9]: image('the two images differ in format', 'Give both the same format.'),
  [-10]: image('the device does not support that image format'),
  [-11]: build('the source has errors'),
  [-12]: memory("the memory could not be mapped into the computer's"),
  [-13]: transfer(
    'its start is not aligned as the device asks',
    'Start at a multiple of 4096 bytes, or choose another device.',
  ),
  [-15]: build('the source does not compile'),
  [-17]: build('the program does not link'),
  [-19]: unexpected('it kept no description of the parameters'),
  [-30]: unexpected('a value is out of range'),
  [-33]: unavailable('the device is gone', 'Restart, or choose another device.'),
  [-38]: argument('it is not the buffer or image that the parameter takes'),
  [-39]: image('that channel order and type make no image format'),
  [-40]: image('the device takes no image of that size', 'Use a smaller picture, or a buffer.'),
  [-41]: argument('it is not a sampler'),
  [-43]: build('it does not know one of the build options', 'Remove or correct that option.'),
  [-45]: build('the program is not built for this device'),
  [-46]: { code: 'driver-kernel-missing', cause: 'the program has no kernel of that name', fix: 'Check the name.' },
  [-49]: argument('the kernel has fewer parameters'),
  [-50]: argument("the value does not suit the parameter's type or access qualifier"),
  [-51]: argument("its size in bytes is not the parameter's, or it is local memory of no size"),
  [-52]: argument('not every argument is set', 'Give each parameter a value.'),
  [-53]: launch('global', 'the device does not take that many dimensions', 'Use 1, 2 or 3.'),
  [-54]: launch(
    'local',
    'the local size does not divide the global size, is more than the kernel can have, or is not its reqd_work_group_size',
    'Round the global size up to a multiple of the local size, or change the local size.',
  ),
  [-55]: launch('local', "the local size is past the device's limit in one dimension", SMALLER_GROUP),
  [-56]: launch('offset', 'the offset plus the global size is more than the device can count', 'Lower the offset.'),
  [-59]: unexpected('the device does not support the operation, or has no images'),
  [-61]: memory('the size is 0, or more than the device allows in one piece'),
  [-63]: launch('global', 'the global size is 0, or more than the device can count', 'Change the global size.'),
  [-65]: image('the size is not valid for an image', 'Give it a width and a height of at least 1.'),
};

/** What else NVIDIA's driver answers once a kernel has faulted: a failed event, a dead queue, and its own code. */
const FAULT_STATUSES = [-14, -36, -9999];

export function explain(routine: string, status: number): Explanation {
  if (routine === LAUNCH && status === -5) {
    return launch('local', 'a work-group needs more registers or local memory than the device has', SMALLER_GROUP);
  }
  const outOfMemory = status === -4 || status === -6;
  const waits = routine === 'clFinish' || (routine.startsWith('clEnqueueRead') && status === -5);
  if ((waits && !outOfMemory) || FAULT_STATUSES.includes(status)) return FAULT;
  if (status === -30 && routine.startsWith('clEnqueue') && routine !== LAUNCH) {
    return transfer('the region is not inside the memory');
  }
  const known = BY_STATUS[status];
  if (known) return known;
  return unexpected(
    status < -30 && status > -73 ? 'it takes one of its own objects for invalid' : 'it gives no reason',
  );
}
