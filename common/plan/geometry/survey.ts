/**
 * Works out from how a kernel indexes what its signature does not say: the layout of its pictures, the sizes of its
 * outputs, and the global size. The input comes first. Its steps give its pixel, and with that how far each id has to
 * run to cover it. What is written over those ranges is then the shape of each output.
 */
import { pictureIn, type OutputBinding } from '../../bindings/binding.js';
import type { Finding } from '../../findings/finding.js';
import type { Parameter } from '../../source/facts.js';
import {
  globalId,
  globalSize,
  parameterValue,
  type IndexedAccess,
  type Indexing,
} from '../../source/indexing/indexed-access.js';
import {
  coefficient,
  constant,
  equal,
  minus,
  numberOf,
  ratio,
  scaled,
  substitute,
  symbol,
  symbolsOf,
  times,
} from '../../source/indexing/polynomial.js';
import type { Polynomial } from '../../source/indexing/polynomial.js';
import { hasSlices, imageTypeOf } from '../image-types.js';
import { highestDimension, peekBinding } from '../infer.js';
import type { ImpliedFormat } from '../memory.js';
import { namesCount, namesPicture, namesTable, namesTally } from '../names.js';
import { isIntegerScalar, isMemory, kindOf } from '../signature.js';
import { axesOf, sharedBound } from './axes.js';
import { crossesSlices, slicesPerId, withinSlice } from './depth.js';
import { doubtWalk, unclearLayout } from './doubts.js';
import { extentsOver, shapeOf, type Extents, type Shape, type Sides } from './extents.js';
import { readFormat, statedPixel, structFormat, usualSamples, writtenFormat } from './formats.js';
import { pixelOf, type Pixel } from './pixels.js';
import * as reading from './reading.js';
import { inferScalars, isOpen } from './scalars.js';
import { AREA, CHANNELS, hasSide, HEIGHT, leading, printSize, sidesIn, WIDTH } from './sizes.js';
import { followsGroups, followsPicture, tableLength } from './tables.js';

export interface Geometry {
  /** In place of what names alone give. An empty text leaves the parameter unbound. */
  bindings: Map<string, string>;
  formats: Map<string, ImpliedFormat>;
  /** For an output of a volume's pass whose binding is stated without a size. */
  sizes?: Map<string, string>;
  /** Where it is not a work-item for each pixel, with the column in dimension 0. */
  global?: string;
  findings: Finding[];
}

const samplesIn = ({ samples }: Pixel): Polynomial => (samples === 'own' ? CHANNELS : constant(samples));
const ownSides = (name: string): Sides => [symbol(`width(${name})`), symbol(`height(${name})`)];
const isPlain = (size: Polynomial): boolean => [WIDTH, HEIGHT, AREA].some((each) => equal(each, size));

class Survey {
  readonly geometry: Geometry = { bindings: new Map(), formats: new Map(), sizes: new Map(), findings: [] };
  private readonly question: reading.Question;
  private readonly input: Parameter | undefined;
  /** Those that the kernel makes and that are bound to `output`, each with its binding. */
  private readonly outputs = new Map<Parameter, OutputBinding>();
  private readonly pixels = new Map<string, Pixel>();
  /** With the launch's own sizes still in it. */
  private readonly general: Indexing;
  /** Of a kernel for a volume, with the steps from slice to slice still in it. */
  private readonly deep: Indexing;
  private readonly counts: string[];
  private readonly divisor: Polynomial | undefined;
  private readonly isFlat: boolean;
  private indexing: Indexing;
  /** Set where nobody has stated the input's layout. */
  private open: { doubt?: string } | undefined;
  private extents: Extents = new Map();
  private rounding: 'up' | 'down' = 'up';

  constructor(asked: reading.Question, indexing: Indexing) {
    const { kernel } = asked;
    const isUsed = ({ name }: Parameter) => indexing.accesses.some(({ parameter }) => parameter === name);
    this.input = kernel.parameters.find((each) => each.name === asked.input && isUsed(each));
    for (const each of kernel.parameters.filter((one) => isMemory(one) && isUsed(one) && one !== this.input)) {
      const isTally = isOpen(asked.bindings, each.name) && each.usage.accumulates;
      const binding = peekBinding(isTally ? 'output' : asked.bindings.get(each.name)!.text);
      if (binding?.kind === 'output') this.outputs.set(each, binding);
    }
    const question = (this.question = this.withScalars(asked, indexing));
    this.counts = kernel.parameters
      .filter(({ name, type }) => isIntegerScalar(type) && namesCount(name) && !/pix/i.test(name))
      .map(({ name }) => name)
      .filter(
        (name) =>
          isOpen(question.bindings, name) ||
          (question.bindings.get(name)!.origin === 'inferred' &&
            question.bindings.get(name)!.text === 'width * height'),
      );
    const names = reading.namesOf(question, indexing);
    // A count may be of pixels, of samples or of work-items, so a comparison with it says nothing of the layout.
    const limitNames = new Map(
      [...names].filter(([name]) => !this.counts.some((each) => parameterValue(each) === name)),
    );
    const general = reading.inSamples(question, reading.restate(indexing, names, limitNames));
    const inPlane = (each: Indexing) => (question.depth ? withinSlice(each) : each);
    this.general = inPlane(general);
    const first = this.input ?? [...this.outputs.keys()][0];
    const own = first ? this.accessesOf(first, this.general) : [];
    const sizes = reading.launchNames(question, { ...this.general, accesses: own });
    reading.statedGlobal(question).forEach((size, i) => size && hasSide(size) && sizes.set(globalSize(i), size));
    this.deep = reading.withFixedSides(question, reading.launchedOver(general, sizes));
    ({ indexing: this.indexing, divisor: this.divisor } = reading.unfolded(question, inPlane(this.deep), sizes));
    this.isFlat = highestDimension(kernel) === 0 && !this.divisor;
  }

  run(): Geometry {
    const { kernel, bindings, launch } = this.question;
    if (this.question.depth && highestDimension(kernel) === 0) return this.surveyFlatVolume();
    const pictures = [...this.outputs.keys()].filter((each) => !this.isTable(each));
    for (const each of kernel.parameters) {
      const { text, origin } = bindings.get(each.name)!;
      if (each === this.input || (origin !== 'guessed' && pictureIn(peekBinding(text)))) this.readPicture(each);
    }
    for (const each of pictures) this.findPixel(each, statedPixel(each, this.outputs.get(each)!.format));
    this.findExtents(pictures);
    this.doubtInput(pictures);
    for (const each of pictures) this.shapePicture(each);
    for (const each of this.outputs.keys()) if (!pictures.includes(each)) this.sizeTable(each);
    this.bindCounts();
    // A source that states its launch knows better.
    if (launch.global.origin !== 'source') this.geometry.global = this.printGlobal();
    return this.geometry;
  }

  /** One id either goes through all voxels, or through a plane while a loop goes through the slices. */
  private surveyFlatVolume(): Geometry {
    const { bindings, launch } = this.question;
    const id = globalId(0);
    const isInPlane = equal(sharedBound(this.writes, id) ?? [], AREA);
    const isLooped = this.deep.accesses.some(({ offset }) =>
      offset.some(
        (term) => sidesIn(term) === 2 && symbolsOf([term]).some((name) => /^@\d/.test(name) && !this.isSplit(name)),
      ),
    );
    if (!isInPlane && !isLooped) return this.geometry;
    for (const each of this.outputs.keys()) {
      const isPlane = !this.accessesOf(each, this.deep).some(crossesSlices) && !this.isTable(each);
      if (isPlane) this.geometry.sizes!.set(each.name, 'width, height');
      if (isPlane && bindings.get(each.name)!.origin === 'inferred')
        this.geometry.bindings.set(each.name, 'output(width, height)');
    }
    return { ...this.geometry, global: launch.global.origin === 'source' ? undefined : 'width * height' };
  }

  private isSplit(name: string): boolean {
    return this.deep.splits.some(({ quotient, remainder }) => name === quotient || name === remainder);
  }

  /** How many slices there are of a picture that dimension 2 steps through by `per`, while it covers the input. */
  private printDepth(per = 1): string | undefined {
    const slice = times(AREA, this.inputPixel);
    const read = this.input && slicesPerId(this.accessesOf(this.input, this.deep), slice, this.deep);
    return printSize(scaled(symbol(this.question.depth!), per / (read ?? 1)));
  }

  /** An output's sides, with the third where the kernel writes a volume. */
  private sidesOf(output: Parameter, shape: Shape | undefined, sides: string): string {
    const accesses = this.accessesOf(output, this.deep);
    if (!this.question.depth || !accesses.some(crossesSlices)) return sides;
    const slice = shape ? times(...shape.size, shape.pixel) : AREA;
    return `${sides}, ${this.printDepth(shape && slicesPerId(accesses, slice, this.deep)) ?? this.question.depth}`;
  }

  private withScalars(asked: reading.Question, indexing: Indexing): reading.Question {
    const buffers = [this.input ?? [], [...this.outputs.keys()]].flat().filter((each) => kindOf(each) === 'buffer');
    const isImageFirst = this.input && kindOf(this.input) === 'image';
    const found = inferScalars(
      asked.kernel,
      indexing,
      asked.bindings,
      isImageFirst ? [] : buffers.map(({ name }) => name),
    );
    const counter = reading.channelCounter(asked, indexing);
    if (counter && isOpen(asked.bindings, counter)) found.set(counter, `channels(${asked.input})`);
    const bindings = new Map(asked.bindings);
    for (const [name, text] of found) {
      this.geometry.bindings.set(name, text);
      bindings.set(name, { text, origin: 'inferred' });
    }
    return { ...asked, bindings };
  }

  private accessesOf({ name }: Parameter, { accesses } = this.indexing): IndexedAccess[] {
    return accesses.filter(({ parameter }) => parameter === name);
  }

  private get writes(): IndexedAccess[] {
    return this.indexing.accesses.filter(({ mode }) => mode !== 'read');
  }

  private get inputPixel(): Polynomial {
    return samplesIn(this.pixels.get(this.input?.name ?? '') ?? { samples: 1 });
  }

  private isTable(output: Parameter): boolean {
    const { name, usage } = output;
    const { size } = this.outputs.get(output)!;
    if (size.length || kindOf(output) === 'image') return size.length === 1;
    const own = this.accessesOf(output, this.general);
    const reads = this.input ? this.accessesOf(this.input, this.general) : [];
    const isTally = usage.accumulates || namesTally(name) || namesTable(name);
    if (isTally && own.every(({ last }) => numberOf(last) !== undefined)) return true;
    if (own.some((access) => followsPicture(access, reads, this.general.splits))) return false;
    return isTally || own.some(followsGroups) || !(namesPicture(name) || /de?st/i.test(name));
  }

  /** A stated global size stops the ids as a guard would. */
  private withStatedGlobal(accesses: IndexedAccess[]): IndexedAccess[] {
    const stated = this.divisor ? [] : reading.statedGlobal(this.question);
    const sizes = stated.length ? stated : reading.cycledGlobal(this.question, this.indexing);
    const limits = sizes.flatMap((size, i) => (size && hasSide(size) ? [minus(symbol(globalId(i)), size)] : []));
    return accesses.map((access) => ({ ...access, limits: [...access.limits, ...limits] }));
  }

  private findPixel(parameter: Parameter, stated: Pixel | undefined): Pixel {
    const shrinks = [...this.outputs.keys()].some((output) =>
      this.accessesOf(output)
        .flatMap(axesOf)
        .some(
          ({ step }) => hasSide(step) && ![WIDTH, HEIGHT].some((side) => Number.isInteger(ratio(leading(step), side))),
        ),
    );
    const hints = {
      usual: usualSamples(parameter),
      channels: this.question.picture?.channels,
      shrinks: shrinks && !this.outputs.has(parameter),
    };
    const pixel = stated ?? pixelOf(this.withStatedGlobal(this.accessesOf(parameter)), hints);
    this.pixels.set(parameter.name, pixel);
    // A step in bytes is known once the pixel is.
    const width = parameter === this.input ? WIDTH : ownSides(parameter.name)[0];
    const step = scaled(times(width, samplesIn(pixel)), reading.unitsOf(parameter).bytes);
    this.indexing = reading.restate(this.indexing, new Map([[`step(${parameter.name})`, step]]));
    return pixel;
  }

  private readPicture(parameter: Parameter): void {
    const { name } = parameter;
    const binding = pictureIn(peekBinding(this.question.bindings.get(name)!.text));
    const stated = statedPixel(parameter, binding?.format ?? {}, binding?.packed);
    if (!this.accessesOf(parameter).length) return;
    const pixel = this.findPixel(parameter, stated);
    const ofStruct = binding?.format.channels ? undefined : structFormat(parameter);
    if (ofStruct) this.geometry.formats.set(name, ofStruct);
    if (stated) return;
    const reads = this.accessesOf(parameter);
    const { format, doubt } = readFormat(parameter, reads, pixel, this.question.picture);
    if (format) this.geometry.formats.set(name, format);
    if (parameter === this.input && binding?.kind === 'input') this.open = { doubt };
  }

  private doubtInput(pictures: Parameter[]): void {
    const { input, open, question } = this;
    if (!input || !open) return;
    const reads = this.accessesOf(input);
    const writes = pictures.flatMap((each) => this.accessesOf(each));
    const walk = { reads, writes, pixel: this.inputPixel, covering: this.covering(input), launch: this.extents };
    const doubt = open.doubt ?? doubtWalk(question, walk);
    if (doubt) this.geometry.findings.push(unclearLayout(question, input.name, doubt, reads[0]!.line));
  }

  /** What it takes the ids to cover a picture, of its stated size or else of the input's. */
  private covering(parameter: Parameter): Extents {
    const own = ownSides(parameter.name);
    const isSized = (this.outputs.get(parameter)?.size.length ?? 0) > 1;
    let accesses = this.accessesOf(parameter);
    const strides = accesses.flatMap(({ offset }) => symbolsOf(offset)).filter((name) => /^(width|&)/.test(name));
    const names = new Map(parameter === this.input ? [] : strides.map((name) => [name, isSized ? own[0] : WIDTH]));
    accesses = accesses.map((access) => ({ ...access, offset: substitute(access.offset, names) }));
    const grid = {
      accesses,
      sides: isSized ? own : ([WIDTH, HEIGHT] as Sides),
      pixel: samplesIn(this.pixels.get(parameter.name)!),
    };
    return extentsOver(grid, this.indexing.splits, this.isFlat);
  }

  private shapeOver(output: Parameter, extents: Extents): Shape | undefined {
    const written = {
      accesses: this.accessesOf(output),
      ownWidth: ownSides(output.name)[0],
      isImage: kindOf(output) === 'image',
      inputPixel: this.inputPixel,
    };
    return shapeOf(written, extents, this.indexing.splits);
  }

  /** Where the kernel stops an id by itself, that holds, unless it only leaves a part of the picture alone. */
  private guarded(extents: Extents): Extents {
    const open = [...this.outputs].flatMap(([{ name }, { size }]) =>
      size.length ? [] : ownSides(name).flatMap(symbolsOf),
    );
    const result = new Map([...extents].filter(([, extent]) => !symbolsOf(extent).some((name) => open.includes(name))));
    for (const id of [0, 1].map(globalId)) {
      const guard = leading(sharedBound(this.writes, id) ?? []);
      const extent = result.get(id);
      if (guard.length !== 1 || !hasSide(guard) || symbolsOf(guard).some((name) => open.includes(name))) continue;
      const isWithin = extent
        ? isPlain(extent) && (ratio(guard, extent) ?? 1) < 1
        : [WIDTH, HEIGHT, AREA].some((each) => (ratio(guard, each) ?? 1) < 1);
      if (!isWithin) result.set(id, guard);
    }
    return result;
  }

  private findExtents(pictures: Parameter[]): void {
    const byOutputs = pictures.toReversed().flatMap((each) => [...this.covering(each)]);
    const byInput = this.input && this.pixels.has(this.input.name) ? [...this.covering(this.input)] : [];
    this.extents = this.guarded(new Map([...this.guarded(new Map(byOutputs)), ...this.guarded(new Map(byInput))]));
    // A kernel that zooms keeps its output's size, which the rows of that output show.
    const [first] = pictures;
    const isStretched = [...this.extents.values()].some((each) => !isPlain(each));
    if (first && isStretched && byOutputs.length && !this.shapeOver(first, this.extents))
      this.extents = this.guarded(new Map([...byInput, ...byOutputs]));
  }

  private shapePicture(output: Parameter): void {
    const { name } = output;
    const { bindings, formats } = this.geometry;
    const binding = this.outputs.get(output)!;
    const accesses = this.accessesOf(output);
    // A kernel that takes its input column by column writes likewise, which is no transpose.
    const isByColumns =
      this.input &&
      this.accessesOf(this.input)
        .flatMap(axesOf)
        .some(({ step }) => ratio(step, HEIGHT));
    const shape = binding.size.length || isByColumns ? undefined : this.shapeOver(output, this.extents);
    const isInferred = !['stated', 'source'].includes(this.question.bindings.get(name)!.origin);
    const size = shape?.size.map((each) =>
      printSize(shape.size[1] ? each : scaled(each, 1 / reading.unitsOf(output).lanes), shape.size[1] ? 'down' : 'up'),
    );
    if (shape?.size[1] && size?.every(Boolean) && !isInferred && this.question.depth) {
      this.geometry.sizes!.set(name, this.sidesOf(output, shape, size.join(', ')));
      this.follow(shape.size);
    } else if (shape && size?.every(Boolean) && isInferred) {
      const sides = size.join(', ');
      const text = shape.size[1] ? this.sidesOf(output, shape, sides) : sides;
      const usual =
        (this.question.depth && kindOf(output) === 'buffer') || hasSlices(imageTypeOf(output))
          ? `width, height, ${this.question.depth}`
          : 'width, height';
      if (text !== usual || accesses.some(({ mode }) => mode === 'add'))
        bindings.set(name, text === usual ? 'output' : `output(${text})`);
      if (shape.size[1] && sides !== 'width, height') this.follow(shape.size);
      if (!shape.size[1]) return;
    }
    let pixel = this.pixels.get(name)!;
    const hasPlanes = accesses.some(({ offset }) => offset.some((term) => sidesIn(term) === 2));
    if (pixel.doubt && hasPlanes && isInferred && !bindings.has(name) && !this.geometry.findings.length)
      this.geometry.findings.push(unclearLayout(this.question, name, pixel.doubt, accesses[0]!.line));
    if (shape?.size[1]) pixel = { planes: pixel.planes, samples: numberOf(shape.pixel) ?? 'own' };
    const isPlaced =
      kindOf(output) === 'image' ||
      shape !== undefined ||
      accesses.some((access) => axesOf(access).some(({ name: axis, step }) => hasSide(step) || axis === globalId(0)));
    const format = isPlaced ? writtenFormat(output, accesses, pixel, this.inputFormat()) : undefined;
    if (format) formats.set(name, format);
  }

  private inputFormat(): ImpliedFormat | undefined {
    const name = this.input?.name ?? '';
    const stated = pictureIn(peekBinding(this.question.bindings.get(name)?.text));
    // An output keeps red first, unless it is the kernel that has shown itself to take blue first.
    const channels = stated?.format.channels?.replace('bgr', 'rgb') as ImpliedFormat['channels'];
    return channels || stated?.packed ? { ...stated?.format, channels } : this.geometry.formats.get(name);
  }

  /** With an output of another size, an id that is stopped at one of its sides runs just that far. */
  private follow(sides: Polynomial[]): void {
    this.rounding = 'down';
    for (const id of this.extents.keys()) {
      const side = sides.find((each) => equal(each, sharedBound(this.writes, id) ?? []));
      if (side) this.extents.set(id, side);
    }
  }

  private sizeTable(output: Parameter): void {
    const { name, usage } = output;
    const { kernel, bindings, launch, input } = this.question;
    if (['stated', 'source'].includes(bindings.get(name)!.origin)) return;
    const usual = highestDimension(kernel) ? [WIDTH, HEIGHT] : [AREA];
    const sizes =
      launch.global.origin === 'inferred' ? (this.launchSizes() ?? usual) : reading.sizesIn(launch.global.text, input);
    const length = tableLength(
      this.accessesOf(output, this.general),
      reading.unitsOf(output).lanes,
      sizes,
      this.input?.name,
    );
    const words: string[] = length?.match(/\w+/g) ?? [];
    const isCircular = words.some((word) => word === name || bindings.get(word)?.text.includes(`(${name})`));
    if (length && !isCircular) this.geometry.bindings.set(name, `output(${length})`);
    else if (usage.accumulates) this.geometry.bindings.set(name, '');
  }

  /** The `n` of `if (4 * i >= n) return` is what lets every work-item through. */
  private bindCounts(): void {
    for (const name of this.counts) {
      const value = parameterValue(name);
      const limit = this.writes[0]?.limits.find((each) => numberOf(coefficient(each, value)) === -1);
      const reaches = [...this.extents].map(([id, extent]) => leading(times(coefficient(limit ?? [], id), extent)));
      const [most] = reaches.filter(
        (each) => each.length === 1 && each[0]!.factor > 0 && (this.isFlat || sidesIn(each[0]!) === 2),
      );
      const isShared = this.writes.every(({ limits }) => limits.some((each) => equal(each, limit ?? [])));
      const text = most && isShared ? this.print(most) : undefined;
      if (text) this.geometry.bindings.set(name, text);
    }
  }

  private print(size: Polynomial): string | undefined {
    const names = new Map([['channels', symbol(`channels(${this.input?.name})`)]]);
    return printSize(this.input ? substitute(size, names) : size, this.rounding);
  }

  /** The channels that an id goes through, be they planes or side by side. */
  private channelsAlong(id: string): Polynomial | undefined {
    const [count] = [...this.pixels].flatMap(([memory, { planes, samples }]) => {
      const axes = this.indexing.accesses.filter(({ parameter }) => parameter === memory).flatMap(axesOf);
      const step = axes.find(({ name }) => name === id)?.step;
      return (step && (sidesIn(leading(step)[0]!) === 2 ? planes : numberOf(step) === 1 && samples)) || [];
    });
    if (!count || count === 1) return undefined;
    return count === 'own' ? CHANNELS : constant(count);
  }

  private launchSizes(): Polynomial[] | undefined {
    const extents = [0, 1, 2].map((dimension) => this.extents.get(globalId(dimension)));
    if (this.isFlat) return extents[0] && [extents[0]];
    if (this.divisor) {
      const rows = extents[1] ?? this.channelsAlong(globalId(1));
      return rows && [times(this.divisor, rows)];
    }
    const channels = [0, 1, 2].map((dimension) =>
      this.question.depth ? undefined : this.channelsAlong(globalId(dimension)),
    );
    const deep = extents[2] && !channels[2] && !this.question.depth ? channels.findIndex(Boolean) : 2;
    const [across, down] = extents.toSpliced(deep, 1);
    // An id that nothing is known of runs along the side that the other one leaves.
    const other = (extent?: Polynomial) => (extent && symbolsOf(extent).includes('height') ? WIDTH : extent && HEIGHT);
    const sides = [across ?? other(down), down ?? other(across)];
    if (!sides[0] || !sides[1]) return undefined;
    return [sides[0], sides[1]].toSpliced(deep, 0, ...(channels[deep] ? [channels[deep]] : []));
  }

  private printGlobal(): string | undefined {
    const { kernel, depth } = this.question;
    const texts = this.launchSizes()?.map((size) => this.print(size));
    const text = texts?.every(Boolean) ? texts.join(', ') : undefined;
    if (!depth || highestDimension(kernel) < 2)
      return text === 'width, height' || text === 'width * height' ? undefined : text;
    const [sized] = [...this.outputs].find(([, { size }]) => size.length === 3) ?? [];
    const isReduced = sized && !this.accessesOf(sized, this.deep).some(crossesSlices);
    const whole = `${text ?? 'width, height'}, ${sized && !isReduced ? `depth(${sized.name})` : (this.printDepth() ?? depth)}`;
    return whole === `width, height, ${depth}` ? undefined : whole;
  }
}

export const surveyKernel = (question: reading.Question, indexing: Indexing): Geometry =>
  new Survey(question, indexing).run();
