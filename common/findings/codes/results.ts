export const resultCodes = {
  'output-all-zero': {
    meaning: 'Every value of an output is 0.',
    fix: 'If that is not meant, look for a value from 0 to 1 stored as an integer, an integer division, or a threshold on the wrong scale.',
  },
  'output-nearly-black': {
    meaning: 'An 8-bit picture holds only 0 and 1, which looks black.',
    fix: 'If the values run from 0 to 1, multiply by 255 before the store.',
  },
  'output-constant': {
    meaning: 'Every pixel of an output is the same.',
    fix: 'If that is not meant, look for values that saturate, a threshold on the wrong scale, or coordinates that do not vary.',
  },
  'output-all-nan': {
    meaning: 'Every value of an output is NaN.',
    fix: 'Look for 0/0, an argument of 0 that is divided by, or sqrt, log or pow of a negative value.',
  },
  'output-equals-input': { meaning: 'The output is an exact copy of the input.', fix: 'Ignore this if it is meant.' },
  'output-transparent': {
    meaning: "An output's alpha is 0 everywhere, so other programs will show nothing.",
    fix: 'Store an opaque alpha.',
  },
  'output-never-written': {
    meaning: 'The kernel stores nothing in an output, or in part of it. Other host code leaves garbage there.',
    fix: 'Store a value on every path. Or clear the output in your own host code, as Kernelscope does: new memory holds anything.',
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
    fix: 'Look for work-items that write the same element, a missing barrier, or a variable that is never initialised.',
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
    fix: 'Look at the output named difference for a pattern, and probe the values that lead to the worst pixel.',
  },
  'expectation-met': { meaning: 'The result matches the reference.', fix: 'Nothing needs mending.' },
};
