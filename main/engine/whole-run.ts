/** Runs all of an input and saves it, in a host of its own, so that the open work goes on meanwhile. */
import { attempt, unwrap } from '../../common/findings/failure.js';
import type { Destination } from '../../common/run/batch.js';
import type { RunRequest } from '../../common/run/request.js';
import type { UnitProgress, WholeRun } from '../../common/run/whole.js';
import type { DeviceManager } from './device-manager.js';
import type { Read } from './door/door.js';
import type { Host } from './host.js';
import { runAndSave, type Runner } from './run-and-save.js';

export interface WholeRunOptions {
  signal: AbortSignal;
  onProgress: (progress: UnitProgress) => void;
  /** Files that are not to be written over, besides the request's. */
  spared: Read[];
}

export async function inOwnHost<T>(
  engine: DeviceManager,
  signal: AbortSignal,
  work: (host: Host) => Promise<T>,
): Promise<T> {
  const host = engine.startOwnHost(process.env);
  const ending = AbortSignal.any([signal, engine.disposed]);
  const end = () => host.kill();
  ending.addEventListener('abort', end);
  if (ending.aborted) end();
  try {
    return await work(host);
  } finally {
    ending.removeEventListener('abort', end);
    end();
  }
}

export async function runWhole(
  engine: DeviceManager,
  { at, focus, ...request }: RunRequest,
  outputs: Destination[],
  { signal, onProgress, spared }: WholeRunOptions,
): Promise<WholeRun> {
  const { input } = request;
  const lent = input && input.kind !== 'file' && unwrap(await engine.read({ ...input, part: undefined }));
  return inOwnHost(engine, signal, async (host) => {
    // Under its own name, a result could be taken for one of this run's.
    const held = { kind: 'held', id: 1, part: input?.part } as const;
    if (lent) void host.calls.put.asEvent(held, lent);
    const job = { kind: 'run', run: 1, request: lent ? { ...request, input: held } : request } as const;
    const runner: Runner = {
      perform: (options, save) => host.perform({ ...job, options, save }, onProgress),
      save: (picture, path) => attempt(async () => unwrap(await host.calls.save(picture, path))),
    };
    const saved = await runAndSave(runner, { request }, outputs, spared);
    const tables: WholeRun['tables'] = {};
    for (const { name, ref, info } of saved.report.outputs) {
      const stored = info.kind === 'table' && host.alive ? unwrap(await host.calls.take(ref)) : undefined;
      if (stored?.kind === 'table') tables[name] = stored.table;
    }
    return { ...saved, tables };
  });
}
