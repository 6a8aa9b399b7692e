/** From what the recorder left behind to a capture. Contents move to their place, named by their SHA-256. */
import { mkdir, readdir, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { contentsPath, type Call, type Capture, type Snapshot } from '../../../common/capture/format/schema.js';
import { digestOfFile } from './folder.js';
import { readLog, type LoggedCall } from './log.js';
import { Sources } from './sources.js';
import { Stacks } from './stacks.js';

type Recorded = Pick<Capture, 'calls' | 'stacks' | 'texts' | 'drivers' | 'cutShort'>;

function storedCall({ script, text, headers, waited, took, ...call }: LoggedCall, origin: number): Call {
  for (const key of ['start', 'entered', 'end'] as const) if (call[key] !== undefined) call[key] -= origin;
  // The device has its own clock, and a command is queued as its call enters the driver.
  const began = (call.entered ?? call.start) + Math.max(0, waited ?? 0);
  if (took !== undefined) call.ran = [began, began + Math.max(0, took)];
  return call;
}

async function moveContents(snapshots: Snapshot, recording: string, folder: string): Promise<void> {
  const digests = new Map<string, string>();
  await mkdir(join(folder, 'contents'), { recursive: true });
  for (const each of snapshots) {
    if (!digests.has(each.file)) {
      const digest = await digestOfFile(join(recording, each.file));
      await rename(join(recording, each.file), join(folder, contentsPath(digest)));
      digests.set(each.file, digest);
    }
    each.file = digests.get(each.file)!;
  }
}

export async function assemble(recording: string, folder: string): Promise<Recorded> {
  const names = (await readdir(recording)).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  const [stacks, sources] = [new Stacks(), new Sources(recording)];
  const calls: Call[] = [];
  const drivers = new Map<string, Capture['drivers'][number]>();
  let [ids, process] = [0, 0];
  let origin: number | undefined;
  for (const name of names.filter((each) => each.endsWith('.log'))) {
    const log = await readLog(join(recording, name), calls.length, () => ++ids);
    const stackOf = await stacks.read(log);
    for (const driver of log.drivers) drivers.set(driver.name, driver);
    for (const call of log.calls) {
      origin ??= call.start;
      calls.push(Object.assign(storedCall(call, origin), sources.follow(call), { process, stack: stackOf(call) }));
    }
    if (log.calls.length) process++;
  }
  const snapshots = calls.flatMap(({ before = [], after = [] }) => [...before, ...after]);
  await moveContents(snapshots, recording, folder);
  const cutShort = (['disk', 'calls'] as const).find((why) => names.some((name) => name.endsWith(`.stopped-${why}`)));
  return { calls, stacks: stacks.all, texts: sources.texts, drivers: [...drivers.values()], cutShort };
}
