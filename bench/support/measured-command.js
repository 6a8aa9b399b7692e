// A command's time, processor time and peak memory, with those of its children. Linux only.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';

/** Of the children that have ended, theirs included. */
function childSeconds() {
  const [user, system] = readFileSync('/proc/self/stat', 'utf8').split(') ')[1].split(' ').slice(13).map(Number);
  return (user + system) / 100;
}

/** Notes the peak resident megabytes of a process and of each of its children. */
async function notePeaks(pid, peaks) {
  const read = (name) => readFile(`/proc/${pid}/${name}`, 'utf8').catch(() => '');
  const kilobytes = /VmHWM:\s*(\d+)/.exec(await read('status'))?.[1];
  if (kilobytes) peaks.set(pid, (1024 * kilobytes) / 1e6);
  for (const child of (await read(`task/${pid}/children`)).match(/\d+/g) ?? []) await notePeaks(child, peaks);
}

/** `peak` is the sum of the processes' peaks. */
export async function measureIn(folder, command, ...args) {
  const [start, cpu, peaks] = [performance.now(), childSeconds(), new Map()];
  const child = spawn(command, args.map(String), { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
  const timer = setInterval(() => void notePeaks(child.pid, peaks), 100);
  const [printed, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]).finally(() =>
    clearInterval(timer),
  );
  if (status !== 0) throw new Error(`${command} ${args.join(' ')} failed. ${printed}`);
  const peak = [...peaks.values()].reduce((a, b) => a + b, 0);
  return { printed, seconds: (performance.now() - start) / 1000, cpu: childSeconds() - cpu, peak };
}
