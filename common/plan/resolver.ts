/** Turns each binding's text into a value for its parameter. It is also the scope that expressions are evaluated in. */
import { isFloating } from '../bindings/arithmetic.js';
import { parseBinding, pictureIn, type Binding, type OutputBinding, type PictureBinding } from '../bindings/binding.js';
import { MAX_LISTED } from '../bindings/contents.js';
import {
  evaluate,
  evaluateSize,
  isMathsName,
  numberOf,
  withNames,
  type Measure,
  type Scope,
} from '../bindings/evaluate.js';
import { isOutputName, parseExpression, parseExpressions, type Expression } from '../bindings/expression.js';
import {
  cast,
  constant,
  times,
  variable,
  whole,
  word,
  type Formula,
  type Known,
  type Side,
} from '../bindings/formula.js';
import { numberWord } from './words.js';
import type { DeviceInfo } from '../device.js';
import { fail, unwrap } from '../findings/failure.js';
import type { LaunchField } from '../findings/finding.js';
import type { Rescale } from '../picture.js';
import type { Feed } from './upstream.js';
import type { LaunchReport } from '../run/report.js';
import type { CType, KernelFacts, Parameter } from '../source/facts.js';
import { orderOf } from './buffer-format.js';
import { knowsDepth, missingInput, refuseWord, type BeforeBuild, type Definitions } from './definitions.js';
import { channelOf } from './channel.js';
import { planByValue } from './by-value.js';
import { evaluatePart, planBytes, planHex } from './exact-bytes.js';
import { fitGroup, UP_TO, type GroupLimits } from './group-size.js';
import { peekBinding, type ChosenBindings } from './infer.js';
import { imageTypeOf } from './image-types.js';
import { evaluateAxes, evaluateRepeat, evaluateSizes, LAUNCH_NAMES } from './launch.js';
import { layoutOf, type Layout, type Measurements } from './layout.js';
import { Lazy } from './lazy.js';
import { planLooping } from './loop.js';
import { matrixLayout } from './matrices.js';
import { planList, planOutput, planPicture, type ImpliedFormat, type MemoryWish } from './memory.js';
import type { Launch, Looping, Memory, PictureSource, PlannedMemory, PlannedValue } from './plan.js';
import { planPrevious, refuseOtherPass, type Start } from './previous.js';
import { mismatch, needsLocalSize, unbound } from './refusals.js';
import { NO_RESCALE, rescaleSeen } from './rescale.js';
import { elementTypeOf, isMemory, kindOf } from './signature.js';
import { elementTerm, measureTerm, ownSize, settingTerm, sideOf } from './terms.js';

export interface PassFacts extends GroupLimits, Pick<BeforeBuild, 'directives' | 'upstream' | 'files'> {
  kernel: KernelFacts;
  /** Of the parameters, in their order. */
  bindings: ChosenBindings;
  /** The `// @let` settings. */
  settings: ChosenBindings;
  /** Those that the kernel's indexing shows. */
  formats: ReadonlyMap<string, ImpliedFormat>;
  /** Likewise, the sizes of outputs that state none. */
  sizes?: ReadonlyMap<string, string>;
  /** Likewise, the global size that covers the pictures. */
  covering?: string;
  launch: LaunchReport;
  takesVolume: boolean;
  defines: Record<string, string>;
  definitionFormulas: Definitions['formulas'];
  device: DeviceInfo;
  feed: Feed;
  /** By the struct's spelling. */
  structs: Map<string, Measurements>;
}

const BLANK: OutputBinding = { kind: 'output', size: [], format: {} };

export class Resolver implements Scope {
  readonly lazy = new Lazy();
  /** Parameters whose rescale was asked for, and that an earlier pass has left without the original's. */
  readonly unrescaled = new Set<string>();

  private readonly knowsDepth: boolean;

  constructor(private readonly facts: PassFacts) {
    this.knowsDepth = knowsDepth(new Map([...facts.bindings, ...facts.settings]), facts.defines);
  }

  argument(parameter: Parameter): PlannedValue {
    const { name, place } = parameter;
    const { text, line } = this.facts.bindings.get(name)!;
    return this.lazy.get(name, { argument: name, line: line ?? place.line }, () =>
      this.resolve(parameter, text ? parseBinding(text) : unbound(parameter)),
    );
  }

  setting(name: string): Known {
    const chosen = this.facts.settings.get(name)!;
    return this.lazy.get(name, { argument: name, line: chosen.line }, () =>
      settingTerm(name, evaluate(parseExpression(chosen.text), this), chosen, this.facts.directives),
    );
  }

  sizes(field: LaunchField): Known[] | undefined {
    const { text, origin } = this.facts.launch[field];
    const line = origin === 'source' ? this.facts.directives[field]?.line : undefined;
    return this.lazy.get(`the ${LAUNCH_NAMES[field]}`, { launch: field, line }, () => {
      const sizes = evaluateSizes(field, text, this);
      if (!sizes || field !== 'local' || !UP_TO.test(text)) return sizes;
      return fitGroup(sizes.map(numberOf), this.facts).map((side, i) =>
        side < sizes[i]!.value ? whole(side) : sizes[i]!,
      );
    });
  }

  covering(): Launch['covering'] {
    const { covering: text = '' } = this.facts;
    const sizes = this.aside(() => evaluateSizes('global', text, this));
    return sizes && { text, sizes: sizes.map(numberOf) };
  }

  repeat() {
    const { text, origin } = this.facts.launch.repeat;
    const line = origin === 'source' ? this.facts.directives.repeat?.line : undefined;
    return this.lazy.get('the repeats', { line }, () => evaluateRepeat(text, this, (flag) => this.memory(flag)));
  }

  looping(): Looping | undefined {
    const { loop } = this.facts.directives;
    const has = (name: string) => this.parameter(name) !== undefined;
    const plan = () => loop && planLooping(loop, this, has, (flag) => this.memory(flag));
    return this.lazy.get('the loop', { line: loop?.line }, plan);
  }

  layout(type: CType): Layout {
    return layoutOf(type, type.kind === 'struct' ? this.facts.structs.get(type.spelling ?? '') : undefined);
  }

  /** Of a `// @halo` or a `// @spacing` line: a number for each axis. */
  alongAxes(name: 'halo' | 'spacing'): number[] | undefined {
    const directive = this.facts.directives[name];
    if (!directive) return undefined;
    // A list from a file has no values yet, and what rests on them is then not known.
    const isInFile = (parameter: string) => this.bindingOf(parameter)?.kind === 'file';
    const scope = withNames(this, () => undefined);
    scope.element = (...place) => (isInFile(place[0]) ? constant(NaN) : this.element(...place));
    return this.lazy.get(`the ${name}`, { line: directive.line }, () => evaluateAxes(name, directive.text, scope));
  }

  value(name: string): Known | undefined {
    if (name === 'width' || name === 'height' || (name === 'depth' && this.knowsDepth)) return this.pictureSize(name);
    if (name === 'channels') return word(name, BigInt(this.input().shape.channels));
    if (name === 'local_width' || name === 'local_height') {
      const local = this.sizes('local') ?? needsLocalSize(this.facts.kernel);
      return variable(name, local[name === 'local_width' ? 0 : 1] ?? whole(1));
    }
    const parameter = this.parameter(name);
    if (parameter) {
      const planned = this.argument(parameter);
      return planned.kind === 'bytes' && planned.listed.layout.kind === 'scalar' ? planned.listed.leaves[0] : undefined;
    }
    if (this.facts.settings.has(name)) return this.setting(name);
    if (!Object.hasOwn(this.facts.defines, name)) return numberWord(name, this.facts);
    return this.lazy.get(`-D ${name}`, {}, () => this.definition(name));
  }

  measure(measure: Measure, name: string): Known {
    if (measure === 'slope' || measure === 'intercept') return word(`${name}_${measure}`, this.rescale(name)[measure]);
    const source = isOutputName(name) ? this.facts.upstream.output(name) : undefined;
    const memory = source?.made ?? this.memory(name).memory;
    return measureTerm(measure, name, memory, (side) =>
      source ? sideOf(`${name}_${side}`, side, source, this.facts.upstream) : ownSize(name, side, memory),
    );
  }

  element(...place: Parameters<Scope['element']>): Formula {
    const [name, index] = place;
    if (isOutputName(name)) return elementTerm(this.facts.upstream, ...place);
    const { initial } = this.memory(name);
    return (
      (initial.kind === 'bytes' ? initial.listed?.leaves[Number(index.value)] : undefined) ??
      fail('binding-value', {
        message: `${name}[${index.value ?? 'i'}] is no number of a list that is written out.`,
        fix: `Bind ${name} to a list of up to ${MAX_LISTED} numbers, and count them from 0.`,
      })
    );
  }

  aside<T>(work: () => T): T | undefined {
    return this.lazy.aside(work);
  }

  /** The picture that the pass works on. One that takes only tables still has the size of what its step is fed. */
  picture(): PictureSource | undefined {
    const { upstream, feed } = this.facts;
    const parameter = this.parameter(feed.parameter ?? '');
    const source = parameter && this.startOf(parameter)?.source;
    return source && source.made?.dimensions !== 1 ? source : upstream.fed;
  }

  private rescale(name: string): Rescale {
    const planned = this.memory(name);
    const rescale = rescaleSeen(planned);
    const isEarlier = 'source' in planned.initial && planned.initial.source.made;
    if (!rescale && isEarlier && this.facts.upstream.original?.rescale) this.unrescaled.add(name);
    return rescale ?? NO_RESCALE;
  }

  /** With the type that the compiler reads in its text. */
  private definition(name: string): Known {
    const read = evaluate(parseExpression(this.facts.defines[name]!), this);
    const formula = this.facts.definitionFormulas.get(name);
    if (!formula) return variable(name, read);
    const isAlike =
      formula.type === read.type || [formula, read].every(({ type }) => type === 'int' || type === 'long');
    return isAlike ? formula : cast(formula, isFloating(read.type) ? read.type : 'long');
  }

  /** What outputs take their channels from. It leaves `previous` aside, which in turn follows an output. */
  private inputMemory(): Memory | undefined {
    const parameter = this.parameter(this.facts.feed.parameter ?? '');
    const start = parameter && this.startOf(parameter);
    if (!start) return undefined;
    const isPrevious = this.bindingOf(parameter.name)?.kind === 'previous';
    const { memory } = isPrevious
      ? planPicture(this.wishOf(parameter), start.binding, start.source)
      : this.memory(parameter.name);
    return memory.dimensions === 2 ? memory : undefined;
  }

  private bindingOf(name: string): Binding | undefined {
    return this.lazy.get(`the binding of ${name}`, {}, () => peekBinding(this.facts.bindings.get(name)?.text));
  }

  /** The picture that a parameter starts with. `previous(dst)` starts with the input if no other parameter takes that. */
  private startOf({ name, place }: Parameter): Start | undefined {
    const { feed, bindings } = this.facts;
    const stated = this.bindingOf(name);
    const takesFeed = stated?.kind === 'previous' && !stated.blank && name === feed.parameter;
    const binding = pictureIn(stated) ?? (takesFeed ? pictureIn(parseBinding(feed.text)) : undefined);
    const at = { argument: name, line: bindings.get(name)?.line ?? place.line };
    return (
      binding && {
        binding,
        source: this.lazy.get(`the picture of ${name}`, at, () =>
          channelOf(this.sourceOf(name, binding), binding, this),
        ),
      }
    );
  }

  private parameter(name: string): Parameter | undefined {
    return this.facts.kernel.parameters.find((each) => each.name === name);
  }

  private memory(name: string): PlannedMemory {
    const parameter = this.parameter(name);
    const resolved = parameter && isMemory(parameter) ? this.argument(parameter) : undefined;
    if (resolved?.kind === 'same') return this.memory(resolved.parameter);
    if (resolved?.kind === 'memory') return resolved;
    const names = this.facts.kernel.parameters.filter(isMemory).map((each) => each.name);
    return fail('binding-unknown-name', {
      message: `\`${name}\` is no buffer or image of this kernel.`,
      fix: `Name one of ${names.join(', ')}.`,
    });
  }

  private input(): PictureSource {
    return this.lazy.get('the input', {}, () => this.picture() ?? this.missing());
  }

  private missing(): never {
    return this.lazy.get('a picture', {}, missingInput);
  }

  /** A kernel that makes a picture from nothing takes its size from its output, or else from its launch. */
  private pictureSize(side: Side): Known {
    if (this.picture()) return sideOf(side, side, this.input(), this.facts.upstream);
    const isFree = (text: string) => !/\b(width|height|depth)\b/.test(text);
    const sized = [...this.facts.bindings.keys()].find((name) => {
      const binding = this.bindingOf(name);
      return binding?.kind === 'output' && binding.size.length > 0;
    });
    if (sized && isFree(this.facts.bindings.get(sized)!.text)) return ownSize(sized, side, this.memory(sized).memory);
    const global = isFree(this.facts.launch.global.text) ? this.sizes('global') : undefined;
    return global ? variable(side, global[['width', 'height', 'depth'].indexOf(side)] ?? whole(1)) : this.missing();
  }

  private resolve(parameter: Parameter, binding: Binding): PlannedValue {
    const { type } = parameter;
    const kind = kindOf(parameter);
    if (kind === 'value' && binding.kind === 'value') return this.byValue(parameter, binding.expression);
    if (kind === 'value' && binding.kind === 'hex') return planHex(binding.digits, this.layout(type));
    if (kind === 'buffer' && binding.kind === 'null') return binding;
    if (kind === 'sampler' && binding.kind === 'sampler') return binding;
    if (kind === 'local' && binding.kind === 'local' && type.kind === 'pointer') {
      const count = evaluateSize(binding.count, this, 'The count of local elements', 0);
      const formula = binding.inBytes ? count : times(count, whole(this.layout(type.target).size));
      return { kind: 'local', bytes: numberOf(formula), formula };
    }
    return isMemory(parameter) ? this.inMemory(parameter, binding) : mismatch(parameter, binding);
  }

  private byValue({ name, type }: Parameter, expression: Expression): PlannedValue {
    const members = type.kind === 'enum' ? type.members : {};
    const scope = withNames(this, (member) => (Object.hasOwn(members, member) ? whole(members[member]!) : undefined));
    const chosen = this.facts.bindings.get(name)!;
    if (
      type.kind === 'enum' &&
      expression.kind === 'name' &&
      !scope.value(expression.name) &&
      !isMathsName(expression.name)
    )
      refuseWord(name, expression.name, Object.keys(members));
    return planByValue({ name, chosen, layout: this.layout(type) }, expression, scope);
  }

  private inMemory(parameter: Parameter, binding: Binding): PlannedValue {
    const wish = this.wishOf(parameter);
    switch (binding.kind) {
      case 'input':
      case 'original':
      case 'file':
      case 'earlier':
        return planPicture(wish, binding, this.startOf(parameter)!.source);
      case 'previous':
        return this.previous(wish, binding);
      case 'output': {
        const shown = binding.size.length ? undefined : this.facts.sizes?.get(parameter.name);
        const size = shown ? [...parseExpressions(shown)] : binding.size;
        const planned = planOutput(wish, { ...binding, size }, this.inputMemory());
        // The author's word is for the author's launch.
        const { global, offset } = this.facts.launch;
        const isSpared = binding.isUnfilled && global.origin !== 'stated' && offset.origin !== 'stated';
        const { initial } = planned;
        return isSpared && initial.kind === 'fill'
          ? { ...planned, initial: { ...initial, overwritten: true } }
          : planned;
      }
      case 'value':
        return planList(wish, binding.expression) ?? mismatch(parameter, binding);
      case 'bytes': {
        const [own, after] = [parameter.name, `${parameter.name} after`].map((key) => this.facts.files.get(key));
        return planBytes(wish, binding, unwrap(own!).bytes!, after && unwrap(after).bytes);
      }
      case 'same': {
        const { imageType, bytes } = this.memory(binding.parameter).memory;
        const isPart = !!(binding.from ?? binding.count);
        if (imageType !== imageTypeOf(parameter) || (imageType && isPart)) mismatch(parameter, binding);
        return {
          kind: 'same',
          parameter: binding.parameter,
          ...(isPart && { part: evaluatePart(binding, bytes, this) }),
        };
      }
      default:
        return mismatch(parameter, binding);
    }
  }

  /** A pass's own repeats come before the rounds of its loop, and those before frames. */
  private previous(wish: MemoryWish, { output, blank = BLANK }: Binding & { kind: 'previous' }): PlannedMemory {
    const { directives, launch } = this.facts;
    const start = this.startOf(wish.parameter);
    if (isOutputName(output)) {
      if (!directives.loop) refuseOtherPass(output);
      const first = start
        ? planPicture(wish, start.binding, start.source)
        : planOutput(wish, blank, this.inputMemory());
      return { ...first, carried: output };
    }
    const own = planPrevious(wish, output, this.memory(output), start);
    if (!directives.loop || launch.repeat.text) return own;
    return { kind: 'memory', memory: own.memory, initial: own.initial, carried: `${directives.loop.pass}.${output}` };
  }

  private wishOf(parameter: Parameter): MemoryWish {
    const { kernel, defines, device, feed, upstream } = this.facts;
    const matrix = matrixLayout(kernel, parameter, defines, { ...feed, channels: upstream.fed?.shape.channels });
    const type = matrix?.element ?? elementTypeOf(parameter);
    const element = parameter.type.kind === 'pointer' ? this.layout(type) : undefined;
    return {
      parameter,
      element,
      implied: matrix?.channels ? { channels: orderOf(matrix.channels) } : this.facts.formats.get(parameter.name),
      device,
      scope: this,
      isInput: parameter.name === feed.parameter,
      depth: this.facts.takesVolume && !upstream.planes ? () => this.pictureSize('depth') : undefined,
    };
  }

  private sourceOf(name: string, binding: PictureBinding): PictureSource {
    const { upstream, files } = this.facts;
    if (binding.kind === 'file') return unwrap(files.get(name)!);
    if (binding.kind === 'earlier') return upstream.output(binding.output);
    return (binding.kind === 'input' ? upstream.fed : upstream.original) ?? this.missing();
  }
}
