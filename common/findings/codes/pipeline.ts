export const pipelineCodes = {
  'pass-unknown': {
    meaning: 'A binding names a pass or an output that does not come before it, or two steps have one name.',
    fix: 'Name one of those that the message lists.',
  },
  'repeats-alike': {
    meaning: 'A pass or a loop repeats, but no repeat takes anything from the one before.',
    fix: 'Bind its input to previous(dst).',
  },
  'repeats-exhausted': {
    meaning: 'A pass or a loop repeated as often as it may, and its flag was still set.',
    fix: 'Allow more repeats, or see that the kernel sets the flag only when something changes.',
  },
  'slices-differ': {
    meaning: 'A pass runs on each slice of a volume, and what it takes or makes does not fit from slice to slice.',
    fix: 'Give it volumes of one depth and outputs of one size, or run on one slice.',
  },
  'value-not-run': {
    meaning: "The argument table depends on an earlier pass's result, and nothing has run.",
    fix: 'Run it to see the real sizes.',
  },
};
