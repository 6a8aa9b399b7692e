// Looks at the processes that a test has started, through `ps`.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

/** Without zombies: in a container, nothing may ever collect an orphan that has ended. */
function everyProcess() {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,rss=,state=,args='], { encoding: 'utf8' });
  return [...lines.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm)].map(([, pid, parent, kib, command]) => ({
    ...{ pid: Number(pid), parent: Number(parent), megabytes: (kib * 1024) / 1e6, command },
  }));
}

export const isAlive = (pid) => everyProcess().some((each) => each.pid === pid);

export function descendantsOf(root, all = everyProcess()) {
  return all.filter(({ parent }) => parent === root).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}

/** The hosts that plain Node has forked. */
export const hostsOf = (root) => descendantsOf(root).filter(({ command }) => command.endsWith('host.cjs'));

/** Gives processes a minute to end, and lists those that have not. */
export async function survivorsOf(processes) {
  const living = () => processes.filter(({ pid }) => isAlive(pid));
  for (let tries = 0; tries < 600 && living().length; tries++) await sleep(100);
  return living();
}
