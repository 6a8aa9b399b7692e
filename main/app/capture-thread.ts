/** Holds the window's capture. Analysing a large one takes many seconds, for which the main thread cannot stand still. */
import { join } from 'node:path';
import { parentPort } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import type { Capture } from '../../common/capture/format/schema.js';
import { CaptureBrowser } from '../../common/capture/views/browser.js';
import { spansInColumns } from '../../common/capture/views/columns.js';
import type { CallQuery, CaptureSummary } from '../../common/capture/views/protocol.js';
import { kernelsTable, showEnding } from '../../common/capture/views/tables.js';
import { attempt, fail } from '../../common/findings/failure.js';
import type { Finding } from '../../common/findings/finding.js';
import { examine } from '../engine/capture/examine.js';
import { readCapture } from '../engine/capture/folder.js';
import { excerptAt } from '../engine/capture/host-source.js';
import { checkLaunches, replay, type LaunchRunner } from '../engine/capture/launches.js';
import { record, type RecordOptions } from '../engine/capture/record.js';
import { writeCaptureReport } from '../engine/capture/reports.js';

/** What the main thread does for this one. */
export type MainThread = Omit<LaunchRunner, 'disposed'> & { output(text: string): void };

const TELLING_MS = 100;
/** Of what a program prints between two tellings. */
const MOST_CHARACTERS = 100_000;

interface Open {
  browser: CaptureBrowser;
  summary: CaptureSummary;
  found: Partial<Record<'explain' | 'check' | 'replay', Finding[]>>;
}

let open: Open | undefined;
let working: AbortController | undefined;

const current = () => open ?? fail('usage', { message: 'No capture is open.', fix: 'Open one from the File menu.' });
const startWork = () => (working = new AbortController()).signal;

function withFindings(added: Open['found']): CaptureSummary {
  const { browser, found, summary } = current();
  const findings = browser.mark(Object.values(Object.assign(found, added)).flat());
  return (current().summary = { ...summary, findings });
}

function browse(folder: string, capture: Capture): CaptureSummary {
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
  open = { browser, summary, found: { explain: findings } };
  return summary;
}

const runner = (): LaunchRunner => ({
  devices: () => main.devices(),
  run: (request) => main.run(request),
  check: (request) => main.check(request),
  disposed: startWork(),
});

const calls = {
  async record(command: string[], folder: string, options: Omit<RecordOptions, 'signal' | 'output'>) {
    let text = '';
    const output = (more: string) => void (text = (text + more).slice(-MOST_CHARACTERS));
    const tell = () => {
      if (text) void main.output(text);
      text = '';
    };
    const timer = setInterval(tell, TELLING_MS);
    try {
      return browse(folder, await record(command, folder, { ...options, signal: startWork(), output }));
    } finally {
      clearInterval(timer);
      tell();
    }
  },
  open: async (folder: string) => browse(folder, await readCapture(folder)),
  stop: () => working?.abort(),

  listCalls: (query: CallQuery, start: number, count: number) => current().browser.listCalls(query, start, count),
  findCall: (query: CallQuery, call: number) => current().browser.findCall(query, call),
  listMemories: (start: number, count: number) => current().browser.listMemories(start, count),
  details: (call: number) => current().browser.details(call),
  hostSource(call: number, depth: number) {
    const { browser, summary } = current();
    const frame = browser.capture.stacks[browser.capture.calls[call]?.stack ?? -1]?.[depth];
    return frame && excerptAt(summary.folder, frame);
  },
  spans: (from: number, to: number, columns: number) =>
    current().browser.timeline.lanes.map(({ spans }) => spansInColumns(spans, from, to, columns)),
  projectOf(call: number) {
    const { browser, summary } = current();
    const { project, leftOut = 'it is no launch' } = browser.launches.get(call) ?? {};
    if (project) return join(summary.folder, project);
    return fail('capture-incomplete', {
      message: `Call ${call + 1} has no project: ${leftOut}.`,
      fix: 'Pick another launch, or capture again without filters.',
    });
  },

  async check() {
    const { browser, summary } = current();
    return withFindings({ check: await checkLaunches(runner(), summary.folder, browser.capture) });
  },
  async replay(device: string) {
    const { browser, summary } = current();
    const { launches, findings } = await replay(runner(), summary.folder, browser.capture, { device });
    const same = launches.filter(({ identical }) => identical).length;
    const verdict = `${same} of ${launches.length} identical on ${launches[0]?.device ?? 'the device'}`;
    return { ...withFindings({ replay: findings }), verdict };
  },
  writeReport(path: string) {
    const { browser, summary } = current();
    return writeCaptureReport(path, summary.folder, browser.capture, summary.findings);
  },
};

export type CaptureCalls = typeof calls;

/** A failure's findings cross to another thread only as data. */
const gate = {
  answer: (name: keyof CaptureCalls, parameters: unknown[]) =>
    attempt(() => (calls[name] as (...given: unknown[]) => unknown)(...parameters)),
};

export type CaptureThread = typeof gate;

const main = createBirpc<MainThread, CaptureThread>(gate, {
  post: (message) => parentPort!.postMessage(message),
  on: (listener) => parentPort!.on('message', listener),
  timeout: -1,
});
