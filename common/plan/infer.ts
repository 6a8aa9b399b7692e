/** Gives each parameter its binding: the request's, else the source's, else what the signature makes plain. */
import { DEFAULT_SAMPLER, parseBinding, samplerBinding, type Binding } from '../bindings/binding.js';
import type { Directives } from '../bindings/directives.js';
import { namesIn } from '../bindings/expression.js';
import { unlessRefused } from '../findings/failure.js';
import type { Feed } from './upstream.js';
import type { Origin } from '../run/report.js';
import type { KernelFacts, Parameter } from '../source/facts.js';
import { matrixParts } from './matrices.js';
import {
  namesCount,
  namesInput,
  namesOutput,
  namesPicture,
  namesTally,
  sizeNamedBy,
  wordsOf,
  type SizeName,
} from './names.js';
import { isBytePointer, isIntegerScalar, isMemory, isOutput, kindOf } from './signature.js';
import { guessFor } from './suggestions.js';

export interface ChosenBinding {
  text: string;
  origin: Origin;
  /** Where a `// @` line gave it. */
  line?: number;
}

export type ChosenBindings = Map<string, ChosenBinding>;

/** A binding that cannot be read is reported when its own row is resolved. */
export function peekBinding(text: string | undefined): Binding | undefined {
  return text ? unlessRefused(() => parseBinding(text)) : undefined;
}

export function statedBindings(stated: Record<string, string>, directives: Directives): ChosenBindings {
  const chosen: ChosenBindings = new Map();
  for (const [name, { text, line }] of [...directives.let, ...directives.arg]) {
    chosen.set(name, { text, origin: 'source', line });
  }
  for (const [name, text] of Object.entries(stated)) {
    if (text.trim()) chosen.set(name, { text: text.trim(), origin: 'stated' });
  }
  return chosen;
}

/** What inference needs to know of a third dimension. */
export interface Deep {
  /** The parameters that count slices. */
  counters: ReadonlySet<string>;
  /** How a binding says the picture's depth. */
  word: string;
}

class Inference {
  private readonly input: Parameter | undefined;
  private readonly outputs: Parameter[];
  private readonly matrices: ReturnType<typeof matrixParts>;

  constructor(
    private readonly kernel: KernelFacts,
    private readonly given: ChosenBindings,
    private readonly feed: Feed,
    private readonly deep: Deep,
  ) {
    const { parameters } = kernel;
    const kind = (parameter: Parameter) => this.bindingOf(parameter)?.kind;
    this.input = parameters.find(({ name }) => name === feed.parameter);
    this.outputs = parameters.filter((each) => each !== this.input && (isOutput(each) || kind(each) === 'output'));
    this.matrices = matrixParts(kernel);
  }

  infer(parameter: Parameter): string | undefined {
    const kind = kindOf(parameter);
    if (kind === 'sampler') return samplerBinding(DEFAULT_SAMPLER);
    if (parameter === this.input) return this.feed.text;
    // How many bins a histogram has is nowhere in a signature.
    if (this.outputs.includes(parameter))
      return parameter.usage.accumulates && namesTally(parameter.name) ? undefined : 'output';
    const size = kind === 'value' ? (this.matrixPart(parameter) ?? this.size(parameter)) : undefined;
    if (size ?? parameter.usage.used) return size;
    return { value: '0', buffer: '[0]', image: '[0]', local: 'local(1)' }[kind];
  }

  private bindingOf(parameter: Parameter): Binding | undefined {
    return peekBinding(this.given.get(parameter.name)?.text);
  }

  private matrixPart({ name }: Parameter): string | undefined {
    const found = this.matrices.get(name);
    if (!found) return undefined;
    const owner = found.pointer.name;
    return { step: `step(${owner})`, offset: '0', rows: `height(${owner})`, cols: `width(${owner})` }[found.part];
  }

  /** The memory that the words before `_width` mean; `picture` where they mean the input or there are none. */
  private owner(words: string[]): Parameter | 'picture' | undefined {
    const named = this.kernel.parameters.find((each) => isMemory(each) && wordsOf(each.name).join() === words.join());
    if (named && words.length) return named === this.input ? 'picture' : named;
    if (words.every((word) => namesInput(word) || namesPicture(word))) return 'picture';
    return words.every((word) => namesOutput(word) || namesPicture(word)) ? this.outputs[0] : undefined;
  }

  private isSizedBy(memory: Parameter, name: string): boolean {
    const binding = this.bindingOf(memory);
    if (binding?.kind === 'output') return binding.size.flatMap(namesIn).includes(name);
    return binding?.kind === 'value' && namesIn(binding.expression).includes(name);
  }

  /** Beside a `width`, a `w` is something else, such as a window's radius. So is a `size_x` that only loops use. */
  private meansSize({ name, type, boundsGlobalId }: Parameter, { kind, owner }: SizeName): boolean {
    const sizes = this.kernel.parameters.flatMap((each) => {
      const named = kindOf(each) === 'value' ? sizeNamedBy(each.name) : undefined;
      return named?.kind !== 'depth' && named?.owner.join() === owner.join() ? [{ ...named, type: each.type }] : [];
    });
    if (sizes.some((each) => each.kind === kind && !each.isTerse)) return false;
    // A lone `float h` is a strength or a spacing.
    if (!isIntegerScalar(type) && !sizes.some((each) => each.kind !== kind && !isIntegerScalar(each.type)))
      return false;
    const indexesPicture = this.input ? kindOf(this.input) === 'buffer' : true;
    return boundsGlobalId || indexesPicture || owner.length > 0 || name.length <= 2;
  }

  private size(parameter: Parameter): string | undefined {
    const { name, type } = parameter;
    const named = sizeNamedBy(name);
    const owner = named && this.owner(named.owner);
    if (!named || !owner) return this.bound(parameter);
    if (named.isTerse && named.kind !== 'depth' && !this.meansSize(parameter, named)) return undefined;
    if (owner !== 'picture' && (this.isSizedBy(owner, name) || !this.isPictureShaped(owner))) return undefined;
    const memory = owner === 'picture' ? this.input : owner;
    const [width, height] =
      owner === 'picture' ? ['width', 'height'] : [`width(${owner.name})`, `height(${owner.name})`];
    const depth = owner === 'picture' ? this.deep.word : `depth(${owner.name})`;
    if (type.kind === 'vector') {
      const fits = type.length === 2 || (type.length <= 4 && highestDimension(this.kernel) === 2);
      return named.kind === 'size' && fits
        ? `[${[width, height, depth, 1].slice(0, type.length).join(', ')}]`
        : undefined;
    }
    if (type.kind !== 'scalar') return undefined;
    switch (named.kind) {
      case 'width':
        return width;
      case 'height':
        return height;
      case 'depth':
        return this.deep.counters.has(name) ? depth : undefined;
      case 'count':
        return `${width} * ${height}`;
      case 'channels':
        return memory && `channels(${memory.name})`;
      case 'step': {
        // Only for bytes is it the same whether a pitch counts bytes or elements, and a bare `step` may be anything.
        const isPlain = !/^(step|stride)$/i.test(name) && isIntegerScalar(type);
        return memory && isPlain && isBytePointer(memory) ? `step(${memory.name})` : undefined;
      }
      case 'size':
        return this.bound(parameter);
    }
  }

  /** A list of weights has no width and height of its own unless it is written in rows. */
  private isPictureShaped(memory: Parameter): boolean {
    const binding = this.bindingOf(memory);
    if (binding?.kind !== 'value') return binding !== undefined || this.outputs.includes(memory);
    return binding.expression.kind === 'list' && binding.expression.items[0]?.kind === 'list';
  }

  /** The `n` of a 1-D kernel's `if (i >= n) return`. */
  private bound(parameter: Parameter): string | undefined {
    if (!isIntegerScalar(parameter.type) || highestDimension(this.kernel) !== 0) return undefined;
    return namesCount(parameter.name) && parameter.boundsGlobalId ? 'width * height' : undefined;
  }
}

/** The highest dimension that the kernel finds its place in; -1 if it never asks. */
export function highestDimension({ dimensions }: KernelFacts): number {
  return Math.max(-1, ...(dimensions.globalId ?? []), ...(dimensions.groupId ?? []), ...(dimensions.localId ?? []));
}

/**
 * A binding for every parameter. With `guess`, what would stay unbound may get a guess. What the kernel's indexing has
 * `shown` goes before what names suggest.
 */
export function chooseBindings(
  kernel: KernelFacts,
  given: ChosenBindings,
  feed: Feed,
  deep: Deep,
  guess: boolean,
  shown?: ReadonlyMap<string, string>,
): ChosenBindings {
  const inference = new Inference(kernel, given, feed, deep);
  const choose = (parameter: Parameter): ChosenBinding => {
    const inferred = shown?.get(parameter.name) ?? inference.infer(parameter);
    if (inferred) return { text: inferred, origin: 'inferred' };
    const guessed = guess && guessFor(parameter);
    return guessed ? { text: guessed, origin: 'guessed' } : { text: '', origin: 'unbound' };
  };
  return new Map(kernel.parameters.map((each) => [each.name, given.get(each.name) ?? choose(each)]));
}
