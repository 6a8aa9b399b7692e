/** Records how each argument of a pass comes about. */
import type { Expression, Value } from '../../../common/bindings/expression.js';
import { pixelBytes } from '../../../common/plan/buffer-format.js';
import { encode } from '../../../common/plan/encode.js';
import { peekBinding } from '../../../common/plan/infer.js';
import { isFloatSample, leavesOf, sampleBytes, scalarLayout, type Layout } from '../../../common/plan/layout.js';
import type { Memory, MemoryArgument, PlannedArgument } from '../../../common/plan/plan.js';
import { matrixParts } from '../../../common/plan/matrices.js';
import { elementTypeOf } from '../../../common/plan/signature.js';
import type { RecordedArgument, RecordedMemory, Start, Values } from '../../../common/run/recording.js';
import type { CType } from '../../../common/source/facts.js';
import { viewOf } from '../pixels/samples.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';
import {
  agreeing,
  asInteger,
  ifPossible,
  isTranscendental,
  number,
  operation,
  times,
  whole,
  type Formulas,
} from './formulas.js';
import type { Resources } from './resources.js';

/** A longer list goes into a file. */
const MOST_LISTED = 256;

function decode(bytes: Uint8Array, layout: Layout): Value[] {
  const leaves = leavesOf(layout);
  return Array.from({ length: (bytes.length / layout.size) * leaves.length }, (_, i) => {
    const { offset, sample } = leaves[i % leaves.length]!;
    const start = Math.floor(i / leaves.length) * layout.size + offset;
    const own = Uint8Array.from(bytes.subarray(start, start + sampleBytes(sample)));
    const value = viewOf(own, sample === 'f16' ? 'u16' : sample)[0]!;
    return isFloatSample(sample) && sample !== 'f16' ? value : BigInt(value);
  });
}

const itemsOf = (expression: Expression): Expression[] =>
  expression.kind === 'list' ? expression.items.flatMap(itemsOf) : [expression];

const typeNameOf = (type: CType): string => (type.kind === 'struct' && type.spelling?.split(' ').at(-1)) || 'Element';

/** One pixel, as a row of samples. */
function pixelLayout({ format, element, records }: Memory): Layout {
  if (records && element) return element;
  const sample = scalarLayout(format.sample);
  return format.stride === 1
    ? sample
    : { kind: 'array', element: sample, length: format.stride, size: pixelBytes(format) };
}

export class Arguments {
  constructor(
    private readonly pass: ReadyPass,
    private readonly formulas: Formulas,
    private readonly resources: Resources,
  ) {}

  async record(argument: PlannedArgument): Promise<RecordedArgument> {
    const { name } = argument;
    const parameter = this.pass.kernel.parameters.find((each) => each.name === name)!;
    const binding = peekBinding(argument.binding);
    switch (argument.kind) {
      case 'sampler':
        return { kind: 'sampler', name, settings: argument.settings };
      case 'same':
        return { kind: 'same', name, parameter: argument.parameter };
      case 'local': {
        const count = binding?.kind === 'local' ? this.formulas.of(binding.count) : undefined;
        const bytes = count && times(asInteger(count), whole(argument.bytes / Number(count.value)));
        return { kind: 'local', name, bytes: agreeing(bytes, BigInt(argument.bytes)) };
      }
      case 'bytes': {
        const layout = this.formulas.resolver.layout(parameter.type);
        const values = this.values(binding?.kind === 'value' ? binding.expression : undefined, argument.bytes, layout);
        if (layout.kind !== 'scalar') return { kind: 'composite', name, typeName: typeNameOf(parameter.type), values };
        const { sample } = layout;
        const named = this.formulas.parameter(name, this.formulas.resolver.argument(parameter).contents as Value);
        const isFixed = sample === 'f16' || (sample === 'f64' && isTranscendental(named));
        return { kind: 'scalar', name, sample, formula: isFixed ? values.leaves[0]! : named };
      }
      case 'memory': {
        const { memory, initial } = argument;
        const isChanged = this.isChanged(name);
        return {
          kind: 'memory',
          name,
          memory,
          typeName: typeNameOf(elementTypeOf(parameter)),
          start: await this.start(argument),
          access: !isChanged
            ? 'read'
            : initial.kind === 'fill' && !parameter.usage.reads.length
              ? 'write'
              : 'read_write',
          previous: this.pass.plan.launch.repeat && argument.previous,
          matrix: this.matrix(argument),
        };
      }
    }
  }

  private isChanged(name: string): boolean {
    return this.pass.plan.outputs.some(({ argument }) => argument === name);
  }

  /** The binding's own expressions if they give exactly these bytes, and else the numbers in the bytes. */
  private values(written: Expression | undefined, bytes: Uint8Array, layout: Layout): Values {
    const numbers = decode(bytes, layout);
    const samples = leavesOf(layout).map(({ sample }) => sample);
    const items = (written ? itemsOf(written) : []).map((item) => this.formulas.of(item));
    const leaves = numbers.flatMap((value, i) => {
      const formula = items[items.length === 1 ? 0 : i];
      const sample = samples[i % samples.length];
      if (formula?.value === undefined || sample === 'f16' || (sample === 'f64' && isTranscendental(formula)))
        return [];
      return typeof value === 'bigint' && Number.isFinite(Number(formula.value)) ? asInteger(formula) : formula;
    });
    const values = leaves.map(({ value }) => value!);
    const encoded = leaves.length === numbers.length && ifPossible(() => encode(values, layout));
    return { layout, leaves: encoded && Buffer.compare(encoded, bytes) === 0 ? leaves : numbers.map(number) };
  }

  private async start(argument: MemoryArgument): Promise<Start> {
    const { name, memory, initial, previous, binding } = argument;
    const { plan, run } = this.pass;
    const inFile = (bytes: Uint8Array): Start => ({
      kind: 'given',
      resource: { kind: 'file', name, memory, bytes, binding },
      isCopy: this.isChanged(name),
    });
    // The program runs once, so what earlier frames or pages have left is one of its inputs.
    if (previous && !plan.launch.repeat && run.executor.options.position.index > 0) {
      return inFile((await run.executor.place(this.pass).of(name).read()).bytes);
    }
    if (initial.kind === 'bytes') return this.contents(argument, initial.bytes) ?? inFile(initial.bytes);
    if (initial.kind === 'fill') return this.fill(argument, initial.pattern);
    const resource =
      initial.kind === 'picture'
        ? await this.resources.picture(argument, initial.source, initial.conversion)
        : this.resources.find(initial.source)!;
    const isSwapped = previous !== undefined && plan.launch.repeat !== undefined;
    const isOtherKind = resource.memory.image?.type !== memory.image?.type;
    return { kind: 'given', resource, isCopy: isOtherKind || isSwapped || this.isChanged(name) };
  }

  private fill({ name, memory, previous }: MemoryArgument, pattern: Uint8Array): Start {
    const { formulas } = this;
    const binding = peekBinding(this.pass.facts.bindings.get(previous ?? name)?.text);
    const { size = [], fill } = binding?.kind === 'output' ? binding : {};
    const written = size.length ? size : ['width', 'height'].map((side) => ({ kind: 'name', name: side }) as const);
    const [across, down] = written.map((each) => formulas.of(each));
    const count = across && down && memory.dimensions === 1 ? times(asInteger(across), asInteger(down)) : across;
    return {
      kind: 'fill',
      width: agreeing(count, BigInt(memory.width)),
      height: agreeing(memory.dimensions === 2 ? down : undefined, BigInt(memory.height)),
      pixel: pattern.some(Boolean) ? this.values(fill, pattern, pixelLayout(memory)) : undefined,
    };
  }

  private contents({ memory, binding: text }: MemoryArgument, bytes: Uint8Array): Start | undefined {
    const binding = peekBinding(text);
    const written = binding?.kind === 'value' ? binding.expression : undefined;
    const layout = pixelLayout(memory);
    const computed = written?.kind === 'call' ? this.computed(written, memory) : undefined;
    if (computed || (bytes.length / layout.size) * leavesOf(layout).length > MOST_LISTED) return computed;
    const values = this.values(written, bytes, layout);
    return { kind: 'list', values, width: whole(memory.width), height: whole(memory.height) };
  }

  private computed({ name, operands }: Extract<Expression, { kind: 'call' }>, memory: Memory): Start | undefined {
    const { sample, stride } = memory.format;
    const [first, second] = [this.formulas.of(operands[0]), this.formulas.of(operands[1], name === 'array')];
    if (!first || !second || stride > 1 || memory.records || sample === 'f16') return undefined;
    const height = whole(1);
    if (name === 'array' && !(sample === 'f64' && isTranscendental(second))) {
      return {
        kind: 'array',
        width: asInteger(first),
        height,
        item: isFloatSample(sample) ? second : asInteger(second),
      };
    }
    if (name !== 'gaussian' || sample !== 'f32') return undefined;
    const radius = asInteger(second);
    const width = operation('+', [times(whole(2), radius), whole(1)], BigInt(memory.width));
    return { kind: 'gaussian', width, height, sigma: first, radius };
  }

  private matrix({ name, memory }: MemoryArgument): RecordedMemory['matrix'] {
    const { kernel, plan } = this.pass;
    const parts = [...matrixParts(kernel)].filter(([, { pointer }]) => pointer.name === name);
    const [step, offset, rows, cols] = parts.map(([part]) => {
      const argument = plan.arguments.find((each) => each.name === part)!;
      const isPlain = argument.kind === 'bytes' && argument.bytes.length === 4 && argument.origin === 'inferred';
      return isPlain ? Number(decode(argument.bytes, scalarLayout('i32'))[0]) : NaN;
    });
    const wscale = cols === undefined ? 1 : cols / memory.width;
    const isOpenCvs =
      step === memory.width * pixelBytes(memory.format) &&
      offset === 0 &&
      (rows ?? memory.height) === memory.height &&
      Number.isInteger(wscale);
    return isOpenCvs ? { hasSize: rows !== undefined, wscale } : undefined;
  }
}
