/** Plays a work-group's writes back, to give its local memory as it stands at each barrier. */
import type { CType } from '../source/facts.js';
import type { Variable } from '../source/syntax/tree.js';
import { NOTE, SAMPLED, wordsFor } from '../source/variants/trace/tape.js';
import type { GroupCopy, TraceStep, Value } from './trace.js';
import { extentOf, readValue } from './values.js';

/** In all barriers together. An array that has not changed since the last is not counted again. */
const MAX_SHOWN_BYTES = 1 << 23;
const NOBODY = -1;

/** An asynchronous copy into local memory. Every work-item of the group makes the same call, so any one's tape tells of it. */
export interface Copy {
  writer: GroupCopy;
  region: number;
  offset: number;
  /** The buffer's region, and the byte of each element that a strided copy reads, or else of the first. */
  from: { region: number; offsets: number[]; elementBytes: number } | undefined;
}

/** A byte of a buffer, or a read of an image by the numbers of its handles. */
export type Origin =
  { region: number; offset: number } | { image: number; sampler: number | undefined; coordinate: number[] };

function originOfSample(note: Uint32Array): Origin {
  const source = note[NOTE.source]!;
  const { buffer } = note.slice(NOTE.sourceOffset, NOTE.sourceZ + 1);
  const field = (shift: number) => (source >> shift) & ((1 << SAMPLED.bits) - 1);
  return {
    image: field(SAMPLED.bits),
    sampler: field(0) ? field(0) - 1 : undefined,
    coordinate: [...(source & SAMPLED.isFloating ? new Float32Array(buffer) : new Int32Array(buffer))],
  };
}

function originInCopy({ offset: start, from }: Copy, offset: number): Origin | undefined {
  if (!from) return undefined;
  const { region, offsets, elementBytes } = from;
  const element = Math.min(Math.floor((offset - start) / elementBytes), offsets.length - 1);
  return { region, offset: offsets[element]! + offset - start - element * elementBytes };
}

class Area {
  readonly type: CType;
  private readonly bytes: Uint8Array;
  private readonly writers: Int32Array;
  /** For each byte, one more than where the note of its last write starts. */
  readonly notes: Uint32Array;
  private shown: { values: Value; writers: Value } | undefined;

  constructor(
    readonly variable: Variable,
    boundBytes: number,
    /** By where their notes start. */
    private readonly copies: ReadonlyMap<number, Copy>,
  ) {
    const { type } = variable;
    const length = type.kind === 'pointer' ? Math.floor(boundBytes / extentOf(type.target).size) : 0;
    this.type = type.kind === 'pointer' ? { kind: 'array', element: type.target, length } : type;
    this.bytes = new Uint8Array(extentOf(this.type).size);
    this.writers = new Int32Array(this.bytes.length).fill(NOBODY);
    this.notes = new Uint32Array(this.bytes.length);
  }

  get cost(): number {
    return this.shown ? 0 : this.bytes.length;
  }

  write(offset: number, bytes: Uint8Array, writer: number, note: number): void {
    if (offset + bytes.length > this.bytes.length) return;
    this.bytes.set(bytes, offset);
    this.writers.fill(writer, offset, offset + bytes.length);
    this.notes.fill(note + 1, offset, offset + bytes.length);
    this.shown = undefined;
  }

  show(): { values: Value; writers: Value } {
    const isSet = (offset: number) => this.writers[offset] !== NOBODY;
    return (this.shown ??= {
      values: readValue(this.type, new DataView(this.bytes.buffer), { isSet }),
      writers: this.writersOf(this.type, 0),
    });
  }

  private writersOf(type: CType, at: number): Value {
    if (type.kind !== 'array') {
      const byte = this.writers.subarray(at, at + extentOf(type).size).findIndex((writer) => writer !== NOBODY);
      return byte < 0 ? null : (this.copies.get(this.notes[at + byte]! - 1)?.writer ?? this.writers[at + byte]!);
    }
    const { size } = extentOf(type.element);
    return Array.from({ length: type.length ?? 0 }, (_, i) => this.writersOf(type.element, at + i * size));
  }
}

export interface SharedWrites {
  words: Uint32Array;
  /** The barriers after this many have lost writes. */
  wholeEpochs: number;
}

export class LocalMemory {
  private readonly areas = new Map<number, Area>();
  /** Where each note starts, the last to happen first. */
  private readonly pending: number[] = [];
  /** Since the last barrier, by their regions and offsets. */
  private readonly started = new Map<string, Copy>();
  private readonly copies = new Map<number, Copy>();
  private epoch = 0;
  private budget = MAX_SHOWN_BYTES;

  constructor(
    roots: Variable[],
    private readonly writes: SharedWrites,
    bytesBoundTo: (name: string) => number,
  ) {
    for (const [region, root] of roots.entries())
      if ((root.type.kind === 'pointer' ? root.type.space : root.space) === 'local')
        this.areas.set(region, new Area(root, bytesBoundTo(root.name), this.copies));
    const { words } = writes;
    for (let at = 0; at + NOTE.value <= words.length; at += NOTE.value + wordsFor(words[at + NOTE.bytes]!))
      if (words[at + NOTE.order] && at + NOTE.value + wordsFor(words[at + NOTE.bytes]!) <= words.length)
        this.pending.push(at);
    const later = (field: number, a: number, b: number) => words[b + field]! - words[a + field]!;
    this.pending.sort((a, b) => later(NOTE.epoch, a, b) || later(NOTE.order, a, b));
  }

  startCopy(copy: Copy): void {
    this.started.set(`${copy.region} ${copy.offset}`, copy);
  }

  /** The work-item itself has written there since the last barrier. */
  overwrite(region: number, offset: number, bytes: number): void {
    this.areas.get(region)?.notes.fill(0, offset, offset + bytes);
  }

  /** What a byte had been loaded from by the last barrier. */
  originOf(region: number, offset: number): Origin | undefined {
    const at = this.epoch > this.writes.wholeEpochs || this.budget < 0 ? 0 : this.areas.get(region)?.notes[offset];
    if (!at) return undefined;
    const [note, copy] = [this.writes.words.subarray(at - 1), this.copies.get(at - 1)];
    if (copy) return originInCopy(copy, offset);
    if (!note[NOTE.source]) return undefined;
    if (note[NOTE.source]! & SAMPLED.isImage) return originOfSample(note);
    const within = ((offset - note[NOTE.offset]!) * note[NOTE.sourceBytes]!) / note[NOTE.bytes]!;
    return { region: note[NOTE.source]! - 1, offset: note[NOTE.sourceOffset]! + Math.floor(within) };
  }

  /** Gives nothing past the limits of what is kept. */
  atNextBarrier(): Pick<TraceStep, 'local' | 'localWriters'> | undefined {
    const { words, wholeEpochs } = this.writes;
    if (++this.epoch > wholeEpochs || this.budget < 0) return undefined;
    // The first work-item notes a copy for the group, and settles it after any write of its own to that place.
    const noted = new Map<Copy, number>();
    while (this.pending.length && words[this.pending.at(-1)! + NOTE.epoch]! < this.epoch) {
      const at = this.pending.pop()!;
      const note = words.subarray(at);
      const bytes = new Uint8Array(note.buffer, note.byteOffset + 4 * NOTE.value, note[NOTE.bytes]);
      this.areas.get(note[NOTE.region]!)?.write(note[NOTE.offset]!, bytes, note[NOTE.writer]!, at);
      const copy = note[NOTE.writer] === 0 && this.started.get(`${note[NOTE.region]} ${note[NOTE.offset]}`);
      if (copy) noted.set(copy, at);
    }
    for (const [copy, at] of noted) this.copies.set(at, copy);
    this.started.clear();
    const areas = [...this.areas.values()];
    for (const { cost } of areas) this.budget -= cost;
    const each = (part: 'values' | 'writers') =>
      Object.fromEntries(areas.map((area) => [area.variable.name, area.show()[part]]));
    return { local: each('values'), localWriters: each('writers') };
  }
}
