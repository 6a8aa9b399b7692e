/** The `-D` definitions that OpenCV's host code derives from its matrices, for a source that expects them. */
import { CHANNEL_COUNTS, pictureIn, type StatedFormat } from '../bindings/binding.js';
import type { KernelFacts, ScalarName } from '../source/facts.js';
import { openNames } from '../source/open-names.js';
import type { Source } from '../source/read.js';
import type { BeforeBuild } from './definitions.js';
import { peekBinding } from './infer.js';
import { C_NAMES } from './layout.js';
import { definedType, DEPTHS, matricesOf, type MatrixType } from './matrices.js';

type Type = Required<MatrixType>;

/** Each work-item takes one pixel, which suits the inferred global size. */
const PER_WORK_ITEM = ['kercn', 'rowsPerWI', 'ROWS_PER_WI', 'PIX_PER_WI_X', 'PIX_PER_WI_Y', 'STRIDE_SIZE'];

const vectorName = (scalar: ScalarName, length: number): string => (length > 1 ? `${scalar}${length}` : scalar);

function statedType({ channels, sample }: StatedFormat = {}): MatrixType {
  return {
    scalar: sample && sample !== 'unorm8' && sample !== 'unorm16' ? C_NAMES[sample] : undefined,
    channels: channels && CHANNEL_COUNTS[channels],
  };
}

/** Stated definitions come first, then the format in a binding, then the picture. */
function typesOf(
  kernel: KernelFacts | undefined,
  stated: Record<string, string>,
  known: BeforeBuild,
  isPixel: boolean,
) {
  const bindings = (kernel ? matricesOf(kernel) : []).map(({ name }) => peekBinding(known.given.get(name)?.text));
  const input = bindings.map(pictureIn).find((binding) => binding?.kind === 'input');
  const output = bindings.find((binding) => binding?.kind === 'output');
  const { type = 'u8', channels = 1 } = known.upstream.fed?.shape ?? {};
  const choose = (side: 'source' | 'destination', format: StatedFormat | undefined, otherwise: Type): Type => {
    const [defined, bound] = [definedType(stated, side), statedType(format)];
    const whole = side === 'source' ? (stated.srcT ?? stated.T) : (stated.dstT ?? stated.DT);
    const length = whole && isPixel ? (defined.length ?? 1) : undefined;
    return {
      scalar: defined.scalar ?? bound.scalar ?? otherwise.scalar,
      channels: defined.channels ?? length ?? bound.channels ?? otherwise.channels,
    };
  };
  const source = choose('source', input?.format, { scalar: C_NAMES[type], channels });
  const blue = input?.format.channels?.startsWith('bgr') ? 0 : 2;
  // OpenCV names a conversion after its two colour spaces.
  const [, from, to] = /^(gray2)|(2gray)$/i.exec(kernel?.name ?? '') ?? [];
  const destination = choose('destination', output?.format, {
    ...source,
    channels: from ? 3 : to ? 1 : source.channels,
  });
  return { source, destination, blue };
}

/** Empty unless a kernel takes a matrix. It holds only names that the source uses and leaves open. */
export function matrixDefinitions(
  reading: Source,
  kernel: KernelFacts | undefined,
  stated: Record<string, string>,
  known: BeforeBuild,
): Record<string, string> {
  if (!reading.kernels.some((each) => matricesOf(each).length)) return {};
  // Exact bytes come with the definitions that their own host code gave.
  if ([...known.given.values()].some(({ text }) => peekBinding(text)?.kind === 'bytes')) return {};
  const open = openNames(reading);
  // Beside `cn`, a kernel that lacks a pair such as `T` and `T1` works on samples, not on pixels.
  const isPixel = !open.has('cn') || ['T', 'srcT', 'ST'].some((name) => open.has(name) && open.has(`${name}1`));
  const { source, destination, blue } = typesOf(kernel, stated, known, isPixel);
  if (source.channels > 4) return {};
  const isDouble = [source, destination].some(({ scalar }) => scalar === 'double');
  const work: Type = { scalar: isDouble ? 'double' : 'float', channels: source.channels };
  const pixel = ({ scalar, channels }: Type) => vectorName(scalar, isPixel ? channels : 1);
  const all = new Map<string, string | number>();
  const define = (value: string | number, ...names: string[]) => names.forEach((name) => all.set(name, value));
  for (const [type, names, converters] of [
    [source, ['T', 'srcT', 'ST'], ['T']],
    [destination, ['dstT', 'DT'], ['DT', 'DstT']],
    [work, ['WT', 'FT'], ['WT', 'FT']],
  ] as const) {
    define(pixel(type), ...names);
    define(type.scalar, ...names.map((name) => `${name}1`));
    const converter = `convert_${pixel(type)}${/float|double/.test(type.scalar) ? '' : '_sat_rte'}`;
    define(converter, ...converters.map((name) => `convertTo${name}`));
  }
  // Without a `DT` beside it, `ST` is the type of a cv::Scalar, which never has three lanes.
  if (!open.has('DT')) define(vectorName(source.scalar, source.channels === 3 ? 4 : source.channels), 'ST');
  define(work.scalar, 'CT', 'coeffT');
  define(source.channels, 'cn', 'CN', 'scn');
  define(destination.channels, 'dcn');
  define(DEPTHS.indexOf(source.scalar), 'depth', 'srcDepth');
  define(DEPTHS.indexOf(destination.scalar), 'ddepth', 'dstDepth');
  define(DEPTHS.indexOf(work.scalar), 'wdepth', 'fdepth');
  define(blue, 'bidx');
  define(1, ...PER_WORK_ITEM, ...(isDouble ? ['DOUBLE_SUPPORT'] : []));
  return Object.fromEntries([...all].filter(([name]) => open.has(name)).map(([name, value]) => [name, `${value}`]));
}
