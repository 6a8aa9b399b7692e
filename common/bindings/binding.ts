/** What a binding's text asks for, before any number in it is worked out. */
import type { ImageFormat } from '../device.js';
import { fail } from '../findings/failure.js';
import type { SamplerSettings } from '../source/facts.js';
import { cachedByText, isOutputName, parseExpression, type Expression } from './expression.js';
import { quote } from './tokens.js';

export const CHANNEL_COUNTS = { grey: 1, rg: 2, rgb: 3, bgr: 3, rgba: 4, bgra: 4 } as const;
export type ChannelWord = keyof typeof CHANNEL_COUNTS;
const CHANNEL_WORDS = Object.keys(CHANNEL_COUNTS) as ChannelWord[];

const SAMPLE_WORDS = ['u8', 'i8', 'u16', 'i16', 'u32', 'i32', 'f16', 'f32', 'f64', 'unorm8', 'unorm16'] as const;
export type SampleWord = (typeof SAMPLE_WORDS)[number];

export const FILTERS = ['nearest', 'linear'] as const;
export const ADDRESSINGS = ['clamp_to_edge', 'clamp', 'repeat', 'mirrored_repeat', 'none'] as const;
export const DEFAULT_SAMPLER: SamplerSettings = { filter: 'nearest', addressing: 'clamp_to_edge', normalized: false };

export interface StatedFormat {
  channels?: ChannelWord;
  sample?: SampleWord;
  /** Each channel is a whole plane, and the planes follow each other. */
  planar?: boolean;
}

/** `unit` takes the picture's type to 0..1; a pair of bounds takes those to the full range of the memory's type. */
export type StatedRange = 'unit' | [Expression, Expression];

export type PictureBinding = (
  { kind: 'input' | 'original' } | { kind: 'file'; path: string } | { kind: 'earlier'; output: string }
) & {
  format: StatedFormat;
  /** The picture keeps the channels that it has, one after another, even for a pointer to scalars. */
  packed?: boolean;
  /** Packed, and with every stain, also where the run is for one. */
  all?: boolean;
  /** This channel or stain alone, from 0. */
  channel?: Expression;
  range?: StatedRange;
  /** The file's rescale is applied first. */
  rescaled?: boolean;
};

export interface OutputBinding {
  kind: 'output';
  size: Expression[];
  format: StatedFormat;
  fill?: Expression;
  /** With `fill=none`, the author says that nothing rests on what it holds before the launch. */
  isUnfilled?: boolean;
  /** Its values are in the units that the kernel got its input in, or in those of the input's rescale. */
  units?: 'stored' | 'rescaled';
}

/** In bytes. By default from the start, and to the end. */
export interface BytePart {
  from?: Expression;
  count?: Expression;
}

/** A file's bytes as they are. */
export interface BytesBinding extends BytePart {
  kind: 'bytes';
  path: string;
  /** The file with what the memory should hold after the launch. */
  after?: string;
  size: Expression[];
  /** How a buffer is shown. */
  shown: StatedFormat;
  imageFormat?: ImageFormat;
}

export type Binding =
  | { kind: 'value'; expression: Expression }
  | PictureBinding
  | OutputBinding
  | BytesBinding
  | { kind: 'hex'; digits: string }
  | { kind: 'null' }
  | { kind: 'local'; count: Expression; inBytes?: true }
  | { kind: 'sampler'; settings: SamplerSettings }
  | ({ kind: 'same'; parameter: string } & BytePart)
  /** `start` is what it holds before that output has been made. For another pass's output it may be a `blank`. */
  | { kind: 'previous'; output: string; start?: PictureBinding; blank?: OutputBinding };

export const isPicture = (binding: Binding | undefined): binding is PictureBinding =>
  !!binding && 'format' in binding && binding.kind !== 'output';

/** The picture that a binding brings in, if any. */
export function pictureIn(binding: Binding | undefined): PictureBinding | undefined {
  if (binding?.kind === 'previous') return binding.start;
  return isPicture(binding) ? binding : undefined;
}

function misuse(message: string, usage: string): never {
  return fail('binding-syntax', { message, fix: `Write it as in ${usage}.` });
}

function wordOf(operand: Expression): string | undefined {
  return operand.kind === 'name' ? operand.name.toLowerCase().replace(/^gray$/, 'grey') : undefined;
}

/** Removes the one operand that is among `words`, and returns it. */
function takeWord<W extends string>(operands: Expression[], words: readonly W[]): W | undefined {
  const found = operands.filter((operand) => words.some((word) => word === wordOf(operand)));
  if (found.length > 1) {
    fail('binding-syntax', {
      message: `${found.map(wordOf).join(' and ')} contradict each other.`,
      fix: 'Keep one of them.',
    });
  }
  if (!found[0]) return undefined;
  operands.splice(operands.indexOf(found[0]), 1);
  return wordOf(found[0]) as W;
}

function takeFormat(operands: Expression[], channels = takeWord(operands, CHANNEL_WORDS)): StatedFormat {
  return { channels, sample: takeWord(operands, SAMPLE_WORDS), planar: takeWord(operands, ['planar']) && true };
}

function refuseRest(name: string, [stray]: Expression[], words: readonly string[]): void {
  if (!stray) return;
  fail('binding-syntax', {
    message: `${name}() does not take ${'name' in stray ? `\`${stray.name}\`` : `a ${stray.kind}`} there.`,
    fix: `Its words are ${words.join(', ')}.`,
  });
}

function takeChannel(name: string, operands: Expression[]): Expression | undefined {
  const call = operands.find((operand) => operand.kind === 'call' && operand.name === 'channel');
  if (call?.kind !== 'call') return undefined;
  operands.splice(operands.indexOf(call), 1);
  const [number, extra] = call.operands;
  return number && !extra ? number : misuse('channel() takes one number, from 0.', `${name}(channel(1))`);
}

function takePictureOptions(
  name: string,
  operands: Expression[],
): Pick<PictureBinding, 'format' | 'range' | 'packed' | 'all' | 'rescaled' | 'channel'> {
  const channel = takeChannel(name, operands);
  const channels = takeWord(operands, [...CHANNEL_WORDS, 'packed', 'all'] as const);
  const isOwn = channels === 'packed' || channels === 'all';
  const format = takeFormat(operands, isOwn ? undefined : channels);
  const packed = isOwn || (!channels && !!format.planar);
  const rescaled = takeWord(operands, ['rescaled']) && true;
  let range: StatedRange | undefined = takeWord(operands, ['unit'] as const);
  const [first] = operands;
  if (!range && first?.kind === 'call' && first.name === 'range') {
    const [low, high, extra] = first.operands;
    range = low && high && !extra ? [low, high] : misuse('range() takes two bounds.', `${name}(range(0, 4095))`);
    operands.shift();
  }
  refuseRest(name, operands, [
    ...CHANNEL_WORDS,
    'packed',
    'all',
    'planar',
    ...SAMPLE_WORDS,
    'rescaled',
    'channel(N)',
    'and unit or range(low, high)',
  ]);
  return { format, range, packed, ...(channels === 'all' && { all: true }), rescaled, channel };
}

function output(operands: Expression[]): OutputBinding {
  const format = takeFormat(operands);
  const units = takeWord(operands, ['stored', 'rescaled'] as const);
  const [fill, size] = [takeNamed(operands, 'fill'), operands];
  if (size.length > 3) {
    misuse(
      `output() takes one to three sizes, not ${size.length}.`,
      'output(256) or output(width, height, depth, f32)',
    );
  }
  const isUnfilled = fill?.kind === 'name' && fill.name === 'none';
  return { kind: 'output', size, format, units, ...(isUnfilled ? { isUnfilled } : { fill }) };
}

function takeNamed(operands: Expression[], name: string): Expression | undefined {
  const found = operands.find((operand) => operand.kind === 'named' && operand.name === name);
  if (found?.kind !== 'named') return undefined;
  operands.splice(operands.indexOf(found), 1);
  return found.operand;
}

const takePart = (operands: Expression[]): BytePart => ({
  from: takeNamed(operands, 'from'),
  count: takeNamed(operands, 'count'),
});

function bytes([first, ...operands]: Expression[]): BytesBinding {
  const usage = 'bytes("a.bin", 640, 480) or bytes("a.bin", 640, 480, format="RGBA UNORM_INT8")';
  const textOf = (operand: Expression | undefined, what: string) =>
    operand?.kind === 'string' ? operand.text : misuse(`bytes() takes ${what} in quotes.`, usage);
  const [after, format] = ['after', 'format'].map((name) => takeNamed(operands, name));
  const [order = '', type = ''] = format ? textOf(format, 'a format').replaceAll('CL_', '').trim().split(/\s+/) : [];
  const rest = { ...takePart(operands), shown: takeFormat(operands), size: operands };
  const stray = operands.find(({ kind }, i) => kind === 'named' || i > 2);
  if (stray)
    refuseRest('bytes', [stray], ['up to three sizes', 'those of a format', 'format=', 'from=', 'count=', 'after=']);
  const paths = { path: textOf(first, 'a path'), after: after && textOf(after, 'a path') };
  return { kind: 'bytes', ...paths, ...rest, imageFormat: format && { order, type } };
}

function sampler(operands: Expression[]): Binding {
  const settings = {
    filter: takeWord(operands, FILTERS) ?? DEFAULT_SAMPLER.filter,
    addressing: takeWord(operands, ADDRESSINGS) ?? DEFAULT_SAMPLER.addressing,
    normalized: takeWord(operands, ['normalized', 'pixel']) === 'normalized',
  };
  refuseRest('sampler', operands, [...FILTERS, ...ADDRESSINGS, 'normalized']);
  return { kind: 'sampler', settings };
}

function picture(expression: Expression | undefined, message: string, usage: string): PictureBinding {
  const binding = expression && bindingOf(expression);
  return isPicture(binding) ? binding : misuse(message, usage);
}

function previous([output, start, extra]: Expression[]): Binding {
  const usage = 'previous(dst), previous(dst, input) or, in a loop, previous(last.dst)';
  if (output?.kind !== 'name' || extra) misuse('previous() starts with the name of an output.', usage);
  const blank = start && isOutputName(output.name) ? bindingOf(start) : undefined;
  if (blank?.kind === 'output') return { kind: 'previous', output: output.name, blank };
  return {
    kind: 'previous',
    output: output.name,
    start: start && picture(start, 'previous() starts from a picture.', usage),
  };
}

function bindingOf(expression: Expression): Binding {
  if (expression.kind !== 'name' && expression.kind !== 'call') return { kind: 'value', expression };
  const operands = expression.kind === 'call' ? [...expression.operands] : [];
  const [first, second] = operands;
  switch (expression.name) {
    case 'input':
    case 'original':
      return { kind: expression.name, ...takePictureOptions(expression.name, operands) };
    case 'copy':
      // Whatever a kernel writes to is given to it as a copy, so the word only says so.
      return picture(second ? undefined : first, 'copy() takes one picture or earlier output.', 'copy(blur.dst)');
    case 'previous':
      return previous(operands);
    case 'file':
      if (first?.kind !== 'string') misuse('file() starts with a path in quotes.', 'file("mask.npy")');
      return { kind: 'file', path: first.text, ...takePictureOptions('file', operands.slice(1)) };
    case 'output':
      return output(operands);
    case 'local':
      if (!first || second) misuse('local() takes one count of elements.', 'local(local_width * local_height)');
      return first.kind === 'named' && first.name === 'bytes'
        ? { kind: 'local', count: first.operand, inBytes: true }
        : { kind: 'local', count: first };
    case 'sampler':
      return sampler(operands);
    case 'same': {
      const part = takePart(operands);
      if (first?.kind !== 'name' || operands.length > 1) misuse("same() takes another parameter's name.", 'same(src)');
      return { kind: 'same', parameter: first.name, ...((part.from ?? part.count) && part) };
    }
    case 'bytes':
      // Without brackets these are free to name a parameter.
      return expression.kind === 'call' ? bytes(operands) : { kind: 'value', expression };
    case 'hex':
      if (expression.kind === 'name') return { kind: 'value', expression };
      if (first?.kind !== 'string' || second || !/^([\da-f]{2})+$/i.test(first.text))
        misuse('hex() takes two digits for each byte, in quotes.', 'hex("0000803f")');
      return { kind: 'hex', digits: first.text };
    case 'null':
      return first ? misuse('null takes nothing.', 'null') : { kind: 'null' };
    default:
      return isOutputName(expression.name)
        ? { kind: 'earlier', output: expression.name, ...takePictureOptions(expression.name, operands) }
        : { kind: 'value', expression };
  }
}

export const parseBinding = cachedByText((text) => bindingOf(parseExpression(text)));

export function samplerBinding({ filter, addressing, normalized }: SamplerSettings): string {
  return `sampler(${filter}, ${addressing}${normalized ? ', normalized' : ''})`;
}

/** The files that a binding reads. */
export function pathsIn(binding: Binding | undefined): string[] {
  if (binding?.kind === 'bytes') return binding.after === undefined ? [binding.path] : [binding.path, binding.after];
  const picture = pictureIn(binding);
  return picture?.kind === 'file' ? [picture.path] : [];
}

export function fileBinding(path: string): string {
  return `file(${quote(path)})`;
}
