export const kernelCodes = {
  'loop-never-ends': {
    meaning: 'A loop’s condition can never fail, or the loop ran past the limit of Check.',
    fix: 'Use an int counter, and step the variable that the condition tests.',
  },
  'comparison-always-same': {
    meaning: 'A comparison is decided by its type, as when an unsigned value is tested for being negative.',
    fix: 'Keep the value in an int.',
  },
  'printf-format': {
    meaning: 'A printf conversion does not fit its argument.',
    fix: 'Use %d for int, %lu for size_t, %f for float and %v4hlf for float4.',
  },
  'parameter-not-portable': {
    meaning: 'A kernel’s parameter is a size_t or its kin, which many compilers refuse. It is built with 64 bits.',
    fix: 'Declare it ulong or long, and pass 8 bytes.',
  },
  'comma-expression': {
    meaning: 'Values in brackets lack a vector type in front, so only the last one counts.',
    fix: 'Write (int2)(x, y).',
  },
  'integer-division': {
    meaning: 'A division of integers drops the fraction where a float is wanted.',
    fix: 'Make one side a float.',
  },
  'fraction-lost': {
    meaning: 'A constant does not fit the integer type that it goes into.',
    fix: 'Use a type that holds it.',
  },
  'misleading-expression': {
    meaning:
      'An expression computes something other than it seems to: a < x < b, ^ as a power, clamp out of order, abs of an unsigned difference, a vector comparison’s -1 taken for 1.',
    fix: 'Follow the advice at the line.',
  },
  'coordinates-mixed-up': {
    meaning: 'An index confuses x with y, or the width with the height.',
    fix: 'Index as y * width + x, with x from dimension 0 and y from dimension 1.',
  },
  'barrier-not-reached-by-all': {
    meaning: 'A barrier stands under a condition, or after a return, that differs within a work-group.',
    fix: 'Move the barrier out of the condition, and return only after the last barrier.',
  },
  'copy-not-awaited': {
    meaning: 'The memory of an asynchronous copy is used, or the kernel ends, before the copy is waited for.',
    fix: 'Keep its event, and call wait_group_events first.',
  },
  'reduction-drops-values': {
    meaning: 'A reduction in local memory halves a count that is no power of two, and leaves values out.',
    fix: 'Start the stride at a power of two that covers the group, and add only where id + stride < count. Or use a local size that is a power of two.',
  },
  'update-not-atomic': {
    meaning: 'Many work-items update one element of a buffer without an atomic function.',
    fix: 'Use atomic_add or its kin, or a reduction.',
  },
  'read-before-written': {
    meaning: 'A variable or local memory is used before it has a value.',
    fix: 'Set it first; for local memory, follow that with a barrier.',
  },
  'sampler-contradicts-call': {
    meaning: 'A sampler’s filter, addressing or coordinates are undefined for the read that uses it.',
    fix: 'Change the sampler, or the call’s coordinates.',
  },
  'buffer-read-out-of-bounds': {
    meaning: 'A read lies outside its buffer or array.',
    fix: 'Clamp the coordinates of neighbours, and guard against work-items beyond the picture.',
  },
  'buffer-write-out-of-bounds': {
    meaning: 'A write lies outside its buffer or array.',
    fix: 'Guard against work-items beyond the picture, or make the buffer larger.',
  },
  'array-index-out-of-bounds': {
    meaning: 'An index passes the length of an array, or of one of its rows.',
    fix: 'Keep the index between 0 and the length less one.',
  },
  'access-misaligned': {
    meaning: 'A cast pointer is used at an address that is no multiple of its type’s size.',
    fix: 'Use vloadN and vstoreN, which need only the alignment of one element.',
  },
  'image-read-out-of-range': {
    meaning: 'An image is read outside its size without a sampler that clamps.',
    fix: 'Clamp the coordinates, or read through a clamping sampler.',
  },
  'image-write-out-of-range': {
    meaning: 'An image is written outside its size.',
    fix: 'Guard against work-items beyond the picture, or make the output larger.',
  },
  'stores-nan': {
    meaning: 'The kernel computes NaN or infinity from finite input, and stores it.',
    fix: 'Guard divisions, and keep the arguments of pow, sqrt, log, asin and acos in range.',
  },
  'value-wraps-around': {
    meaning:
      'A value does not fit the integer type that receives it. It is a warning where a fixed-point product or sum is then used for its size.',
    fix: 'Compute in int or float, and convert with convert_TYPE_sat.',
  },
  'half-overflows': {
    meaning: 'A value beyond 65504 goes into a half, and becomes infinity.',
    fix: 'Scale it down, or keep it in float.',
  },
  'factor-exceeds-24-bits': {
    meaning: 'A factor of mul24 or mad24 needs more than 24 bits, so the result depends on the device.',
    fix: 'Multiply with *.',
  },
  'float-digits-cancel': {
    meaning: 'Two rounded floats are so nearly equal that their difference keeps three digits or fewer.',
    fix: 'Subtract the mean before squaring and summing, or sum in integers or in double.',
  },
  'negative-coordinate-truncated': {
    meaning: 'A negative coordinate is converted to an integer, which rounds it up towards zero.',
    fix: 'Apply floor first, or convert with _rtn.',
  },
  'vector-offset-drops-remainder': {
    meaning: 'An index is divided by a vector’s length to give an offset, and is no multiple of it.',
    fix: 'Add the index to the pointer: vload4(0, buffer + i).',
  },
  'samples-blend-with-border': {
    meaning:
      'A linear sample within half a pixel of an image’s edge, or a sum of reads beyond it, takes in the black border of CLK_ADDRESS_CLAMP.',
    fix: 'Use CLK_ADDRESS_CLAMP_TO_EDGE.',
  },
  'image-write-clips': {
    meaning: 'A value is outside the range of the image’s format, and is clipped.',
    fix: 'Scale it, or write to a float image.',
  },
  'samples-at-pixel-corners': {
    meaning: 'An image is only ever sampled where pixels meet, which blurs and shifts it by half a pixel.',
    fix: 'Add 0.5f to pixel coordinates.',
  },
  'sampler-coordinates-mismatch': {
    meaning: 'Pixel coordinates go to a normalized sampler, or the reverse.',
    fix: 'Change the sampler, or scale the coordinates by the image’s size.',
  },
  'division-by-zero': { meaning: 'An integer is divided by zero.', fix: 'Test the divisor first.' },
  'trace-outside': {
    meaning: 'The pixel, work-item, repeat or round that is to be traced does not exist.',
    fix: 'Give one inside the output or the launch, counted from 0.',
  },
  'trace-no-writer': {
    meaning: 'No work-item writes the traced pixel, so the trace is of the one that lies over it.',
    fix: 'Look for an early return, the index of the write, and the launch’s size.',
  },
  'trace-cut': {
    meaning: 'The work-item runs for longer than a trace can hold.',
    fix: 'Lower the number of rounds to see the rest.',
  },
  probed: {
    meaning: 'Gives the range of a probed value, and the work-items that never compute it.',
    fix: 'Nothing needs mending.',
  },
  'probe-not-a-value': {
    meaning: 'The selection is no number or vector that the kernel computes.',
    fix: 'Select a variable or an expression in the kernel, or in a function that it calls.',
  },
};
