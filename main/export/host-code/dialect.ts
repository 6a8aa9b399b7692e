/** What a language has to say for a recording to become a program in it. A method that gives a list gives lines. */
import type { NumberType } from '../../../common/bindings/arithmetic.js';
import type { Formula, Side } from '../../../common/bindings/formula.js';
import type { Sample } from '../../../common/plan/layout.js';
import type { Memory } from '../../../common/plan/plan.js';
import type { Recast } from '../../../common/recording.js';
import type { SamplerSettings } from '../../../common/source/facts.js';
import { decimal, type FormulaPrinter, type Notation } from './formula.js';
import type { Field, Saved } from './layouts.js';

/** A variable that holds a buffer or an image. */
export interface Held {
  name: string;
  memory: Memory;
}

export type Declared = Held | { name: string; type: NumberType };

/** The size and pixel type of memory or of an array. */
export interface Shape {
  memory: Pick<Memory, 'format' | 'image'>;
  width: string;
  height: string;
  /** The program's name for a struct that takes the place of a pixel. */
  struct?: string;
}

export interface FieldValue {
  field: Field;
  numbers: Formula[];
}

/** One value, or a list of them in rows. */
export interface Elements {
  struct?: string;
  /** The fields of each element. */
  elements: FieldValue[][];
  /** Set for a list. */
  perRow?: number;
}

/** `wscale` is OpenCV's: the columns that the kernel is told of for each pixel. */
export interface Matrix {
  hasSize: boolean;
  wscale: number;
}

export interface LaunchSizes {
  global: readonly Formula[];
  local?: readonly Formula[];
  offset?: readonly Formula[];
  /** `cv::ocl::Kernel::run` rounds it in the same way. */
  roundsAsOpenCv: boolean;
}

export type KernelArgument = { parameter: string } & (
  | { kind: 'scalar'; sample: Sample; formula: Formula }
  | { kind: 'composite' | 'sampler'; name: string }
  | { kind: 'local'; bytes: string }
  | ({ kind: 'memory'; access: 'read' | 'write' | 'read_write'; matrix?: Matrix } & Held)
);

export interface KernelChoice {
  file: string;
  name: string;
  /** A `number` is the text of a formula. */
  definitions: ({ name: string } & ({ text: string } | { number: string }))[];
  options: string;
}

/** A list with a buffer or an image for each slice of a volume. */
export interface SliceNotation {
  /** Without `text`, one that is to be filled for so many slices. */
  declare(list: Held, from: { text: string } | { count: string }): string;
  count(list: string): string;
  at(list: string, z: string): string;
  add(list: string, z: string, item: string): string;
  release(lists: string[]): string[];
}

export interface Dialect {
  notation: Notation;
  files: { main: string; support: string };
  /** Shell lines that build and run it, given the text of the support file. */
  commands(support: string): string[];
  /** The text of the support file, given that of the main file. */
  support(main: string): string;
  /** It passes an OpenCV matrix as one argument, and rounds as OpenCV does. */
  isOpenCv: boolean;
  /** Ends a statement. */
  end: string;
  comment(text: string): string;
  string(text: string): string;
  /** A call of the support code that needs the device. */
  call(name: string, ...operands: string[]): string;
  shape(shape: Shape): string;
  imageFormat(format: NonNullable<Memory['image']>): string;
  imageType(name: string): string;
  /** A volume's `height` counts the rows of all its slices. */
  sizeOf(name: string, side: Side): string;
  /** Divides integers that leave no remainder. */
  over: string;
  declare(declared: Declared, text: string): string;
  struct(name: string, fields: Field[], size: number): string[];
  elements(name: string, elements: Elements, printer: FormulaPrinter): string[];
  /** The host array of a list that `elements` has declared. */
  arrayOf(name: string, shape: Shape): string;
  /** Declares a host array whose items follow from `i`. */
  computed(name: string, shape: Shape, item: Formula, printer: FormulaPrinter): string[];
  sampler(name: string, settings: SamplerSettings): string[];
  kernel(choice: KernelChoice): string[];
  sizes(name: string, sizes: readonly Formula[], printer: FormulaPrinter): string;
  launch(args: KernelArgument[], launch: LaunchSizes, printer: FormulaPrinter): string[];
  /** `swaps` come before each repeat but the first; it ends early once `goesOn` is false. */
  repeat(count: string, swaps: [string, string][], body: string[], goesOn?: string): string[];
  /** A loop that counts from 0. */
  counting(name: string, count: string, body: string[]): string[];
  /** Within a `repeat`. */
  either(inFirst: string, inLater: string): string;
  or: string;
  /** What a variable that outlives each round holds before the first has ended. */
  nothing(held: Held): string;
  /** Of what such a variable holds, if anything. */
  releaseLast(held: Held): string[];
  /** `samplers` is given at the end of a pass, where the kernel goes too. */
  release(memories: Held[], samplers?: string[]): string[];
  passFunction(name: string, parameters: Declared[], outputs: Held[], body: string[]): string[];
  passCall(name: string, operands: string[], outputs: Held[]): string[];
  recast(name: string, recast: Recast): string[];
  load(path: string, memory: Memory): string;
  /** Gives a buffer. */
  loadVolume(path: string, memory: Memory): string;
  slices: SliceNotation;
  /** The sample at an offset in bytes, as a number of that type. */
  readValue(name: string, offset: string, sample: Sample, type: NumberType): string;
  save(path: string, array: string, saved: Saved, slices?: string): string[];
  /** The whole main file below its opening comment. */
  program(parts: { definitions: string[][]; settings: string[]; body: string[]; deviceName: string }): string[];
}

const WIDTH = 116;
const NUMBERS_PER_LINE = 12;

export const indented = (lines: string[], indent: string): string[] => lines.map((line) => line && indent + line);

/** `open a, b, c close` on one line if it fits, else with the items on one line below, or else one to a line. */
export function listed(open: string, items: string[], close: string, indent: string, lastComma = true): string[] {
  const line = open + items.join(', ') + close;
  if (line.length <= WIDTH - 2 * indent.length) return [line];
  const fitsBelow = items.join(', ').length <= WIDTH - 3 * indent.length;
  const rows = fitsBelow ? [items.join(', ')] : items;
  const lines = rows.map((row, i) => (lastComma || i < rows.length - 1 ? `${row},` : row));
  return [open, ...indented(lines, indent), close];
}

export function inRows<T>(items: T[], length: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / length) }, (_, row) =>
    items.slice(row * length, (row + 1) * length),
  );
}

/** A list of several rows is a grid, and keeps them as its lines. */
export function inLines(numbers: string[], { elements, perRow }: Elements): { lines: string[]; isGrid: boolean } {
  const isGrid = perRow !== undefined && perRow < elements.length;
  const rows = inRows(numbers, isGrid ? (numbers.length / elements.length) * perRow : NUMBERS_PER_LINE);
  return { lines: rows.map((row) => row.join(', ')), isGrid };
}

/** The value of each sample of a converted pixel. `sample` reads one of the source's, as a double if `isWide`. */
export function recastLanes(recast: Recast, sample: (lane: number, isWide: boolean) => string): string[] {
  const { lanes, scale, offset, range } = recast;
  return lanes.map((lane) => {
    if ('constant' in lane) return `${lane.constant}`;
    const isPlain = lane.from.length === 1 && scale === 1 && offset === 0;
    const [r, g, b] = lane.from.map((each) => sample(each, !isPlain || range !== undefined));
    let value = g ? `(299 * ${r!} + 587 * ${g} + 114 * ${b!}) / 1000` : r!;
    if (offset) value = `(${value} ${offset < 0 ? '+' : '-'} ${decimal(Math.abs(offset))})`;
    if (scale !== 1) value = `${value} / ${decimal(scale)}`;
    const bounds = range?.map((bound) => (Number.isSafeInteger(bound) ? bound : bound.toExponential()));
    return bounds ? `saturate(${value}, ${bounds.join(', ')})` : value;
  });
}
