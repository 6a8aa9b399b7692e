export const speedCodes = {
  'transfers-outweigh-kernel': {
    meaning: 'Upload and download take longer than the kernels.',
    fix: 'Keep the picture on the device, and transfer from pinned memory.',
  },
  'local-size-poor-multiple': {
    meaning: "The work-group's size leaves a tenth or more of the device's lanes idle.",
    fix: 'Use a multiple of the preferred size, or tune.',
  },
  'doubles-slipped-in': {
    meaning: 'A kernel without double arguments computes in double precision, and memory is not what limits it.',
    fix: 'End floating numbers in f.',
  },
  'too-small-to-fill-device': {
    meaning: 'The launch leaves compute units idle, or ends before the device is up to speed.',
    fix: 'Profile a larger picture.',
  },
  'registers-spilled': {
    meaning: 'The kernel needs more registers than it has, and uses memory for the rest.',
    fix: 'Unroll less, or shorten private arrays.',
  },
  'timed-with-printf': { meaning: 'The kernel prints while it is timed.', fix: 'Take the printf out.' },
  'near-copy-speed': {
    meaning: 'The pass moves its bytes nearly as fast as the device copies.',
    fix: 'Move fewer bytes.',
  },
  'times-unsettled': {
    meaning: 'The median was still uncertain by over 2% when sampling ended.',
    fix: 'Close what else uses the device, and profile again.',
  },
  'device-clock-corrected': {
    meaning: "The driver's event times disagree with the wall clock, and were scaled to fit it.",
    fix: 'Scale them in your own host code too.',
  },
  'nothing-to-time': {
    meaning: "No pass runs, or the driver's events carry no times.",
    fix: 'Switch a pass on, or use another device.',
  },
  'slower-than-baseline': {
    meaning: 'The kernels take longer than in the baseline, by more than is allowed and more than the noise.',
    fix: 'Undo what slowed them, or save a new baseline.',
  },
  'baseline-inconclusive': {
    meaning: 'The slowdown is more than is allowed, but within the noise.',
    fix: 'Profile on a quieter machine.',
  },
  'baseline-unlike': {
    meaning: 'The baseline is of another device, picture or operation, so the times are not compared.',
    fix: 'Take a new baseline.',
  },
  'nothing-to-tune': {
    meaning: 'No definition lists values that meet the constraints, and no local size is free.',
    fix: 'List values on a // @param line.',
  },
  'tune-output-unsteady': {
    meaning: "The starting configuration's output differs from run to run, so no other can be checked against it.",
    fix: 'Mend the race, or state a tolerance.',
  },
  'tuning-outdated': {
    meaning: 'The project, a source or the picture changed during the search, so its best was not stored.',
    fix: 'Tune again.',
  },
  'baseline-output-changed': {
    meaning: "The output differs from the baseline's.",
    fix: 'Compare the two results, if that was not meant.',
  },
};
