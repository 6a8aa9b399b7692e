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
    fix: 'Write 0.5f for 0.5 and float for double. Doubles cost twice as much on a CPU, and up to 64 times on a GPU.',
  },
  'too-small-to-fill-device': {
    meaning: 'The launch leaves compute units idle, or ends before the device is up to speed.',
    fix: 'Profile a larger picture.',
  },
  'registers-spilled': {
    meaning: 'The kernel needs more registers than it has, and uses memory for the rest.',
    fix: 'Unroll less, shorten private arrays, or give each work-item fewer pixels.',
  },
  'timed-with-printf': {
    meaning: 'The kernel prints while it is timed.',
    fix: 'Take it out before you trust the figures.',
  },
  'near-copy-speed': {
    meaning: 'The pass moves its bytes nearly as fast as the device copies.',
    fix: 'Only moving fewer bytes can make it much faster: a narrower sample type, or merging it with the next pass.',
  },
  'access-uncoalesced': {
    meaning: "A warp's access to global memory takes many more sectors than its bytes would fill.",
    fix: 'Give neighbouring work-items neighbouring elements, or go through local memory.',
  },
  'bank-conflicts': {
    meaning: "A warp's lanes want different words from one bank of local memory.",
    fix: 'Pad the rows of the array.',
  },
  'constant-reads-scattered': {
    meaning: "A warp's lanes read constant memory at many addresses, which it serves one at a time.",
    fix: 'Declare the table global const, or copy it into local memory first.',
  },
  'atomics-collide': {
    meaning: "Several of a warp's atomics meet at one address, and take turns.",
    fix: 'Gather in private or local memory first.',
  },
  'lanes-diverge': {
    meaning: "Many of a warp's lanes wait while the others run a costly line.",
    fix: 'Let neighbouring work-items take the same way.',
  },
  'input-reread': {
    meaning: 'Each element of the input is read many times.',
    fix: 'Separate the filter, or share the reads between pixels.',
  },
  'operation-costly': {
    meaning: "A division or a mathematical function takes much of the kernel's arithmetic.",
    fix: 'Work it out once, or use a cheaper form.',
  },
  'line-compute-bound': {
    meaning: 'Arithmetic limits the kernel, and this line has most of it.',
    fix: 'Let the loop be unrolled, or give each work-item several pixels.',
  },
  'counted-output-differs': {
    meaning: 'The kernel gave another output while its lines were counted than while it was timed.',
    fix: 'Look for a race with Check, unless the order of atomics explains it.',
  },
  'times-unsettled': {
    meaning: 'The median was still uncertain by over 2% when sampling ended.',
    fix: 'Close what else uses the device, and profile again. On the command line, --seconds allows longer sampling.',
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
    fix: 'Undo what slowed it, or save a new baseline.',
  },
  'baseline-inconclusive': {
    meaning: 'The slowdown is more than is allowed, but within the noise.',
    fix: 'Profile on a quieter machine, or with a larger picture.',
  },
  'baseline-unlike': {
    meaning: 'The baseline is of another device, picture or operation, so the times are not compared.',
    fix: 'Take a new baseline.',
  },
  'nothing-to-tune': {
    meaning: 'No definition lists values that meet the constraints, and no local size is free.',
    fix: 'List values in the source, as in // @param TILE = 16 [8, 16, 32], or loosen the constraints.',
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
    fix: 'If only the speed was meant to change, look at where the two results differ.',
  },
};
