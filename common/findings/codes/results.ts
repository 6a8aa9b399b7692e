export const resultCodes = {
  'output-all-zero': { meaning: 'Every value of an output is 0.', fix: 'Check the scale of the values stored.' },
  'output-nearly-black': {
    meaning: 'An 8-bit picture holds only 0 and 1, which looks black.',
    fix: 'Multiply by 255 before the store.',
  },
  'output-constant': {
    meaning: 'Every pixel of an output is the same.',
    fix: 'Check the scale of the values, and that the coordinates depend on the work-item.',
  },
  'output-all-nan': { meaning: 'Every value of an output is NaN.', fix: 'Look for 0/0, or a root of a negative.' },
  'output-equals-input': { meaning: 'The output is an exact copy of the input.', fix: 'Ignore this if it is meant.' },
  'output-transparent': {
    meaning: "An output's alpha is 0 everywhere, so other programs will show nothing.",
    fix: 'Store an opaque alpha.',
  },
  'output-never-written': {
    meaning: 'The kernel stores nothing in an output, or in part of it. Other host code leaves garbage there.',
    fix: 'Store a value on every path, or clear the output before the launch.',
  },
  'output-accumulates': {
    meaning: 'The kernel adds to what an output held, which Kernelscope fills before each run.',
    fix: 'Clear the buffer in your own host code too.',
  },
  'output-depends-on-memory': {
    meaning: 'The result changes with what an output held before the launch.',
    fix: 'Write each element before reading it.',
  },
  'output-varies': {
    meaning: 'Two runs with the same arguments gave different results.',
    fix: 'Look for a race or a value that is never initialised.',
  },
  'write-past-end': {
    meaning: 'The kernel wrote past the end of a buffer.',
    fix: 'Stop the extra work-items, or make the buffer larger. Check gives the line.',
  },
  'values-inexact': {
    meaning: 'A picture of 64-bit integers has values past 2^53, which are shown and saved rounded.',
    fix: 'Bind it as a 1-D output, which stays exact.',
  },
  'expectation-failed': {
    meaning: 'The result differs from the reference by more than the tolerance, or in its size.',
    fix: 'Start from the worst pixel and the difference picture.',
  },
  'expectation-met': { meaning: 'The result matches the reference.', fix: 'Nothing needs mending.' },
};
