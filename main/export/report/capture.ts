/** A capture as a page to send, and as a trace for chrome://tracing and Perfetto. Neither holds a buffer's contents. */
import { basename } from 'node:path';
import type { Capture } from '../../../common/capture/format/schema.js';
import { objectsOf } from '../../../common/capture/trace/objects.js';
import { callRow, describeCall, describeMemory } from '../../../common/capture/views/calls.js';
import { historiesOf, type MemoryEvent } from '../../../common/capture/views/history.js';
import { kernelsTable, sharesTable, showEnding } from '../../../common/capture/views/tables.js';
import { ACTIVITIES, timelineOf, type Activity, type Timeline } from '../../../common/capture/views/timeline.js';
import { chart, label, tip } from '../../../common/charts/frame.js';
import { element, type Content } from '../../../common/charts/markup.js';
import { tableMarkup } from '../../../common/charts/table.js';
import type { Finding } from '../../../common/findings/finding.js';
import { showMs } from '../../../common/profile/figures.js';
import { page } from './page.js';
import { findingsSection, muted, placeOf, section } from './parts.js';

const MAX_ROWS = 2000;
const MAX_EVENTS = 12;
const [WIDTH, LANE] = [860, 34];

const COLOURS: Partial<Record<Activity, string>> = {
  kernel: 'var(--accent)',
  transfer: 'var(--good)',
  build: 'var(--warning)',
  wait: 'var(--muted)',
  call: 'var(--text)',
  recorder: 'var(--border)',
};

const rest = (count: number, things: string) =>
  count > MAX_ROWS && muted(`The first ${MAX_ROWS} of ${count} ${things}.`);

function timelineChart({ lanes, ms }: Timeline): Content {
  const shown = lanes.slice(0, 24);
  const rows = shown.map(({ name, spans }, row) => {
    const drawn: Partial<Record<Activity, number>> = {};
    const bars = spans.map(({ activity, from, to, name: title }) => {
      const [x, end] = [from, to].map((each) => (each / ms) * WIDTH) as [number, number];
      // Of the spans that fall into one pixel, one is drawn.
      if (end < (drawn[activity] ?? 0)) return undefined;
      drawn[activity] = Math.max(end, x + 1);
      const box = {
        x: x.toFixed(1),
        y: row * LANE + 15,
        width: Math.max(1, end - x).toFixed(1),
        height: 14,
        fill: COLOURS[activity],
      };
      return element('rect', box, tip(`${title}: ${showMs(to - from)}`));
    });
    return [label(0, row * LANE + 7, name, 'start'), bars];
  });
  const bottom = shown.length * LANE + 8;
  const legend = Object.entries(COLOURS).map(([activity, colour]) =>
    element(
      'span',
      {},
      element('span', { style: `color: ${colour}` }, '■ '),
      activity === 'wait' ? 'Waits' : ACTIVITIES[activity as Activity],
    ),
  );
  const ends = [label(0, bottom, '0', 'start'), label(WIDTH, bottom, showMs(ms), 'end')];
  return [chart('Timeline', WIDTH, bottom + 8, rows, ends), element('div', { class: 'abreast muted' }, legend)];
}

function memoriesTable(capture: Capture): Content {
  const { launches } = objectsOf(capture);
  const histories = historiesOf(capture);
  const who = (events: MemoryEvent[], wanted: MemoryEvent['action']) => {
    const doers = events.flatMap(({ action, call }) =>
      action === wanted ? (launches.get(call)?.kernel.name ?? capture.calls[call]!.name) : [],
    );
    return [...new Set(doers)].slice(0, MAX_EVENTS).join(', ');
  };
  const rows = histories.slice(0, MAX_ROWS).map((memory) => {
    const { name, made, events } = memory;
    return [
      name,
      describeMemory(memory),
      placeOf(callRow(capture, made).place),
      who(events, 'write'),
      who(events, 'read'),
    ];
  });
  const head = ['Memory', 'Size', 'Created at', 'Written by', 'Read by'];
  return [tableMarkup({ head, rows, words: [0, 2, 3, 4] }), rest(histories.length, 'objects')];
}

function callsTable(capture: Capture): Content {
  const rows = capture.calls.slice(0, MAX_ROWS).map((_, index) => {
    const { name, about, outcome, place } = callRow(capture, index);
    return [String(index), name, about, placeOf(place), outcome];
  });
  return [
    tableMarkup({ head: ['', 'Call', 'About', 'At', 'Failure'], rows, words: [1, 2, 3, 4] }),
    rest(capture.calls.length, 'calls'),
  ];
}

export function capturePage(capture: Capture, findings: Finding[]): string {
  const timeline = timelineOf(capture);
  const title = `Capture of ${basename(capture.command[0]!)}`;
  const devices = new Set(
    [...objectsOf(capture).devices.values()].map(({ name, driverVersion }) => `${name} (driver ${driverVersion})`),
  );
  return page(title, [`${capture.command.join(' ')} ${showEnding(capture)}`, ...devices].join(' · '), [
    findingsSection(findings),
    section('Kernels', tableMarkup(kernelsTable(capture))),
    timeline.ms > 0 && section('Time', timelineChart(timeline), tableMarkup(sharesTable(timeline))),
    section('Memory', memoriesTable(capture)),
    section('Calls', callsTable(capture)),
  ]);
}

export function captureTrace(capture: Capture): string {
  const events = timelineOf(capture).lanes.flatMap(({ name: lane, process, spans }, row) => {
    const where = { pid: process + 1, tid: row + 1 };
    const slices = spans.map(({ name, activity, from, to, call }) => {
      const at = placeOf(capture.stacks[capture.calls[call]!.stack]?.[0]);
      const args = activity === 'recorder' ? undefined : { call, about: describeCall(capture, call), at };
      return { ph: 'X', name, cat: activity, ...where, ts: 1000 * from, dur: 1000 * (to - from), args };
    });
    return [{ ph: 'M', name: 'thread_name', ...where, args: { name: lane } }, ...slices];
  });
  return `{"displayTimeUnit":"ms","traceEvents":[\n${events.map((each) => JSON.stringify(each)).join(',\n')}\n]}\n`;
}
