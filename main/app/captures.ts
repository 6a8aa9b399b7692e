/** The window's capture: one is open at a time, and one program, check or replay is at work. */
import { existsSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { app } from 'electron';
import { CALLS_FILE, MANIFEST_FILE, type Capture } from '../../common/capture/format/schema.js';
import { CaptureBrowser } from '../../common/capture/views/browser.js';
import { spansInColumns } from '../../common/capture/views/columns.js';
import type { CaptureApi, CaptureSummary } from '../../common/capture/views/protocol.js';
import { kernelsTable, showEnding } from '../../common/capture/views/tables.js';
import { attempt, fail } from '../../common/findings/failure.js';
import type { Finding } from '../../common/findings/finding.js';
import { examine } from '../engine/capture/examine.js';
import { folderOf, readCapture } from '../engine/capture/folder.js';
import { excerptAt } from '../engine/capture/host-source.js';
import { checkLaunches, replay } from '../engine/capture/launches.js';
import { readOrder } from '../engine/capture/order.js';
import { record } from '../engine/capture/record.js';
import { writeCaptureReport } from '../engine/capture/reports.js';
import { DeviceManager } from '../engine/device-manager.js';
import type { ChosenPaths } from './chosen-paths.js';
import type { Handlers } from './gate.js';
import type { UtilityHosts } from './utility-hosts.js';
import type { WorkbenchWindow } from './window.js';

const TELLING_MS = 100;
/** Of what a program prints between two tellings. */
const MOST_CHARACTERS = 100_000;

interface Open {
  browser: CaptureBrowser;
  summary: CaptureSummary;
  found: Partial<Record<'explain' | 'check' | 'replay', Finding[]>>;
}

function withFindings(open: Open, added: Open['found']): CaptureSummary {
  const findings = open.browser.mark(Object.values(Object.assign(open.found, added)).flat());
  return (open.summary = { ...open.summary, findings });
}

function browse(folder: string, capture: Capture): Open {
  const { timeline, findings, launches } = examine(folder, capture);
  const browser = new CaptureBrowser(capture, timeline);
  const hasProcesses = timeline.lanes.some(({ process }) => process > 0);
  const summary = {
    folder,
    command: capture.command,
    ending: showEnding(capture),
    calls: capture.calls.length,
    launches: launches.length,
    memories: browser.listMemories(0, 0).total,
    ms: timeline.ms,
    shares: timeline.shares,
    lanes: timeline.lanes.map(({ name, process }) => (hasProcesses ? `Process ${process + 1}: ${name}` : name)),
    kernels: kernelsTable(capture),
    findings: browser.mark(findings),
  };
  return { browser, summary, found: { explain: findings } };
}

export function captureHandlers(
  hosts: UtilityHosts,
  window: WorkbenchWindow,
  chosen: ChosenPaths,
): Pick<Handlers, keyof CaptureApi> {
  let open: Open | undefined;
  let working: AbortController | undefined;
  const current = () => open ?? fail('usage', { message: 'No capture is open.', fix: 'Open one from the File menu.' });
  const stop = () => working?.abort();
  app.on('will-quit', stop);
  // A page that is loaded anew no longer knows of the program.
  window.page.on('render-process-gone', stop);

  const alone = <T>(work: (signal: AbortSignal) => Promise<T>) =>
    attempt(() => {
      if (working) fail('usage', { message: 'A capture is at work already.', fix: 'Wait for it, or stop it.' });
      working = new AbortController();
      return work(working.signal).finally(() => (working = undefined));
    });

  /** In hosts of their own, which leaves the open work its results. */
  const runLaunches = <T>(work: (engine: DeviceManager, open: Open) => Promise<T>) =>
    alone(async (signal) => {
      const engine = new DeviceManager({ launcher: (wanted) => hosts.launch({ ...wanted, role: 'aside' }) });
      signal.addEventListener('abort', () => void engine.dispose());
      try {
        return await work(engine, current());
      } finally {
        await engine.dispose();
      }
    });

  return {
    captureProgram: (order) =>
      alone(async (signal) => {
        const { command, folder, cwd, filters } = readOrder(order, process.env.INIT_CWD ?? process.cwd());
        const isNew = !existsSync(folder);
        let text = '';
        const output = (more: string) => void (text = (text + more).slice(-MOST_CHARACTERS));
        const tell = () => {
          if (text) window.send({ kind: 'capture-output', text });
          text = '';
        };
        const timer = setInterval(tell, TELLING_MS);
        try {
          // Python would hold its lines back from a pipe, and lose them when it is stopped.
          const env = { PYTHONUNBUFFERED: '1', ...process.env, PWD: cwd };
          const options = { cwd, env, filters, signal, output, guardsReads: order.check };
          open = browse(folder, await record(command, folder, options));
          chosen.add(folder);
          return open.summary;
        } finally {
          clearInterval(timer);
          tell();
          // This fails unless it is empty, as after a program that could not be started.
          if (isNew) await attempt(() => rmdir(folder));
        }
      }),
    stopCapture: stop,
    isCapture: (path) =>
      basename(path) === MANIFEST_FILE || [MANIFEST_FILE, CALLS_FILE].some((name) => existsSync(join(path, name))),
    openCapture: (path) =>
      alone(async () => {
        const folder = folderOf(chosen.admit(path));
        open = browse(folder, await readCapture(folder));
        chosen.add(folder);
        return open.summary;
      }),
    closeCapture: () => void (open = undefined),

    listCalls: (query, start, count) => current().browser.listCalls(query, start, count),
    findCall: (query, call) => current().browser.findCall(query, call),
    listMemories: (start, count) => current().browser.listMemories(start, count),
    callDetails: (call) => current().browser.details(call),
    hostSource(call, depth) {
      const { browser, summary } = current();
      const frame = browser.capture.stacks[browser.capture.calls[call]?.stack ?? -1]?.[depth];
      return frame && excerptAt(summary.folder, frame);
    },
    captureSpans: (from, to, columns) =>
      current().browser.timeline.lanes.map(({ spans }) => spansInColumns(spans, from, to, columns)),
    launchProject: (call) =>
      attempt(() => {
        const { browser, summary } = current();
        const { project, leftOut = 'it is no launch' } = browser.launches.get(call) ?? {};
        if (!project)
          fail('capture-incomplete', {
            message: `Call ${call + 1} has no project: ${leftOut}.`,
            fix: 'Pick another launch, or capture again without filters.',
          });
        chosen.add(join(summary.folder, project));
        return join(summary.folder, project);
      }),

    checkCapture: () =>
      runLaunches(async (engine, open) =>
        withFindings(open, { check: await checkLaunches(engine, open.summary.folder, open.browser.capture) }),
      ),
    replayCapture: (device) =>
      runLaunches(async (engine, open) => {
        const { launches, findings } = await replay(engine, open.summary.folder, open.browser.capture, { device });
        const same = launches.filter(({ identical }) => identical).length;
        const verdict = `${same} of ${launches.length} identical on ${launches[0]?.device ?? 'the device'}`;
        return { ...withFindings(open, { replay: findings }), verdict };
      }),
    writeCaptureReport: (path) =>
      attempt(() => {
        const { browser, summary } = current();
        return writeCaptureReport(chosen.admitExport(path), summary.folder, browser.capture, summary.findings);
      }),
  };
}
