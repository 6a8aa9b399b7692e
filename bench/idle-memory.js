// The idle app's memory by process, after it has run its example, beside an Electron window with an empty page.
// Options: --seconds N, how long each is left alone; --app FOLDER, another checkout that has been set up.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright-core';
import { ensureDisplay } from '../scripts/display.js';
import { electronArguments, electronPath } from '../scripts/electron.js';
import { descendantsOf, survivorsOf } from '../test/stress/processes.js';
import { memoryOfProcess } from './support/memory.js';

const { values: options } = parseArgs({
  options: { seconds: { type: 'string', default: '45' }, app: { type: 'string' }, device: { type: 'string' } },
});
const ROLES = { browser: 'Main', renderer: 'Page', 'node.mojom.NodeService': 'Host', GPU: 'GPU', rest: 'Others' };
const folder = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));
// Any other Electron that runs from the same files would take a share of their pages.
const electron = join(folder, 'electron', basename(electronPath()));

/** No debugger is attached until the memory has been read, since that takes some. */
async function idleMemory(args, selector) {
  const profile = mkdtempSync(join(folder, 'profile-'));
  const env = { ...process.env, POCL_CACHE_DIR: join(folder, 'kernels') };
  const child = spawn(electron, [...args, `--user-data-dir=${profile}`, '--remote-debugging-port=0'], {
    env,
    stdio: 'ignore',
  });
  await sleep(1000 * Number(options.seconds));
  const helpers = descendantsOf(child.pid);
  try {
    const processes = [child, ...helpers].map(({ pid }) => ({ pid, ...memoryOfProcess(pid) }));
    const [port] = readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n');
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
    if (!(await browser.contexts()[0].pages()[0].locator(selector).count()))
      throw new Error('The window had not come to rest. Give it more --seconds.');
    const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
    await browser.close();
    const roleOf = ({ pid }) => ROLES[processInfo.find(({ id }) => id === pid)?.type] ?? ROLES.rest;
    const total = (field, among = processes) => Math.round(among.reduce((sum, each) => sum + each[field], 0));
    const ofRole = (role) => processes.filter((each) => roleOf(each) === role);
    const roles = Object.values(ROLES).map((role) => [role, total('now', ofRole(role))]);
    return { ...Object.fromEntries(roles), All: total('now'), 'Of that, not files': total('heap') };
  } finally {
    child.kill('SIGKILL');
    await Promise.all([once(child, 'exit'), survivorsOf(helpers)]);
  }
}

await ensureDisplay();
try {
  cpSync(dirname(electronPath()), dirname(electron), { recursive: true, dereference: true });
  const bare = electronArguments().with(-1, join(import.meta.dirname, 'support/bare-video.cjs'));
  const app = options.app ? electronArguments().with(-1, options.app) : electronArguments();
  const ran = '[data-activity="Up to date"]';
  console.log('Megabytes, with shared pages divided among those that share them:');
  console.table({
    'A bare window': await idleMemory(bare, 'video'),
    'Kernelscope, compiling its example': await idleMemory(app, ran),
    "Kernelscope, with the driver's cache": await idleMemory(app, ran),
  });
} finally {
  rmSync(folder, { recursive: true, force: true });
}
