/** Turns the events on a tape into steps. */
import { keptIn } from '../maps.js';
import { bytesBoundTo, samplersOf } from '../plan/bound.js';
import { memoryOf, type PassPlan } from '../plan/plan.js';
import { changesOf, definitionOf } from '../source/analysis/accesses.js';
import type { ImageUse } from '../source/analysis/reach.js';
import type { CType, SamplerSettings } from '../source/facts.js';
import {
  contains,
  spaceOfRoot,
  tokenAt,
  variableOf,
  type Call,
  type Expression,
  type Extent,
  type FunctionNode,
  type Variable,
} from '../source/syntax/tree.js';
import { isArithmetic, spell } from '../source/syntax/types.js';
import type { Mark } from '../source/variants/trace/marks.js';
import { ACCESS, MAX_VALUE_BYTES, TOUCH, wordsFor } from '../source/variants/trace/tape.js';
import { targetsOf, type TracedKernel } from '../source/variants/trace/traced-kernel.js';
import { leftByAtomic } from './atomics.js';
import { LocalMemory, type Copy, type Origin, type SharedWrites } from './local-memory.js';
import { indicesOf, pathTo } from './paths.js';
import { pixelOfByte, pixelOfCoordinate, type Voxel } from './pixels.js';
import type { SourceRange, Trace, TracedAccess, TracedLoop, TracedVariable, TraceStep, Value } from './trace.js';
import { extentOf, innermostOf, readValue } from './values.js';

type MarkOf<Kind extends Mark['kind']> = Mark & { kind: Kind };

export interface Recording {
  kernel: TracedKernel;
  plan: PassPlan;
  events: Uint32Array;
  shared: SharedWrites;
  watches: readonly string[];
  /** Steps in any other file name it. */
  mainFile: string | undefined;
  /** Added to the z of each pixel. */
  slice: number;
}

interface Frame {
  owner: FunctionNode;
  /** The step that it is in the middle of. */
  at: MarkOf<'step' | 'enter'>;
  call?: Call;
  loops: { node: MarkOf<'round'>['loop']; run: TracedLoop }[];
}

const SPACES = ['global', 'local', 'private', 'constant'] as const;

class Playback {
  readonly steps: TraceStep[] = [];
  readonly scopes: TracedVariable[][] = [];
  readonly loops: TracedLoop[] = [];
  private readonly frames: Frame[] = [];
  private readonly blanks = new Map<Mark, Omit<TraceStep, 'depth' | 'values'>>();
  private readonly scopeNumbers = new Map<string, number>();
  private readonly places = new Map<Variable, bigint>();
  private readonly targets = new Map<Variable | Expression, Variable[]>();
  private readonly lastValues = new Map<Variable, string>();
  /** The bytes that have been written, in private arrays that start without values. */
  private readonly written = new Map<Variable, Uint8Array>();
  private readonly coordinates = new Map<ImageUse, Value>();
  /** The accesses and operands of each call of a built-in function, until an atomic one has its result. */
  private readonly calls = new Map<Call, { read?: TracedAccess; write?: TracedAccess; operands: Value[] }>();
  /** What the asynchronous copy at hand reads, which is on the tape before what it writes. */
  private copied: Copy['from'];
  private readonly localMemory: LocalMemory;

  constructor(private readonly recording: Recording) {
    const { kernel, events, shared, plan } = recording;
    this.localMemory = new LocalMemory(kernel.roots, shared, (name) => bytesBoundTo(plan, name));
    for (let at = 0; at < events.length; at += 2 + wordsFor(events[at + 1]!)) {
      const [mark, bytes] = [
        events[at]!,
        new DataView(events.buffer, events.byteOffset + 4 * (at + 2), events[at + 1]),
      ];
      if (mark & (ACCESS.read | ACCESS.write)) this.touch(mark, bytes);
      else this.take(kernel.marks[mark]!, bytes);
    }
  }

  private get frame(): Frame {
    return this.frames.at(-1)!;
  }

  private get step(): TraceStep {
    return this.steps.at(-1)!;
  }

  private rangeOf({ first, last }: Extent): SourceRange {
    const { unit } = this.recording.kernel.reach;
    const tokens = unit.tokens.slice(first, last + 1).filter(({ file }) => file === tokenAt(unit, first).file);
    // A macro's arguments keep their own places, so the first token need not be the leftmost.
    const start = tokens.reduce((a, b) => ((b.line - a.line || b.column - a.column) < 0 ? b : a));
    const end = tokens.reduce((a, b) => ((b.endLine - a.endLine || b.endColumn - a.endColumn) > 0 ? b : a));
    const { file, line, column } = start;
    return {
      ...(file !== this.recording.mainFile && { file }),
      line,
      column,
      endLine: end.endLine,
      endColumn: end.endColumn,
    };
  }

  private blankOf(mark: Frame['at']): Omit<TraceStep, 'depth' | 'values'> {
    const known = this.blanks.get(mark);
    if (known) return known;
    const { owner, scope } = mark;
    const key = scope.map(({ at }) => at).join();
    if (!this.scopeNumbers.has(key))
      this.scopeNumbers.set(
        key,
        this.scopes.push(scope.map(({ at, name, type }) => ({ id: at, name, type: spell(type) }))) - 1,
      );
    const piece = mark.kind === 'step' ? mark.piece : undefined;
    const isCondition = piece?.kind === 'condition' || piece?.kind === 'selector';
    const blank = {
      ...this.rangeOf(piece?.node ?? { first: owner.at, last: owner.at }),
      function: owner.name,
      kind: mark.kind === 'enter' ? 'enter' : isCondition ? 'condition' : mark.isBarrier ? 'barrier' : 'statement',
      scope: this.scopeNumbers.get(key)!,
    } as const;
    this.blanks.set(mark, blank);
    return blank;
  }

  private addStep(resumes: boolean): void {
    const { frame, steps } = this;
    const node = frame.at.kind === 'step' ? frame.at.piece.node : undefined;
    steps.push({ ...this.blankOf(frame.at), depth: this.frames.length - 1, ...(resumes && { resumes }), values: {} });
    frame.loops = frame.loops.filter((loop) => node && contains(loop.node, node));
    for (const { node: loop, run } of frame.loops) {
      run.last = steps.length - 1;
      if (contains(loop.body, node!)) run.rounds.at(-1)!.last = run.last;
    }
  }

  /** No event tells of a return: the next one is simply the caller's. */
  private returnTo(owner: FunctionNode, resumes = true): void {
    if (this.frame.owner === owner) return;
    while (this.frames.length > 1 && this.frame.owner !== owner) this.frames.pop();
    if (resumes) this.addStep(true);
  }

  private startRound({ loop }: MarkOf<'round'>): void {
    const { frame, steps } = this;
    frame.loops = frame.loops.filter(({ node }) => contains(node, loop));
    if (frame.loops.at(-1)?.node !== loop) {
      const isInHead = ({ depth, line, column }: TraceStep) => {
        const head = this.rangeOf({ first: loop.first, last: loop.body.first - 1 });
        return (
          depth === this.frames.length - 1 && (line - head.line || column - head.column) > 0 && line <= head.endLine
        );
      };
      let first = steps.length;
      while (first > steps.length - 2 && first > 0 && isInHead(steps[first - 1]!)) first--;
      const run = {
        line: this.rangeOf({ first: loop.first, last: loop.first }).line,
        depth: this.frames.length - 1,
        first,
        last: steps.length - 1,
        rounds: [],
      };
      frame.loops.push({ node: loop, run });
      this.loops.push(run);
    }
    frame.loops.at(-1)!.run.rounds.push({ first: steps.length, last: steps.length - 1 });
  }

  private take(mark: Mark, bytes: DataView): void {
    if (mark.kind === 'enter') {
      this.frames.push({ owner: mark.owner, at: mark, loops: [] });
      for (const array of this.written.keys()) if (array.owner === mark.owner) this.written.delete(array);
      this.addStep(false);
      return;
    }
    this.returnTo(mark.owner, mark.kind !== 'step');
    const { frame, step } = this;
    const value = 'type' in mark && bytes.byteLength ? readValue(mark.type, bytes) : null;
    switch (mark.kind) {
      case 'step':
        frame.at = mark;
        for (const array of this.written.keys())
          if (array.owner === mark.owner && mark.piece.node.last < array.at) this.written.delete(array);
        this.addStep(false);
        break;
      case 'round':
        this.startRound(mark);
        break;
      case 'variable':
        this.setVariable(mark, bytes);
        break;
      case 'pixel':
        this.touchImage(mark.use, value);
        break;
      case 'call':
        frame.call = mark.call;
        break;
      case 'barrier':
        Object.assign(step, this.localMemory.atNextBarrier());
        break;
      case 'place':
        this.places.set(mark.variable, bytes.getBigUint64(0, true));
        break;
      case 'target':
        step.values[mark.text] = value;
        break;
      case 'outcome':
        step.outcome = frame.at.kind === 'step' && frame.at.piece.kind === 'condition' ? value !== 0 : value;
        break;
      case 'result':
        step.returned = value;
        break;
      case 'operand':
        this.callOf(mark.call).operands.push(value);
        break;
      case 'found':
        this.endAtomic(mark, value);
        break;
      case 'coordinate':
        this.coordinates.set(mark.use, value);
        break;
      case 'watch':
        (step.watches ??= {})[this.recording.watches[mark.watch]!] = this.watched(mark.operand, bytes);
        break;
      case 'end':
    }
  }

  private callOf(call: Call) {
    return keptIn(this.calls, call, () => ({ operands: [] }));
  }

  private endAtomic({ call, type }: MarkOf<'operand' | 'found'>, found: Value): void {
    const { read, write, operands } = this.callOf(call);
    this.calls.delete(call);
    if (read) read.value = found;
    if (write) write.value = leftByAtomic(call.name, type.scalar, found, operands) ?? write.value;
  }

  private watched(operand: Expression, bytes: DataView): Value {
    if (!bytes.byteLength) return 'outside its memory';
    return this.valueOf(operand.type, bytes, operand, variableOf(operand));
  }

  /** `variable` is given where the bytes are all of one. */
  private valueOf(type: CType, bytes: DataView, source: Variable | Expression, variable?: Variable): Value {
    const { size } = extentOf(type);
    if (innermostOf(type).kind === 'struct' && size && Math.min(size, MAX_VALUE_BYTES) !== bytes.byteLength)
      return 'laid out by an attribute';
    const isMasked =
      variable?.space === 'private' &&
      type.kind === 'array' &&
      !variable.initializer &&
      this.recording.kernel.roots.includes(variable);
    return readValue(type, bytes, {
      isSet: isMasked ? (offset) => !!this.written.get(variable)?.[offset] : undefined,
      pointer: (address, own) =>
        own === type ? this.pointerText(source, address, own.target) : this.storedPointerText(address, own),
    });
  }

  private pointerText(pointer: Variable | Expression, address: bigint, target: CType): string | undefined {
    const { reach } = this.recording.kernel;
    if (!this.targets.has(pointer))
      this.targets.set(pointer, 'kind' in pointer ? [...reach.origins(pointer).roots] : targetsOf(reach, pointer));
    const nearest = this.nearestOf(this.targets.get(pointer)!, address);
    return nearest && `&${pathTo(nearest.root, nearest.offset, target)}`;
  }

  /** Where a pointer in a struct or an array came from is not followed, so it is named by what it lies in. */
  private storedPointerText(address: bigint, { space, target }: CType & { kind: 'pointer' }): string | undefined {
    const alive = [...this.places.keys()].filter(
      (root) => spaceOfRoot(root) === space && (!root.owner || this.frames.some(({ owner }) => owner === root.owner)),
    );
    // Blocks that have ended leave their addresses to later ones.
    const nearest = this.nearestOf(alive.reverse(), address);
    return nearest?.gap === 0 ? `&${pathTo(nearest.root, nearest.offset, target)}` : undefined;
  }

  private nearestOf(roots: Variable[], address: bigint) {
    const offsets = roots.flatMap((root) => {
      const base = this.places.get(root);
      if (base === undefined) return [];
      const offset = Number(BigInt.asIntN(64, address - base));
      const size =
        root.type.kind === 'pointer' ? bytesBoundTo(this.recording.plan, root.name) : extentOf(root.type).size;
      return [{ root, offset, gap: Math.max(0, -offset, offset - size + 1) }];
    });
    return offsets.sort((a, b) => a.gap - b.gap)[0];
  }

  private setVariable({ variable, isSet }: MarkOf<'variable'>, bytes: DataView): void {
    const { name, type } = variable;
    const value = this.valueOf(type, bytes, variable, variable);
    const text = JSON.stringify(value);
    if (isSet || this.lastValues.get(variable) !== text) this.step.values[name] = value;
    this.lastValues.set(variable, text);
    const { at } = this.frame;
    if (type.kind !== 'struct' || at.kind !== 'step') return;
    const changes = changesOf(variable).filter((use) => contains(at.piece.node, use));
    const members = changes.flatMap(({ parent }) => (parent?.kind === 'member' ? parent.name : []));
    if (members.length && members.length === changes.length) (this.step.members ??= {})[name] = [...new Set(members)];
  }

  private addAccess(access: TracedAccess, pixel: Voxel | undefined): void {
    if (pixel) access.pixel = [pixel[0], pixel[1], pixel[2] + this.recording.slice];
    (this.step.accesses ??= []).push(access);
  }

  private touch(mark: number, bytes: DataView): void {
    const { kernel } = this.recording;
    const { node, type: accessed } = kernel.accesses.get(mark & ~(ACCESS.read | ACCESS.write))!;
    this.returnTo(kernel.reach.ownerOf(node)!);
    const field = (word: number) => bytes.getUint32(4 * word, true);
    const [root, space, isStray] = [
      kernel.roots[field(TOUCH.region)]!,
      SPACES[field(TOUCH.space)]!,
      !!field(TOUCH.isDiverted),
    ];
    const offset = Number(bytes.getBigInt64(4 * TOUCH.offset, true));
    const held = new DataView(bytes.buffer, bytes.byteOffset + 4 * TOUCH.value, bytes.byteLength - 4 * TOUCH.value);
    const type: CType = node.kind === 'call' ? accessed : node.type;
    const mode = mark & ACCESS.read ? 'read' : 'write';
    const isReadable = held.byteLength > 0 && (isArithmetic(type) || extentOf(type).size === held.byteLength);
    if (mode === 'write' && space === 'private' && !isStray) {
      const marked = this.written.get(root) ?? new Uint8Array(MAX_VALUE_BYTES);
      this.written.set(root, marked.fill(1, offset, offset + held.byteLength));
    }
    const region = field(TOUCH.region);
    if (node.kind === 'call' && node.name.startsWith('async_'))
      this.followCopy(mode, space, isStray ? undefined : { region, offset }, extentOf(type).size);
    else if (mode === 'write' && !isStray) this.localMemory.overwrite(region, offset, held.byteLength);
    const origin = mode === 'read' && !isStray ? this.localMemory.originOf(region, offset) : undefined;
    const { name, pixel } = this.pixelAt(origin ?? { region, offset });
    const [element, cell] = [pathTo(root, offset, type), root.name + indicesOf(root.type, offset)];
    const access: TracedAccess = {
      mode,
      space,
      name: root.name,
      element,
      ...(cell !== element && { cell }),
      ...(isReadable && { value: readValue(type, held) }),
      ...(isStray && { isStray }),
      ...(origin && { loadedFrom: name }),
    };
    this.addAccess(access, pixel);
    if (node.kind === 'call') this.callOf(node)[mode] = access;
  }

  /** `place` is missing where the copy would leave its memory, and is held back. */
  private followCopy(
    mode: TracedAccess['mode'],
    space: TracedAccess['space'],
    place: { region: number; offset: number } | undefined,
    elementBytes: number,
  ): void {
    if (place && mode === 'read' && space !== 'local') {
      (this.copied ??= { region: place.region, offsets: [], elementBytes }).offsets.push(place.offset);
      return;
    }
    const writer = { line: this.step.line, step: this.steps.length - 1 };
    if (place && mode === 'write' && space === 'local')
      this.localMemory.startCopy({ ...place, writer, from: this.copied });
    this.copied = undefined;
  }

  private pixelAt(origin: Origin): { name: string; pixel: Voxel | undefined } {
    const { kernel, plan } = this.recording;
    const holder = 'region' in origin ? kernel.roots[origin.region] : variableOf(kernel.handles[origin.image]);
    const name = holder?.name ?? 'image';
    const memory = holder?.parameter && memoryOf(plan, name)?.memory;
    if ('region' in origin) return { name, pixel: memory && pixelOfByte(memory, origin.offset) };
    const sampler = this.settingsOf(origin.sampler === undefined ? undefined : kernel.handles[origin.sampler]);
    return { name, pixel: memory && pixelOfCoordinate(memory, origin.coordinate, sampler) };
  }

  /** Follows an image or a sampler up the calls that handed it on. */
  private handedIn(handle: Expression): Expression {
    let given = definitionOf(handle);
    for (const { call } of this.frames.slice(0, -1).reverse()) {
      const operand = call?.operands[variableOf(given)?.parameter?.index ?? -1];
      if (operand) given = definitionOf(operand);
    }
    return given;
  }

  private settingsOf(sampler: Expression | undefined): SamplerSettings | undefined {
    const { kernel, plan } = this.recording;
    return sampler && kernel.reach.settingsOf(sampler, samplersOf(plan));
  }

  private touchImage(use: ImageUse, value: Value): void {
    const name = variableOf(this.handedIn(use.image))?.name ?? 'image';
    const memory = memoryOf(this.recording.plan, name)?.memory;
    const coordinate = [this.coordinates.get(use)].flat().slice(0, 3).map(Number);
    const sampler = this.settingsOf(use.sampler && this.handedIn(use.sampler));
    const pixel = memory && pixelOfCoordinate(memory, coordinate, sampler);
    const isStray = !!memory && !pixel && (!use.sampler || sampler?.addressing === 'none');
    const element = `${name}(${coordinate.join(', ')})`;
    this.addAccess(
      { mode: use.facts.direction, space: 'image', name, element, value, ...(isStray && { isStray }) },
      pixel,
    );
  }
}

export function playBack(recording: Recording): Pick<Trace, 'steps' | 'scopes' | 'loops'> {
  const { steps, scopes, loops } = new Playback(recording);
  return { steps, scopes, loops };
}
