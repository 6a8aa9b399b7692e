/** Writes one pass's plan as a function. */
import type { Value } from '../../../common/bindings/arithmetic.js';
import { times, whole, type Formula, type Known, type Side, type SourceId } from '../../../common/bindings/formula.js';
import { reasonOf } from '../../../common/bindings/requirements.js';
import { keptIn } from '../../../common/maps.js';
import { pixelBytes } from '../../../common/plan/buffer-format.js';
import { leavesOf, sampleBytes, type Layout, type Sample } from '../../../common/plan/layout.js';
import { memoriesOf, memoryOf } from '../../../common/plan/plan.js';
import type { Initial, Listed, MemoryArgument, PassPlan, PlannedArgument } from '../../../common/plan/plan.js';
import { keyOfSource, type RecordedPass, type Resource } from '../../../common/recording.js';
import { inRows, type Declared, type Dialect, type Held, type KernelArgument, type Matrix } from './dialect.js';
import { RANK, type FormulaPrinter } from './formula.js';
import { fieldsOf } from './layouts.js';
import { copied, inPlanes, made, sideOf } from './memory.js';
import type { Names } from './names.js';
import { isInexact, nodesOf, Variables, type Holdings, type Setting } from './variables.js';

/** What a pass needs from the file around it. */
export interface Surroundings {
  dialect: Dialect;
  names: Names;
  /** Declares it if need be, and gives its name. */
  struct(layout: Layout): string;
  sourceFile(source: RecordedPass['source']): string;
  holderOf(source: SourceId): Resource | undefined;
  /** Passes of one step that have a setting of the same name and value share it. */
  shared(step: number, setting: Setting): Setting;
}

/** Set where OpenCV's `step, offset[, rows, cols]` follow the pointer, with the values that OpenCV would pass. */
function matrixOf(plan: PassPlan, { name, memory }: MemoryArgument): Matrix | undefined {
  const parts = plan.arguments.filter(({ matrix }) => matrix?.pointer === name);
  if (!/^step,offset(,rows,cols)?$/.test(parts.map(({ matrix }) => matrix!.part).join())) return undefined;
  const [step, offset, rows = memory.height, cols = memory.width] = parts.map((part) =>
    part.kind === 'bytes' && part.bytes.length === 4 && part.origin === 'inferred'
      ? Number(part.listed.leaves[0]!.value)
      : NaN,
  );
  const wscale = cols / memory.width;
  const isOpenCvs = step === memory.width * pixelBytes(memory.format) && offset === 0 && rows === memory.height;
  return isOpenCvs && Number.isInteger(wscale) ? { hasSize: parts.length === 4, wscale } : undefined;
}

export class PassWriter implements Holdings {
  /** The function's parameters, by what the caller is to pass. */
  private readonly parameters = new Map<Resource | Setting, Declared>();
  private readonly plan: PassPlan;
  private readonly dialect: Dialect;
  private readonly names: Names;
  private readonly variables: Variables;
  private readonly printer: FormulaPrinter;
  private readonly lines: string[] = [];
  private readonly memories = new Map<string, Held>();
  /** What the function creates, and so must release or hand on. */
  private readonly owned: Held[] = [];
  private readonly samplers: string[] = [];
  /** These stand before each launch. */
  private readonly fills: string[] = [];

  constructor(
    private readonly pass: RecordedPass,
    private readonly around: Surroundings,
    readonly holderOf = (source: SourceId) => around.holderOf(source),
  ) {
    this.plan = pass.plan;
    this.dialect = around.dialect;
    this.names = around.names.enter();
    this.variables = new Variables(this.dialect, this.names, this.lines, this);
    this.printer = this.variables.printer;
  }

  /** Gives the function, and what its caller is to pass. */
  write(name: string): { lines: string[]; takes: (Resource | Setting)[] } {
    const { dialect, lines } = this;
    const { onlyFills } = this.pass;
    const launching = onlyFills ? [this.fills] : this.launching(name);
    const outputs = [...this.pass.outputs.keys()].map((argument) => this.memory(argument));
    const release = dialect.release(
      this.owned.filter((each) => !outputs.includes(each)),
      onlyFills ? undefined : this.samplers,
    );
    const body = [lines, ...launching, release].filter((part) => part.length);
    const spaced = body.flatMap((part, i) => (i ? ['', ...part] : part));
    const takes = [...this.parameters.keys()].sort((a, b) => Number('memory' in b) - Number('memory' in a));
    const parameters = takes.map((each) => this.parameters.get(each)!);
    return { lines: dialect.passFunction(name, parameters, outputs, spaced), takes };
  }

  setting(setting: Setting): string {
    return this.parameter(this.around.shared(this.pass.step, setting), setting.name);
  }

  resource(resource: Resource): string {
    const [argument] = [...this.pass.starts].find(([, start]) => start === resource) ?? [];
    return this.parameter(resource, argument ? this.startName(memoryOf(this.plan, argument)!) : resource.name);
  }

  ownSize(parameter: string, side: Side, value: Value | undefined): string | undefined {
    const memory = memoryOf(this.plan, parameter)?.memory;
    const isSame = memory && (memory[side] ?? 1) === Number(value);
    return isSame ? sideOf(this.dialect, this.memory(parameter), side) : undefined;
  }

  sizeOf(source: SourceId, side: Side): string | undefined {
    // A slice does not know how many there are.
    if (side === 'depth' && this.plan.slices) return undefined;
    const taker = memoriesOf(this.plan).find(
      ({ initial }) => 'source' in initial && keyOfSource(initial.source) === keyOfSource(source),
    );
    const holder = this.pass.starts.get(taker?.name ?? '') ?? this.holderOf(source);
    return holder && sideOf(this.dialect, { name: this.resource(holder), memory: holder.memory }, side);
  }

  /** Its paragraphs: the kernel with its sizes, and its launches. */
  private launching(name: string): string[][] {
    const { dialect, plan } = this;
    if (plan.condition) this.variables.require(plan.condition, `The @when of ${name} no longer holds. Export again.`);
    for (const each of plan.requirements) this.variables.require(each.formula, `This cannot run: ${reasonOf(each)}.`);
    const isPassed = ({ matrix }: PlannedArgument) =>
      !dialect.isOpenCv ||
      !matrix ||
      memoryOf(plan, matrix.pointer)?.name !== matrix.pointer ||
      !matrixOf(plan, memoryOf(plan, matrix.pointer)!);
    const { sizes, launch } = this.launch(plan.arguments.filter(isPassed).map((argument) => this.argument(argument)));
    const launching = this.repeated([...this.fills, ...launch]);
    return [[...this.kernel(), ...sizes], launching];
  }

  private parameter(key: Resource | Setting, wanted: string): string {
    const type = 'memory' in key ? { memory: key.memory } : { type: key.type };
    return keptIn(this.parameters, key, () => ({ name: this.names.claim(wanted), ...type })).name;
  }

  private exact(formula: Known, sample: Sample, name: string): Known {
    return isInexact(formula, sample) ? this.variables.fix(formula, name) : formula;
  }

  private argument(argument: PlannedArgument): KernelArgument {
    const parameter = argument.name;
    switch (argument.kind) {
      case 'bytes': {
        const { layout, leaves } = argument.listed;
        if (layout.kind !== 'scalar') {
          return {
            kind: 'composite',
            parameter,
            name: this.elements(parameter, argument.listed, layout.kind === 'struct'),
          };
        }
        const formula = this.exact(leaves[0]!, layout.sample, parameter);
        const isInferred = formula.kind === 'variable' && formula.written === undefined;
        return { kind: 'scalar', parameter, sample: layout.sample, formula: isInferred ? formula.formula : formula };
      }
      case 'local':
        return { kind: 'local', parameter, bytes: this.printer.print(argument.formula) };
      case 'sampler': {
        const name = this.names.claim(parameter);
        this.lines.push(...this.dialect.sampler(name, argument.settings));
        this.samplers.push(name);
        return { kind: 'sampler', parameter, name };
      }
      default: {
        const owner = memoryOf(this.plan, parameter)!;
        const isRead = owner.initial.kind !== 'fill' || owner.isRead;
        const access = !this.pass.outputs.has(owner.name) ? 'read' : isRead ? 'read_write' : 'write';
        const matrix = owner === argument ? matrixOf(this.plan, owner) : undefined;
        return { kind: 'memory', parameter, ...this.memory(parameter), access, matrix };
      }
    }
  }

  /** What is no struct is a row of samples, in which a 3-vector has the room of four. */
  private elements(wanted: string, { layout, leaves }: Listed, isStruct = false, perRow?: number): string {
    const samples = leavesOf(layout).map(({ sample }) => sample);
    const [sample] = samples as [Sample];
    const fields = isStruct
      ? fieldsOf(layout)
      : [{ name: '', offset: 0, sample, count: layout.size / sampleBytes(sample) }];
    const exact = leaves.map((leaf, i): Formula => this.exact(leaf, samples[i % samples.length]!, wanted));
    const elements = inRows(exact, samples.length).map((numbers) =>
      fields.map((field) => ({
        field,
        numbers: Array.from({ length: field.count }, () => numbers.shift() ?? whole(0)),
      })),
    );
    const struct = isStruct ? this.around.struct(layout) : undefined;
    const name = this.names.claim(wanted);
    this.lines.push(...this.dialect.elements(name, { struct, elements, perRow }, this.printer));
    return name;
  }

  /** A pass works on a copy of what it changes, and where it takes a buffer as an image or an image as a buffer. */
  private isCopy({ name, memory, previous }: MemoryArgument, start = this.pass.starts.get(name)!): boolean {
    const isSwapped = previous !== undefined && this.plan.launch.repeat !== undefined;
    const isAlike = start.memory.image?.type === memory.image?.type && start.memory.imageType === memory.imageType;
    return isSwapped || this.pass.outputs.has(name) || !isAlike;
  }

  private startName(argument: MemoryArgument, start?: Resource): string {
    return this.isCopy(argument, start) ? `${argument.name}_start` : argument.name;
  }

  private memory(parameter: string): Held {
    const argument = memoryOf(this.plan, parameter)!;
    const { name, memory, initial, binding } = argument;
    let held = this.memories.get(name);
    if (held) return held;
    let start = this.pass.starts.get(name);
    const text = start ? undefined : this.creation(argument);
    if (!text && initial.kind === 'bytes') start ??= { kind: 'file', name, memory, bytes: initial.bytes, binding };
    const given = start && this.parameter(start, this.startName(argument, start));
    if (given && !this.isCopy(argument, start)) held = { name: given, memory };
    else {
      held = { name: this.names.claim(name), memory };
      this.lines.push(
        this.dialect.declare(held, text ?? copied(this.dialect, memory, { name: given!, memory: start!.memory })),
      );
      this.owned.push(held);
    }
    this.memories.set(name, held);
    if (!text && 'uses' in initial) this.variables.keep(initial.uses, name);
    if (text && initial.kind === 'fill') this.fill(held, argument, initial);
    return held;
  }

  /** Undefined for what comes from a file. */
  private creation({ name, memory, initial }: MemoryArgument): string | undefined {
    const { dialect, printer } = this;
    const shapeOf = ([width, height = whole(1)]: readonly Formula[]) => ({
      memory,
      struct: memory.records ? this.around.struct(memory.element!) : undefined,
      width: printer.print(width!),
      height: printer.print(height),
    });
    if (initial.kind === 'fill') {
      const [width, height, depth] = initial.size as [Known, Known, Known?];
      if (depth && !memory.depth) this.variables.keep([depth], name);
      const shape = dialect.shape(shapeOf(memory.depth ? [width, times(height, depth!)] : initial.size));
      return made(dialect, 'create', memory, shape, memory.depth ? printer.print(depth!) : undefined);
    }
    if (initial.kind !== 'bytes') return undefined;
    const { generator, listed, uses } = initial;
    const { sample, stride } = memory.format;
    const isPlain = stride === 1 && !memory.records;
    if (isPlain && generator?.kind === 'gaussian' && sample === 'f32') {
      return made(dialect, 'upload', memory, printer.call('gaussian', [generator.sigma, generator.radius])[0]);
    }
    const readsEach = (item: Formula) =>
      nodesOf(item).some(({ kind, value }) => kind === 'element' && value === undefined);
    if (isPlain && generator?.kind === 'array' && !isInexact(generator.item, sample) && !readsEach(generator.item)) {
      const values = this.names.claim(`${name}_values`);
      this.lines.push(...dialect.computed(values, shapeOf([generator.length]), generator.item, printer));
      return made(dialect, 'upload', memory, values);
    }
    if (!listed) return undefined;
    this.variables.keep(uses, name);
    const values = this.elements(`${name}_values`, listed, memory.records, memory.width);
    return made(dialect, 'upload', memory, dialect.arrayOf(values, shapeOf([memory.width, memory.height].map(whole))));
  }

  /** What changes places with an output is filled once, and an output before each launch. */
  private fill({ name, memory }: Held, argument: MemoryArgument, { pixel }: Extract<Initial, { kind: 'fill' }>): void {
    const { dialect } = this;
    const isZero = pixel.leaves.every((leaf) => leaf.kind === 'number' && !leaf.value && !Number.isNaN(leaf.value));
    const pattern = isZero ? undefined : this.elements(`${argument.name}_fill`, pixel, memory.records, 1);
    const calls = [pattern ? dialect.call('fill_memory', name, pattern) : dialect.call('clear_memory', name)];
    if (pattern && memory.format.planar) {
      calls.push(dialect.call('write_memory', name, inPlanes('to', memory, dialect.call('download', name))));
    }
    const lines = this.plan.launch.repeat && !argument.previous ? this.fills : this.lines;
    lines.push(...calls.map((call) => call + dialect.end));
  }

  private launch(args: KernelArgument[]): { sizes: string[]; launch: string[] } {
    const { dialect, printer } = this;
    const { global, asked, local, offset: stated } = this.plan.launchFormulas;
    const offset = stated?.some((each) => each.kind !== 'number' || each.value) ? stated : undefined;
    const { round } = this.plan.launch.written;
    const roundsAsOpenCv = round === 'opencv' || (round === 'local' && local !== undefined);
    const launch = dialect.launch(args, { global, local, offset, roundsAsOpenCv }, printer);
    const isLeftToOpenCv = dialect.isOpenCv && roundsAsOpenCv && !offset;
    const all = { global_size: isLeftToOpenCv ? asked : global, local_size: local, global_offset: offset };
    const sizes = Object.entries(all).flatMap(([name, each]) => (each ? dialect.sizes(name, each, printer) : []));
    return { sizes, launch };
  }

  private repeated(body: string[]): string[] {
    const { launch, launchFormulas } = this.plan;
    if (!launchFormulas.repeats) return body;
    const swaps = memoriesOf(this.plan).flatMap(({ name, previous }): [string, string][] =>
      previous ? [[this.memory(name).name, this.memory(previous).name]] : [],
    );
    const flag = launch.repeat?.flag;
    const goesOn = flag && this.dialect.call('is_set', this.memory(flag).name);
    return this.dialect.repeat(this.printer.print(launchFormulas.repeats, RANK.sum), swaps, body, goesOn);
  }

  /** A program writes a definition's number from a double, so a longer integer stays text. */
  private kernel(): string[] {
    const { printer, pass, plan, variables } = this;
    for (const { formula } of plan.definitions) if (formula) printer.print(variables.inline(formula));
    const definitions = plan.definitions.map(({ name, text, formula }) => {
      const isTooLong = typeof formula?.value === 'bigint' && !Number.isSafeInteger(Number(formula.value));
      if (isTooLong) variables.keep([formula], name);
      return formula && !isTooLong ? { name, number: printer.print(variables.inline(formula)) } : { name, text };
    });
    const file = this.around.sourceFile(pass.source);
    return this.dialect.kernel({ file, name: plan.kernel, definitions, options: pass.options });
  }
}
