export const engineCodes = {
  'kernel-crashed': {
    meaning: 'The kernel took down the process that ran it, nearly always by a stray address.',
    fix: 'Look for an index past the end of a buffer or array: Check gives its line.',
  },
  'kernel-timeout': {
    meaning: 'The kernel ran past its deadline and was ended.',
    fix: 'Look for a loop that cannot end: Check gives its line. If the kernel is only slow, raise the deadline (--timeout on the command line).',
  },
  'build-timeout': {
    meaning: "The driver's compiler did not finish.",
    fix: 'Unroll less, or raise the deadline above that (--timeout on the command line).',
  },
  'run-stopped': { meaning: 'The run was stopped on request.', fix: 'Run again.' },
  'host-failed': {
    meaning: 'The process that works with the driver ended outside a kernel.',
    fix: 'Run again. If it repeats, try another device or update the driver.',
  },
  'picture-gone': {
    meaning: 'A result or frame is no longer held, since newer ones replaced it or a kernel crashed.',
    fix: 'Run again.',
  },
  usage: {
    meaning: 'The command line, or a request to the library, is malformed.',
    fix: 'Correct it as the message says. On the command line, --help lists the options.',
  },
  'internal-error': {
    meaning: 'Kernelscope failed in a way that it does not expect.',
    fix: 'Try again, and report it with the kernel and the picture if it repeats.',
  },
};
