export const launchCodes = {
  'launch-dimensions': {
    meaning: 'The launch has fewer dimensions than the kernel uses, or its sizes disagree in their dimensions.',
    fix: 'Give one size for each dimension that the kernel asks about.',
  },
  'launch-too-large': {
    meaning: 'The launch has more work-items than a driver can count.',
    fix: 'Use a smaller global size: it counts work-items, usually one for each pixel.',
  },
  'launch-past-picture': {
    meaning: 'There are work-items past the edge of the picture, and the kernel does not stop them.',
    fix: 'Return early where the global id is past the size, or launch exactly.',
  },
  'launch-leaves-output': {
    meaning: 'The launch is too small to reach part of an output.',
    fix: "Make the global size the output's size.",
  },
  'launch-rounded': {
    meaning: 'An inferred global size was rounded up to whole work-groups.',
    fix: 'Round up in your own host code too, and keep the guard that stops the extra work-items.',
  },
  'stray-offset': {
    meaning: 'A global offset shifts a launch that already has the full size off the picture.',
    fix: "Remove the offset. In the C++ API the argument before the global size is the offset, not the number of dimensions as in C's.",
  },
  'local-size-does-not-divide': {
    meaning: 'The global size is no multiple of the local size.',
    fix: 'Round the global size up and stop the extra work-items, or choose a local size that divides it.',
  },
  'local-size-too-large': {
    meaning: 'A work-group is larger than the device, or this kernel on it, allows.',
    fix: 'Use a smaller local size.',
  },
  'local-size-contradicts-kernel': {
    meaning: "The local size is not the kernel's reqd_work_group_size.",
    fix: 'Leave the local size empty to use the required one, or change reqd_work_group_size.',
  },
  'local-size-needed': {
    meaning: 'A binding or the kernel depends on a local size that is left to the driver.',
    fix: 'State the local size.',
  },
  'local-memory-empty': {
    meaning: 'A local argument has no bytes.',
    fix: 'Give the number of elements that one work-group needs, such as local(local_width * local_height).',
  },
  'local-memory-too-large': {
    meaning: 'A work-group needs more local memory than the device has.',
    fix: 'Use smaller tiles.',
  },
  'private-memory-too-large': {
    meaning: "A work-group's private arrays do not fit the stack of a CPU driver's thread.",
    fix: 'Use a smaller local size, or a global buffer.',
  },
  'constant-memory-too-large': {
    meaning: 'A constant argument is larger, or there are more of them, than the device allows.',
    fix: 'Declare it `global const` instead.',
  },
  'memory-too-large': {
    meaning: "A buffer or image is past the device's limit.",
    fix: 'Run on a region, use a narrower type, or choose another device.',
  },
  'buffer-type-mismatch': {
    meaning: 'A stated sample type is not the one that the kernel reads the buffer as.',
    fix: 'Leave the sample word out, or change the parameter.',
  },
  'image-format-unsupported': {
    meaning: 'The device has no image of that format.',
    fix: 'Choose another format, or use a buffer.',
  },
  'image-channel-missing': {
    meaning: 'The kernel uses green, blue or alpha of an image that has one channel.',
    fix: 'Use the first component alone, or bind the picture as rgba.',
  },
  'image-format-contradicts-call': {
    meaning: 'read_imagef or write_imagef is used on an integer image, or the reverse.',
    fix: "Use the call that fits the image's type, or change the type.",
  },
  'memory-shared': {
    meaning: 'An input and an output are the same memory.',
    fix: 'Give the output its own memory unless each work-item reads only the element that it writes.',
  },
};
