/** Answers the window's questions about one capture. */
import { worstFirst, type Finding, type Severity } from '../../findings/finding.js';
import { addTo, groupBy } from '../../maps.js';
import { flagsIn } from '../format/constants.js';
import type { Capture } from '../format/schema.js';
import { isBuild, isLaunch, objectsOf } from '../trace/objects.js';
import { isCommand } from '../trace/order.js';
import { usesOf } from '../trace/uses.js';
import { callRow, describeCall, describeMemory, deviceMs, launchesOf, type LaunchSummary } from './calls.js';
import { historiesOf, type MemoryEvent, type MemoryHistory } from './history.js';
import type { CallDetails, CallQuery, ListedCall, ListedMemory, MemoryUse, Stretch } from './protocol.js';
import type { Timeline } from './timeline.js';

const OBJECTS = ['context', 'device', 'queue', 'program', 'kernel', 'memory', 'from', 'to', 'object', 'made', 'event'];
/** What the details show in another way, or what says nothing to a person. */
const UNLISTED = new Set([
  ...['name', 'stack', 'status', 'start', 'entered', 'spent', 'end', 'ran', 'process', 'thread', 'log', 'digest'],
  ...['before', 'after', 'storage', 'limits', 'kernels', 'formats', 'groups', 'hostRange', 'leftOut', 'obstacle'],
]);

function deedOf({ action, from, to, parameter }: MemoryEvent, { bytes, name }: MemoryHistory): string {
  const part = from !== undefined && to !== undefined && to - from < bytes ? ` bytes ${from} to ${to - 1}` : '';
  return `${action}s${part}${parameter && parameter !== name ? ` as ${parameter}` : ''}`;
}

function deedsOf(history: MemoryHistory, events: MemoryEvent[]): string {
  return [...new Set(events.map((event) => deedOf(event, history)))].join(', ');
}

function stretchOf<Item, Row>(all: Item[], start: number, count: number, rowOf: (item: Item) => Row): Stretch<Row> {
  return { total: all.length, start, rows: all.slice(start, start + count).map(rowOf) };
}

export class CaptureBrowser {
  readonly launches: Map<number, LaunchSummary>;
  private readonly histories: MemoryHistory[];
  private readonly historiesByCall = new Map<number, MemoryHistory[]>();
  private readonly severities = new Map<number, Severity>();
  private readonly mentions = new Map<number, number[]>();
  /** What each call is searched in, once it has been. */
  private readonly texts: string[] = [];
  private last?: { key: string; calls: number[]; deedAt?: (call: number) => string };

  constructor(
    readonly capture: Capture,
    readonly timeline: Timeline,
  ) {
    this.launches = new Map(launchesOf(capture).map((launch) => [launch.call, launch]));
    this.histories = historiesOf(capture);
    for (const history of this.histories) {
      const direct = history.events.flatMap(({ call, through }) => (through ? [] : call));
      for (const call of new Set(direct)) addTo(this.historiesByCall, call, history);
    }
  }

  /** Marks the calls that they are about, and gives them in the order that details count them in. */
  mark(unsorted: Finding[]): Finding[] {
    const findings = worstFirst(unsorted);
    this.severities.clear();
    this.mentions.clear();
    this.last = undefined;
    findings.forEach(({ calls: [first, ...others] = [], severity }, place) => {
      if (!first) return;
      if (!this.severities.has(first.call)) this.severities.set(first.call, severity);
      for (const call of new Set([first, ...others].map((each) => each.call))) addTo(this.mentions, call, place);
    });
    return findings;
  }

  listCalls(query: CallQuery, start: number, count: number): Stretch<ListedCall> {
    const { calls, deedAt } = this.matching(query);
    return stretchOf(calls, start, count, (call) => ({ ...this.listed(call), deed: deedAt?.(call) }));
  }

  findCall(query: CallQuery, call: number): number {
    return this.matching(query).calls.indexOf(call);
  }

  listMemories(start: number, count: number): Stretch<ListedMemory> {
    return stretchOf(this.histories, start, count, (history) => {
      const { id, name, made, events } = history;
      const times = (wanted: string) => events.filter(({ action }) => action === wanted).length;
      return { id, name, made, about: describeMemory(history), writes: times('write'), reads: times('read') };
    });
  }

  details(call: number): CallDetails {
    const { stack, log } = this.capture.calls[call]!;
    return {
      ...this.listed(call),
      stack: this.capture.stacks[stack] ?? [],
      facts: this.factsOf(call),
      log: log?.trim() || undefined,
      launch: this.launches.get(call),
      memories: (this.historiesByCall.get(call) ?? []).map((history) => this.useOf(history, call)),
      findings: this.mentions.get(call) ?? [],
      spans: this.timeline.lanes.flatMap(({ spans }, lane) =>
        spans.filter((span) => span.call === call && span.activity !== 'recorder').map((span) => ({ ...span, lane })),
      ),
    };
  }

  private listed(call: number): ListedCall {
    const given = this.capture.calls[call]!;
    const { start, spent, status } = given;
    return {
      ...callRow(this.capture, call),
      atMs: start / 1e6,
      ms: deviceMs(given) ?? (spent && spent / 1e6),
      activity: isLaunch(given) ? 'kernel' : isBuild(given) ? 'build' : isCommand(given) ? 'transfer' : 'call',
      severity: this.severities.get(call) ?? (status === 0 ? undefined : 'note'),
    };
  }

  private textOf(call: number): string {
    if (this.texts[call] !== undefined) return this.texts[call];
    const { name, about, outcome, place } = callRow(this.capture, call);
    const where = place ? `${place.file.split('/').at(-1)}:${place.line}` : '';
    return (this.texts[call] = `#${call + 1} ${name} ${about} ${outcome} ${where}`.toLowerCase());
  }

  private matching(query: CallQuery): NonNullable<typeof this.last> {
    const key = JSON.stringify(query);
    if (this.last?.key === key) return this.last;
    const { calls } = this.capture;
    const words = query.words.toLowerCase().match(/\S+/g) ?? [];
    const isOfKind = {
      all: () => true,
      commands: (call: number) => isCommand(calls[call]!),
      launches: (call: number) => this.launches.has(call),
      builds: (call: number) => isBuild(calls[call]!),
      problems: (call: number) => this.mentions.has(call) || calls[call]!.status !== 0,
    }[query.kind];
    const history = this.histories.find(({ id }) => id === query.memory);
    const events = groupBy(history?.events ?? [], ({ call }) => call);
    const among = [...(history ? events : calls).keys()];
    return (this.last = {
      key,
      calls: among.filter((call) => isOfKind(call) && words.every((word) => this.textOf(call).includes(word))),
      deedAt: history && ((call) => deedsOf(history, events.get(call)!)),
    });
  }

  private useOf(history: MemoryHistory, call: number): MemoryUse {
    const { id, name, events } = history;
    const own = events.filter((event) => event.call === call);
    const rowOf = (event?: MemoryEvent) => event && callRow(this.capture, event.call);
    return {
      id,
      name,
      about: describeMemory(history),
      deed: deedsOf(history, own),
      writtenBy: rowOf(events.findLast((event) => event.call < call && event.action === 'write')),
      readBy: rowOf(events.find((event) => event.call > call && event.action === 'read')),
    };
  }

  private factsOf(call: number): CallDetails['facts'] {
    const { launches, kernels } = objectsOf(this.capture);
    const settings = launches.get(call)?.arguments ?? [];
    const { names } = usesOf(this.capture);
    const argumentFacts = [...settings].flatMap((setting): CallDetails['facts'] => {
      const [, name, value] =
        /: (.*?) = (.*)/.exec(setting === undefined ? '' : describeCall(this.capture, setting)) ?? [];
      return name && value ? [[name, value]] : [];
    });
    const show = (key: string, value: unknown): string => {
      if (Array.isArray(value)) return value.join(', ');
      if (typeof value !== 'number') return String(value);
      if (OBJECTS.includes(key))
        return names.get(value) ?? kernels.get(value)?.name ?? (value ? `object ${value}` : 'NULL');
      if (key === 'flags' && this.capture.calls[call]!.storage) return flagsIn(value).join(' | ') || '0';
      return key === 'host' ? (value ? `0x${value.toString(16)}` : 'NULL') : String(value);
    };
    const recorded = Object.entries(this.capture.calls[call]!).filter(([key]) => !UNLISTED.has(key));
    const facts = recorded.map(([key, value]): [string, string] => [key, show(key, value)]);
    return [...argumentFacts, ...facts.filter(([, value]) => value)];
  }
}
