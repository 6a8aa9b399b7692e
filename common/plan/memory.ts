/** Works out the size, format and first contents of one buffer or image. */
import type { OutputBinding, PictureBinding, SampleWord, StatedFormat } from '../bindings/binding.js';
import {
  evaluateContents,
  flatten,
  generateContents,
  isGenerator,
  MAX_LISTED,
  type Contents,
} from '../bindings/contents.js';
import { evaluate, evaluateSize, numberOf, watching, type Scope } from '../bindings/evaluate.js';
import { isOutputName, namesIn, type Expression } from '../bindings/expression.js';
import { asFloating, cast, isNumber, operation, times, whole, type Known } from '../bindings/formula.js';
import type { DeviceInfo } from '../device.js';
import { fail } from '../findings/failure.js';
import { isFloat, SAMPLE_RANGES, type SampleType, type Shape } from '../picture.js';
import type { Parameter } from '../source/facts.js';
import { bufferOf, inputBufferFormat, listBuffer, orderOf, outputBuffer } from './buffer-format.js';
import { isAlike, refuseTable, takeAsItIs } from './earlier.js';
import { encode, spread, spreadElements } from './encode.js';
import { inputImage, listImage, outputImage } from './image-format.js';
import { imageTypeOf, isOneRow } from './image-types.js';
import { isFloatSample, sampleBytes, scalarLayout, type Layout, type Sample } from './layout.js';
import type { Conversion, Listed, Memory, PictureSource, PixelFormat, PlannedMemory } from './plan.js';
import { afterRescale } from './rescale.js';

/** The format words that a kernel's code gives a binding that states no channels. */
export type ImpliedFormat = StatedFormat & {
  packed?: boolean;
  /** Each word holds by itself, whatever else the binding states. */
  isDefault?: boolean;
};

export interface MemoryWish {
  parameter: Parameter;
  /** Missing for an image. */
  element?: Layout;
  implied?: ImpliedFormat;
  device: DeviceInfo;
  scope: Scope;
  /** It takes the picture that the pass works on. */
  isInput: boolean;
  /** In a pass that takes a volume, the depth of an output that states no size. */
  depth?: () => Known;
}

/** The value that stands for white, or for opaque. */
export function fullScale(sample: Sample): number {
  if (isFloatSample(sample)) return 1;
  return 2 ** (Math.min(8 * sampleBytes(sample), 53) - (sample.startsWith('i') ? 1 : 0)) - 1;
}

function conversionOf({ range }: PictureBinding, type: SampleType, format: PixelFormat, scope: Scope): Conversion {
  const top = fullScale(format.sample);
  if (Array.isArray(range)) {
    const [low, high] = range.map((bound) => numberOf(evaluate(bound, scope))) as [number, number];
    if (low === high || !Number.isFinite(high - low)) {
      fail('binding-value', {
        message: `range(${low}, ${high}) spans nothing.`,
        fix: 'Give two different, finite bounds.',
      });
    }
    return { scale: (high - low) / top, offset: low, lossy: true };
  }
  if (range && !format.normalized && !isFloatSample(format.sample)) {
    fail('binding-mismatch', {
      message: `unit gives values from 0 to 1, which ${format.sample} samples cannot hold.`,
      fix: `Declare the parameter as float, or scale with range(0, ${fullScale(type)}).`,
    });
  }
  if (!range && !format.normalized) return { scale: 1, offset: 0, lossy: false };
  const scale = (isFloat(type) ? 1 : SAMPLE_RANGES[type][1]) / top;
  return { scale, offset: 0, lossy: false };
}

function formatOf({ implied }: MemoryWish, { format }: PictureBinding | OutputBinding): ImpliedFormat {
  if (implied?.isDefault)
    return { ...format, channels: format.channels ?? implied.channels, sample: format.sample ?? implied.sample };
  // Channels that are packed into a word go with their samples.
  if (!implied || format.channels || (format.sample && implied.sample)) return format;
  return { ...implied, sample: format.sample ?? implied.sample, planar: format.planar ?? implied.planar };
}

function checkUnit({ times = 1, stains, channels }: Shape): void {
  if (times === 1 && (!stains || channels === 1)) return;
  fail('picture-does-not-fit', {
    message: `The picture has ${times > 1 ? `${times} time points` : `${channels} stains`}, and a kernel takes one at a time.`,
    fix: times > 1 ? 'Pick one, or bind a file of one.' : 'Name one in the binding, as in original(channel(0)).',
  });
}

/** A table passes on as it is, which for a 1-D image means in the format that the table has. */
function planRow(wish: MemoryWish, source: PictureSource, made: Memory): PlannedMemory {
  const { parameter, isInput } = wish;
  const stated = { channels: made.format.order, sample: made.format.sample as SampleWord };
  const fits = isOneRow(imageTypeOf(parameter)) && !made.records && made.width > 0;
  const memory = fits ? inputImage({ ...wish, size: [made.width], stated }, source.shape, false) : undefined;
  if (!memory || !isAlike(memory.format, made.format)) refuseTable(parameter, made);
  return { kind: 'memory', memory, initial: { kind: 'earlier', source, isInput } };
}

export function planPicture(wish: MemoryWish, binding: PictureBinding, source: PictureSource): PlannedMemory {
  const { shape, made } = source;
  const { element, isInput } = wish;
  checkUnit(shape);
  const asItIs = made && element && takeAsItIs(element, binding, source);
  if (asItIs) return { kind: 'memory', memory: asItIs, initial: { kind: 'earlier', source, isInput } };
  if (made?.dimensions === 1) return planRow(wish, source, made);
  const size = [shape.width, shape.height, shape.depth ?? 1];
  const format = binding.packed ? { ...binding.format, packed: true } : formatOf(wish, binding);
  const stated = format.packed ? { ...format, channels: orderOf(shape.channels) } : format;
  const memory = element
    ? bufferOf(size, inputBufferFormat(element, stated, shape.channels), element)
    : inputImage({ ...wish, size, stated }, shape, Array.isArray(binding.range) || !!binding.rescaled);
  if (shape.channels > 4 && memory.format.channels !== shape.channels) {
    fail('picture-does-not-fit', {
      message: `The picture has ${shape.channels} channels, which are no colours that could become ${memory.format.order}.`,
      fix: 'Bind it to a pointer to scalars without a channel word, and it arrives whole.',
    });
  }
  const used = new Map<string, Known>();
  const asked = conversionOf(binding, shape.type, memory.format, watching(wish.scope, used));
  const conversion = binding.rescaled ? afterRescale(asked, memory.format, source.rescale) : asked;
  const isUnchanged =
    made &&
    source.channel === undefined &&
    conversion.scale === 1 &&
    conversion.offset === 0 &&
    isAlike(made.format, memory.format);
  const initial = isUnchanged
    ? ({ kind: 'earlier', source, isInput } as const)
    : ({ kind: 'picture', source, conversion, isInput, uses: [...used.values()] } as const);
  return { kind: 'memory', memory, initial };
}

/** Columns and rows, if the contents are written in rows. */
export function gridSize(contents: Contents): [number, number] | undefined {
  if (!Array.isArray(contents) || !contents.length || !contents.every(Array.isArray)) return undefined;
  const lengths = contents.map((row) => row.length);
  const odd = lengths.findIndex((length) => length !== lengths[0]);
  if (odd < 0) return [lengths[0]!, contents.length];
  return fail('value-does-not-fit', {
    message: `Row ${odd + 1} of the list has ${lengths[odd]} values, and row 1 has ${lengths[0]}.`,
    fix: 'Give every row the same length.',
  });
}

/** A number in the units that the kernel sees, as the sample that is stored. */
function stored(leaf: Known, { normalized, sample }: PixelFormat): Known {
  if (!normalized || isNumber(leaf, 0n)) return leaf;
  return cast(operation('round', times(asFloating(leaf), whole(fullScale(sample)))), 'long');
}

/** Undefined where the expression gives one number. */
export function planList(wish: MemoryWish, expression: Expression): PlannedMemory | undefined {
  const { element } = wish;
  const used = new Map<string, Known>();
  const { contents, generator } = generateContents(expression, watching(wish.scope, used));
  if (!Array.isArray(contents)) return undefined;
  const values = flatten<Known>(contents);
  const isShort = values.length <= MAX_LISTED;
  const isWrittenOut = isShort && !namesIn(expression).some(isGenerator);
  const uses = isWrittenOut ? [] : [...used.values()];
  const holding = (memory: Memory, bytes: Uint8Array, listed: Listed): PlannedMemory => ({
    kind: 'memory',
    memory,
    initial: { kind: 'bytes', bytes, listed: isShort ? listed : undefined, generator, uses },
  });
  if (element) {
    const leaves = spreadElements(contents, element);
    const bytes = encode(leaves, element);
    const grid = element.kind === 'scalar' ? gridSize(contents) : undefined;
    const count = bytes.length / element.size;
    const memory = listBuffer(grid && grid[0] * grid[1] === count ? grid : [count], element);
    return holding(memory, bytes, { layout: element, leaves });
  }
  const size = gridSize(contents) ?? [values.length, 1];
  if (!values.length || size[0] * size[1] !== values.length) {
    fail('value-does-not-fit', {
      message: 'An image is a list of rows of numbers.',
      fix: 'Write it as in [[0, 1], [1, 0]].',
    });
  }
  const memory = listImage({ ...wish, size, stated: {} });
  const leaves = memory.format.stride === 1 ? values : values.flatMap((value) => [value, value, value, whole(1)]);
  const layout = pixelLayout({ ...memory.format, channels: memory.format.stride });
  return holding(memory, encode(leaves, layout), { layout, leaves });
}

function pixelLayout({ sample, channels, stride }: PixelFormat): Layout {
  return { kind: 'array', element: scalarLayout(sample), length: channels, size: stride * sampleBytes(sample) };
}

function fillOf({ format, element, records }: Memory, fill: Contents): Listed {
  const layout = records && element ? element : pixelLayout(format);
  return { layout, leaves: spread<Known>(fill, layout).map((leaf) => stored(leaf, format)) };
}

export function planOutput(wish: MemoryWish, binding: OutputBinding, input: Memory | undefined): PlannedMemory {
  const { element, scope } = wish;
  const written = binding.size.length
    ? binding.size
    : ['width', 'height'].map((name) => ({ kind: 'name', name }) as const);
  // A table that an earlier pass has counted the rows of may well be empty.
  const least = written.length === 1 && written.flatMap(namesIn).some(isOutputName) ? 0 : 1;
  const sides = written.map((each, i) =>
    evaluateSize(
      each,
      scope,
      `The output's ${written.length === 1 ? 'length' : ['width', 'height', 'depth'][i]}`,
      least,
    ),
  );
  if (!binding.size.length && wish.depth && imageTypeOf(wish.parameter) !== 'image2d_t') sides.push(wish.depth());
  const size = sides.map(numberOf);
  const memory = element
    ? outputBuffer(size, element, size.length > 1 ? formatOf(wish, binding) : binding.format, input)
    : outputImage({ ...wish, size, stated: formatOf(wish, binding) }, input);
  const pixel = fillOf(memory, binding.fill ? evaluateContents(binding.fill, scope) : whole(0));
  const pattern = encode(pixel.leaves, pixel.layout);
  const formulas = memory.dimensions === 1 ? [sides.reduce(times)] : sides;
  return { kind: 'memory', memory, initial: { kind: 'fill', pattern, pixel, size: formulas } };
}
