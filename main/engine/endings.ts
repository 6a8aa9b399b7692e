/** Words for the ways in which a host's life can end in the middle of a job. */
import { error, type Finding } from '../../common/findings/finding.js';
import type { Stage } from '../../common/run/host-protocol.js';

export type Ending =
  | { kind: 'stopped' }
  | { kind: 'deadline'; seconds: number }
  /** `lastWords` is the end of its standard error. */
  | { kind: 'died'; cause: string; lastWords: string };

const SIGNALS: [RegExp, string][] = [
  [/SIGSEGV|SIGBUS|code (11|139|3221225477)$/, 'it touched memory that is not its own'],
  [/SIGFPE|code (8|136)$/, 'it divided an integer by zero'],
  [/SIGILL|SIGTRAP|code (4|5|132|133)$/, 'it reached code that the compiler took for unreachable'],
  [/SIGKILL|code (9|137)$/, 'the system ended it, which it does when memory runs out'],
];

/** What ends a host that writes a file, as a driver does while it compiles, and how to mend each. */
const DISK_FAULTS: [RegExp, string, string][] = [
  [/SIGXFSZ|File too large/, 'the size of files is limited', 'Raise the limit: ulimit -f unlimited.'],
  [/No space left|quota exceeded/, 'the disk is full', 'Make room in ~/.cache and in the folder for temporary files.'],
];

/** PoCL compiles once more at a launch, and these stand in the assertions that it then fails. */
const LAUNCH_COMPILER = /llvmopencl|llvm::|LLVM ERROR/;

export function explainEnding(ending: Ending, stage: Stage, device = ''): Finding {
  if (ending.kind === 'stopped') {
    return error('run-stopped', {
      message: 'The run was stopped.',
      fix: 'Run again when you are ready. If it seemed stuck, Check looks for loops that cannot end.',
    });
  }
  if (ending.kind === 'deadline') {
    return stage === 'building'
      ? error('build-timeout', {
          message: `The driver's compiler had not finished after ${ending.seconds} s, and was ended.`,
        })
      : error('kernel-timeout', { message: `The kernel was still running after ${ending.seconds} s, and was ended.` });
  }
  const { cause, lastWords } = ending;
  const said = lastWords && ` Its last words: ${lastWords}`;
  const [, fault, fix = ''] = DISK_FAULTS.find(([pattern]) => pattern.test(cause + lastWords)) ?? [];
  if (fault) return error('host-failed', { message: `A file could not be written: ${fault} (${cause}).${said}`, fix });
  // A simulated kernel cannot reach the memory of the process.
  if (stage !== 'preparing' && /oclgrind/i.test(device))
    return error('simulator-failed', { message: `Oclgrind itself crashed (${cause}).` });
  if (stage === 'running' && LAUNCH_COMPILER.test(lastWords)) {
    return error('kernel-crashed', {
      message: `The driver's compiler crashed as it fitted the kernel to this local size (${cause}).${said}`,
      fix: 'Barriers in loops or conditions often set that off: Check tells whether every work-item reaches them. If so, try another local size or device.',
    });
  }
  if (stage === 'running') {
    const meaning = SIGNALS.find(([pattern]) => pattern.test(cause))?.[1];
    return error('kernel-crashed', {
      message: `The kernel crashed${meaning ? `: ${meaning}` : ''} (${cause}).${said}`,
    });
  }
  return error('host-failed', {
    message: `${stage === 'building' ? "The driver's compiler crashed" : 'The process that works with the driver ended'} (${cause}).${said}`,
  });
}
