/** The timeline in Chrome's Trace Event format, which chrome://tracing and Perfetto open. */
import type { Study } from '../../../common/study.js';

const [PROCESS, DEVICE_THREAD] = [1, 1];

export function traceReport(study: Study): string {
  const { timeline = [] } = study.profile ?? {};
  const named = (what: string, name: string, tid: number) => ({
    ph: 'M',
    name: what,
    pid: PROCESS,
    tid,
    args: { name },
  });
  const slice = (name: string, cat: string, tid: number, fromMs: number, toMs: number) => ({
    ph: 'X',
    name,
    cat,
    pid: PROCESS,
    tid,
    ts: 1000 * fromMs,
    dur: 1000 * Math.max(0, toMs - fromMs),
  });
  const traceEvents = [
    named('process_name', study.device?.name ?? '', DEVICE_THREAD),
    named('thread_name', 'Device', DEVICE_THREAD),
    ...timeline.flatMap(({ kind, name, queued, submitted, started, ended }, i) => {
      // Commands wait at the same time, and slices of one thread may not overlap.
      const waiting = DEVICE_THREAD + 1 + i;
      const title = kind === 'kernel' ? name : `${kind} ${name}`;
      return [
        slice(title, kind, DEVICE_THREAD, started, ended),
        named('thread_name', `Waiting: ${title}`, waiting),
        slice('queued', 'waiting', waiting, queued, submitted),
        slice('submitted', 'waiting', waiting, submitted, started),
      ];
    }),
  ];
  return `${JSON.stringify({ displayTimeUnit: 'ms', traceEvents }, undefined, 1)}\n`;
}
