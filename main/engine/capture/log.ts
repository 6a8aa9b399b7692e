/** Reads one process's log, as native/recorder writes it: handles become ids, and each call's lines are joined. */
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import type { Call, Frame, Manifest } from '../../../common/capture/format/schema.js';
import { tried } from '../../../common/findings/failure.js';
import { addTo } from '../../../common/maps.js';

export interface NativeFrame {
  module: string;
  address: number;
}

export interface LoggedHeader {
  /** The path of the header that includes it, or nothing for the source. */
  from: string;
  name: string;
  path: string;
  text: string;
}

/** `text` and a snapshot's `file` name files beside the log. */
export interface LoggedCall extends Call {
  script?: number;
  text?: string;
  headers?: LoggedHeader[];
  waited?: number;
  took?: number;
}

export interface ProcessLog {
  /** Its working folder. */
  folder: string;
  drivers: Manifest['drivers'];
  calls: LoggedCall[];
  nativeStacks: Map<number, NativeFrame[]>;
  pythonStacks: Map<number, Frame[]>;
}

type Line =
  | LoggedCall
  | (Partial<LoggedCall> & { on: number })
  | { nativeStack: number; frames: NativeFrame[] }
  | { pythonStack: number; frames: Frame[] }
  | { driver: string; problem: string }
  | { folder: string };

const HANDLES = ['context', 'device', 'queue', 'program', 'kernel', 'memory', 'from', 'to', 'object'] as const;
const HANDLE_LISTS = ['devices', 'objects', 'waits'] as const;

/** A driver hands out a freed address again, so what one means depends on when it is used. */
class Handles {
  readonly #meanings = new Map<number, { since: number; id: number }[]>();

  constructor(private readonly newId: () => number) {}

  make(address: number, since: number): number {
    const id = this.newId();
    addTo(this.#meanings, address, { since, id });
    return id;
  }

  known(address: number, call: number): number | undefined {
    return this.#meanings.get(address)?.findLast(({ since }) => since <= call)?.id;
  }

  /** One that no recorded call has made is a device, an extension's object, or nonsense. */
  idOf(address: number, call: number): number {
    return address && (this.known(address, call) ?? this.make(address, 0));
  }

  rename(line: Partial<LoggedCall>, call: number, callsBegun: number): void {
    for (const key of HANDLES) if (line[key]) line[key] = this.idOf(line[key], call);
    for (const key of HANDLE_LISTS) if (line[key]) line[key] = line[key].map((each) => this.idOf(each, call));
    for (const each of line.limits ?? []) each.id = this.idOf(each.id, call);
    for (const each of [line.before ?? [], line.after ?? []].flat()) each.memory = this.idOf(each.memory, call);
    if (line.storage?.parent) line.storage.parent = this.idOf(line.storage.parent, call);
    const handle =
      line.value?.length === 16 && this.known(Number(Buffer.from(line.value, 'hex').readBigUInt64LE()), call);
    if (handle) line.object = handle;
    for (const each of line.kernels ?? []) each.id = this.make(each.id, callsBegun);
    if (line.made) line.made = line.kernels?.[0]?.id ?? this.make(line.made, callsBegun);
    if (line.event) line.event = this.make(line.event, callsBegun);
  }
}

/** `firstCall` is the place of its first call in the capture. */
export async function readLog(path: string, firstCall: number, newId: () => number): Promise<ProcessLog> {
  const log: ProcessLog = { folder: '', drivers: [], calls: [], nativeStacks: new Map(), pythonStacks: new Map() };
  const { calls } = log;
  const handles = new Handles(newId);
  for await (const text of createInterface({ input: createReadStream(path) })) {
    // The file ends in zeros, perhaps after a line that the program's death or a full disk cut short.
    const line = text.includes('\0') ? undefined : tried(() => JSON.parse(text) as Line);
    if (!line) break;
    if ('on' in line) {
      const { on, ...fields } = line;
      handles.rename(fields, on, calls.length);
      if (fields.changedBy !== undefined) fields.changedBy += firstCall;
      Object.assign(calls[on]!, fields);
    } else if ('name' in line) {
      handles.rename(line, calls.length, calls.length);
      calls.push(line);
    } else if ('nativeStack' in line) log.nativeStacks.set(line.nativeStack, line.frames);
    else if ('pythonStack' in line) log.pythonStacks.set(line.pythonStack, line.frames);
    else if ('driver' in line) log.drivers.push({ name: line.driver, problem: line.problem || undefined });
    else log.folder = line.folder;
  }
  return log;
}
