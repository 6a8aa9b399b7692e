/** The format words that a kernel's way with a buffer or an image comes to. */
import { CHANNEL_COUNTS, type ChannelWord, type StatedFormat } from '../../bindings/binding.js';
import type { Parameter } from '../../source/facts.js';
import { COLOURS, type IndexedAccess } from '../../source/indexing/indexed-access.js';
import { numberOf } from '../../source/indexing/polynomial.js';
import { orderOf } from '../buffer-format.js';
import { sampleBytes, sampleOf } from '../layout.js';
import type { ImpliedFormat } from '../memory.js';
import { elementTypeOf } from '../signature.js';
import { coloursOf, laneOf, planeOf, type Pixel } from './pixels.js';
import { unitsOf, type Question } from './reading.js';

const blueFirst = (order: ChannelWord | undefined, isSo: boolean) =>
  isSo && order?.startsWith('rgb') ? (order.replace('rgb', 'bgr') as ChannelWord) : order;

function wordOf(parameter: Parameter) {
  const type = elementTypeOf(parameter);
  return type.kind === 'scalar' && (type.scalar === 'uint' || type.scalar === 'int')
    ? sampleOf(type.scalar)
    : undefined;
}

/** The samples that a pointer's type alone would give a pixel. */
export const usualSamples = (parameter: Parameter): number => (unitsOf(parameter).lanes === 4 ? 4 : 1);

/** The pixel that a binding's own words give, in the samples of the parameter's type. */
export function statedPixel(parameter: Parameter, format: StatedFormat, isPacked = false): Pixel | undefined {
  const { bytes, isPlain } = unitsOf(parameter);
  if (!isPlain) return { samples: 1 };
  const count = isPacked ? 'own' : format.channels && CHANNEL_COUNTS[format.channels];
  if (!count) return undefined;
  if (format.planar) return { samples: 1, planes: count };
  if (count === 'own') return { samples: count };
  const own = format.sample && !format.sample.startsWith('unorm') ? sampleBytes(format.sample as 'u8') : bytes;
  return { samples: count === 3 && usualSamples(parameter) === 4 ? 4 : (count * own) / bytes };
}

/** A struct that names blue first, as a bitmap's does. */
export function structFormat(parameter: Parameter): ImpliedFormat | undefined {
  const type = elementTypeOf(parameter);
  const names = type.kind === 'struct' ? type.fields.map(({ name }) => name) : [];
  const isBlueFirst = COLOURS.blue.test(names[0] ?? '') && COLOURS.red.test(names[2] ?? '');
  return isBlueFirst && names.length <= 4 ? { channels: blueFirst(orderOf(names.length), true) } : undefined;
}

/** Of a picture that the kernel reads. Undefined where the parameter's type says the same. */
export function readFormat(
  parameter: Parameter,
  reads: IndexedAccess[],
  pixel: Pixel,
  picture: Question['picture'],
): { format?: ImpliedFormat; doubt?: string } {
  const { samples, planes, doubt } = pixel;
  const shifts = reads.flatMap((each) => each.shifts);
  const isWord =
    wordOf(parameter) && picture?.type === 'u8' && samples === 1 && !planes && shifts.includes(1) && shifts.includes(2);
  const { red, blue } = coloursOf(reads, pixel, isWord ? 1 : unitsOf(parameter).bytes);
  const isBlueFirst = red === 2 && blue === 0;
  if (doubt) return { doubt };
  if ((isWord || samples === 4) && red !== undefined && blue !== undefined && red + blue === 4 && red % 2)
    return { doubt: 'takes alpha from the first byte of a pixel' };
  if (isWord) return { format: { channels: blueFirst('rgba', isBlueFirst), sample: 'u8' } };
  const count = planes ?? samples;
  const planar = planes ? true : undefined;
  // A kernel that is told the number of channels may still take three for granted.
  const needsColour = picture?.channels === 1 && reads.some((each) => (planes ? planeOf(each) : laneOf(each, 4)) > 0);
  if (count === 'own') return { format: needsColour ? { channels: 'rgb', planar } : { packed: true, planar } };
  if (count === usualSamples(parameter) && !planes && !isBlueFirst) return {};
  return { format: { channels: blueFirst(orderOf(planes === 2 ? 3 : count), isBlueFirst), planar } };
}

/** Of an output picture. `input` is the input's format, where its type alone does not give it. */
export function writtenFormat(
  parameter: Parameter,
  accesses: IndexedAccess[],
  pixel: Pixel,
  input?: ImpliedFormat,
): ImpliedFormat | undefined {
  if (parameter.type.kind === 'image')
    return accesses.every((each) => each.isOneChannel) ? { channels: 'grey' } : undefined;
  const count = pixel.planes ?? pixel.samples;
  const isBlueFirst = input?.channels?.startsWith('bgr') ?? false;
  const word = wordOf(parameter);
  if (word && count === 1 && input?.sample === 'u8' && input.channels?.length === 4) {
    const isGrey = accesses.every(({ greatest }) => (numberOf(greatest) ?? Infinity) < 2 ** 16);
    return isGrey ? { channels: 'grey' } : { channels: input.channels, sample: 'u8' };
  }
  if (!unitsOf(parameter).isPlain) return structFormat(parameter);
  if (pixel.doubt || count === 'own') return undefined;
  if (!input && !pixel.planes && count === unitsOf(parameter).lanes) return undefined;
  return { channels: blueFirst(orderOf(count), isBlueFirst), planar: pixel.planes ? true : undefined };
}
