/** The window's capture: one is open at a time, and one program, check or replay is at work. */
import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { app } from 'electron';
import { CALLS_FILE, MANIFEST_FILE } from '../../common/capture/format/schema.js';
import type { CaptureApi } from '../../common/capture/views/protocol.js';
import { attempt, unwrap } from '../../common/findings/failure.js';
import { folderOf } from '../engine/capture/folder.js';
import { readOrder } from '../engine/capture/order.js';
import { DeviceManager } from '../engine/device-manager.js';
import type { AppParts } from './app-parts.js';
import type { CaptureCalls, CaptureThread, MainThread } from './capture-thread.js';
import type { Handlers } from './gate.js';
import { OneAtATime } from './one-at-a-time.js';

type Answer<Name extends keyof CaptureCalls> = Awaited<ReturnType<CaptureCalls[Name]>>;

function startThread(served: MainThread, onEnd: () => void) {
  const worker = new Worker(new URL('capture-thread.js', import.meta.url), { execArgv: [] });
  const calls = createBirpc<CaptureThread, MainThread>(served, {
    post: (message) => worker.postMessage(message),
    on: (listener) => worker.on('message', listener),
    timeout: -1,
  });
  worker.once('error', (cause: Error) => {
    onEnd();
    calls.$close(cause);
  });
  return { worker, calls };
}

export function captureHandlers({ hosts, window, chosen }: AppParts): Pick<Handlers, keyof CaptureApi> {
  let thread: ReturnType<typeof startThread> | undefined;
  let engine: DeviceManager | undefined;
  const alone = new OneAtATime('A capture is at work already.');
  let recording: Promise<unknown> | undefined;

  const served: MainThread = {
    output: (text) => window.send({ kind: 'capture-output', text }),
    devices: () => engine!.devices(),
    run: (request) => engine!.run(request),
    check: (request) => engine!.check(request),
  };

  async function ask<Name extends keyof CaptureCalls>(
    name: Name,
    ...parameters: Parameters<CaptureCalls[Name]>
  ): Promise<Answer<Name>> {
    thread ??= startThread(served, () => (thread = undefined));
    return unwrap(await thread.calls.answer(name, parameters)) as Answer<Name>;
  }

  function stop(): void {
    if (!alone.running) return;
    void attempt(() => ask('stop'));
    void engine?.dispose();
  }
  app.on('will-quit', (event) => {
    stop();
    if (!recording) return;
    // The program would outlive the app, and its capture would not be whole.
    event.preventDefault();
    void recording.finally(() => setImmediate(() => app.quit()));
  });
  // A page that is loaded anew no longer knows of the program.
  window.page.on('render-process-gone', stop);

  /** In hosts of their own, which leaves the open work its results. */
  const runLaunches = <T>(work: () => Promise<T>) =>
    alone.run(() => {
      const own = (engine = new DeviceManager({ launcher: (wanted) => hosts.launch({ ...wanted, role: 'aside' }) }));
      return work().finally(() => own.dispose());
    });

  return {
    captureProgram: (order) =>
      alone.run(async () => {
        const { command, folder, cwd, filters } = readOrder(order, process.env.INIT_CWD ?? process.cwd());
        const isNew = !existsSync(folder);
        // Python would hold its lines back from a pipe, and lose them when it is stopped.
        const env = { PYTHONUNBUFFERED: '1', ...process.env, PWD: cwd };
        const recorded = attempt(() => ask('record', command, folder, { cwd, env, filters, guardsReads: order.check }));
        recording = recorded;
        const outcome = await recorded;
        recording = undefined;
        if (outcome.ok) chosen.add(folder);
        // This fails unless it is empty, as after a program that could not be started.
        else if (isNew) await attempt(() => rmdir(folder));
        return unwrap(outcome);
      }),
    stopCapture: stop,
    isCapture: (path) =>
      basename(path) === MANIFEST_FILE || [MANIFEST_FILE, CALLS_FILE].some((name) => existsSync(join(path, name))),
    openCapture: (path) =>
      alone.run(async () => {
        const summary = await ask('open', folderOf(chosen.admit(path)));
        chosen.add(summary.folder);
        return summary;
      }),
    closeCapture() {
      if (alone.running) return;
      void thread?.worker.terminate();
      thread = undefined;
    },

    listCalls: (query, start, count) => ask('listCalls', query, start, count),
    findCall: (query, call) => ask('findCall', query, call),
    listMemories: (start, count) => ask('listMemories', start, count),
    callDetails: (call) => ask('details', call),
    hostSource: (call, depth) => ask('hostSource', call, depth),
    captureSpans: (from, to, columns) => ask('spans', from, to, columns),
    launchProject: (call) =>
      attempt(async () => {
        const project = await ask('projectOf', call);
        chosen.add(project);
        return project;
      }),

    checkCapture: () => runLaunches(() => ask('check')),
    replayCapture: (device) => runLaunches(() => ask('replay', device)),
    writeCaptureReport: (path) => attempt(() => ask('writeReport', chosen.admitExport(path))),
  };
}
