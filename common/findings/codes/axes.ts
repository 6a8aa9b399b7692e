export const axesCodes = {
  'unit-taken': {
    meaning: 'A job that takes one plane, volume or tile was given more, and took the first.',
    fix: 'Pick another (--channel, --slice, --time and --region on the command line).',
  },
  'tiles-impossible': {
    meaning: 'A picture is too large to run in one piece, and tiles would give another result.',
    fix: 'Run on a region. If each pass reads only so far around a pixel, state that in a // @halo line.',
  },
  'result-too-large': {
    meaning: 'A whole result is too large to hold in memory.',
    fix: 'Save it to a TIFF or .npy file as it is made, or pick a part.',
  },
  'results-differ': {
    meaning: 'The results of the slices, stains or points in time differ in size or type, and make no picture.',
    fix: 'Give the output one size in all of them, or pick one.',
  },
  'axes-differ': {
    meaning: "A bound file or a reference has other stains, slices or points in time than the input's.",
    fix: 'Give it as many as the input has, or one that serves them all.',
  },
};
