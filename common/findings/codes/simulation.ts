export const simulationCodes = {
  'data-race': {
    meaning: 'Two work-items use the same memory, at least one writing, with nothing to put them in order.',
    fix: 'Put a barrier between them, use an atomic, or give each its own element.',
  },
  'barrier-wrong-fence': {
    meaning: 'Work-items share memory across a barrier whose flags do not cover that kind of memory.',
    fix: 'Use CLK_LOCAL_MEM_FENCE for local memory, and CLK_GLOBAL_MEM_FENCE for buffers.',
  },
  'uninitialised-read': {
    meaning: 'A value comes from local or private memory that nothing has written.',
    fix: 'Give each variable a first value. Local memory starts with anything: fill every cell that is read, the halo too, before the barrier.',
  },
  'simulator-failed': {
    meaning: 'Oclgrind crashed or gave up. That is a fault of the simulator, and says nothing about the kernel.',
    fix: 'Run on a real device. Check does, and still has the simulator look for races where it can.',
  },
  'check-coverage': {
    meaning: 'Says how much of the launch the simulator ran, or why it did not run.',
    fix: 'Install Oclgrind if it is missing. To look at another part of the picture, check a region.',
  },
};
