/** The launch plan: everything that one launch needs, as immutable data, with each formula beside its value. */
import type { ChannelWord } from '../bindings/binding.js';
import type { Generator } from '../bindings/contents.js';
import type { Known } from '../bindings/formula.js';
import type { Requirement } from '../bindings/requirements.js';
import type { ImageFormat, ImageType } from '../device.js';
import type { InputId, OutputId } from '../ids.js';
import type { Shape, Rect, Rescale, Spacing } from '../picture.js';
import type { Scaling } from '../references.js';
import type { Halo, LaunchReport, Origin } from '../run/report.js';
import type { SamplerSettings } from '../source/facts.js';
import type { Layout, Sample } from './layout.js';
import type { MatrixPart } from './matrices.js';

export type { Halo };

export interface PixelFormat {
  readonly sample: Sample;
  /** Missing past four channels, which are kept as they are. */
  readonly order?: ChannelWord;
  readonly channels: number;
  /** Samples stored for each pixel: more than `channels` where a 3-vector or an image format pads them. */
  readonly stride: number;
  /** Each channel is a whole plane, and the planes follow each other. Only a buffer of several channels has it. */
  readonly planar?: boolean;
  /** The kernel sees the integers as 0..1. */
  readonly normalized: boolean;
}

/** A buffer or an image. One that is 1-D has a height of 1 and shows as a table. The others are pictures: planes or volumes. */
export interface Memory {
  readonly dimensions: 1 | 2;
  readonly width: number;
  readonly height: number;
  /** Set for a volume, whose slices follow each other, each laid out as a plane would be. */
  readonly depth?: number;
  readonly format: PixelFormat;
  readonly bytes: number;
  /** Set for an image. */
  readonly image?: ImageFormat;
  readonly imageType?: ImageType;
  /** Set for a buffer: the type that the kernel indexes it by. */
  readonly element?: Layout;
  /** Its elements are structs that are no pixels; `format` then only counts their bytes. */
  readonly records?: boolean;
  /** Set for a table that gathers those of a volume's slices: the rows of each. */
  readonly sliceRows?: readonly number[];
}

export interface PictureSource {
  readonly ref: InputId | OutputId;
  readonly shape: Shape;
  /** The part that is used; `shape` is that of the part. */
  readonly region?: Rect;
  /** Likewise, the one channel that is used. */
  readonly channel?: number;
  /** Set where `ref` picks a channel: how many there are to pick from. */
  readonly channelCount?: number;
  /** Likewise, where it picks a point in time. */
  readonly timeCount?: number;
  /** Set where each of so many slices is used in turn; `shape` and `made` are those of one. */
  readonly slices?: number;
  /** Set for the file of a `bytes(…)` binding. */
  readonly bytes?: Uint8Array;
  readonly rescale?: Rescale;
  /** Set for an earlier pass's output, which may be a table too: how it lies on the device. */
  readonly made?: Memory;
  readonly scaling?: Scaling;
  /** It is the output of a pass of the same source, whose author knows how it is laid out. */
  readonly isSibling?: boolean;
}

/** A picture's value becomes `(value - offset) / scale`. */
export interface Conversion {
  readonly scale: number;
  readonly offset: number;
  /** Values are rounded and clamped to an integer type, rather than refused where they do not fit. */
  readonly lossy: boolean;
}

/** Elements of one type, with a formula for each of their numbers. */
export interface Listed {
  readonly layout: Layout;
  readonly leaves: readonly Known[];
}

/** What memory holds when the kernel starts. `uses` has the names that went into it, where `listed` does not show them. */
export type Initial = Readonly<
  | { kind: 'picture'; source: PictureSource; conversion: Conversion; isInput: boolean; uses: readonly Known[] }
  /** An earlier pass's output, byte for byte: the memory itself, or a copy on the device if the kernel writes to it. */
  | { kind: 'earlier'; source: PictureSource; isInput: boolean }
  /** Only a short list is `listed`. `after` is what the same launch has left elsewhere. */
  | {
      kind: 'bytes';
      bytes: Uint8Array;
      after?: Uint8Array;
      /** Where they start in their file. */
      from?: number;
      listed?: Listed;
      generator?: Generator;
      uses: readonly Known[];
    }
  /** `pattern` is one pixel or record. `size` has a table's length, or a picture's two or three sides. */
  | {
      kind: 'fill';
      pattern: Uint8Array;
      pixel: Listed;
      size: readonly Known[];
      /** It is proved, or stated with `fill=none`, that the launch writes all of the memory before anything reads it. */
      overwritten?: true;
    }
>;

export interface PlannedMemory {
  readonly kind: 'memory';
  readonly memory: Memory;
  readonly initial: Initial;
  /** An output that it changes places with after each repeat, frame or page. `initial` is for the first. */
  readonly previous?: string;
  /** In a loop: the output, as `pass.parameter`, that it takes from the round before. `initial` is for the first. */
  readonly carried?: string;
}

export type PlannedValue =
  | Readonly<
      | { kind: 'bytes'; bytes: Uint8Array; listed: Listed }
      | { kind: 'local'; bytes: number; formula: Known }
      | { kind: 'sampler'; settings: SamplerSettings }
      | { kind: 'null' }
      /** With `part`, it is a sub-buffer. */
      | { kind: 'same'; parameter: string; part?: { from: number; count: number } }
    >
  | PlannedMemory;

export type PlannedArgument = PlannedValue &
  Readonly<{
    name: string;
    binding: string;
    origin: Origin;
    /** The kernel reads its memory. */
    isRead: boolean;
    /** Set on the integers that describe an OpenCV matrix. */
    matrix?: { pointer: string; part: MatrixPart };
  }>;

export interface PlannedOutput {
  readonly name: string;
  /** The argument that owns the memory: another than `name` for `same(…)`. */
  readonly argument: string;
  readonly scaling?: Scaling;
  readonly rescale?: Rescale;
  readonly spacing?: Spacing;
  readonly affine?: Shape['affine'];
}

export interface Repeat {
  /** The greatest number of launches. Outputs are filled before each; memory that is changed in place is kept. */
  readonly count: number;
  /** An output that ends the repeats once a launch leaves it all zero. */
  readonly flag?: string;
}

/** What a pass knows of the loop that it is in. */
export interface Looping {
  /** The greatest number of rounds. That of the first pass holds for all. */
  readonly count: Known;
  /** Its own outputs that ask for another round unless they are all zero. */
  readonly flags: readonly string[];
  /** Some pass has such outputs. */
  readonly isOpenEnded: boolean;
}

export interface Launch {
  readonly global: readonly number[];
  /** The global size before rounding. */
  readonly asked: readonly number[];
  /** The global size that covers the pictures, where that is not a work-item for each pixel with x in dimension 0. */
  readonly covering?: { text: string; sizes: readonly number[] };
  readonly local?: readonly number[];
  readonly offset?: readonly number[];
  readonly repeat?: Repeat;
  readonly written: LaunchReport;
}

/** How the numbers of a `Launch` come about. */
export interface LaunchFormulas {
  readonly global: readonly Known[];
  readonly asked: readonly Known[];
  readonly local?: readonly Known[];
  readonly offset?: readonly Known[];
  readonly repeats?: Known;
}

export interface PassPlan {
  readonly kernel: string;
  /** In the order of the kernel's parameters. */
  readonly arguments: readonly PlannedArgument[];
  /** Those bound to `output` come first. */
  readonly outputs: readonly PlannedOutput[];
  readonly launch: Launch;
  readonly launchFormulas: LaunchFormulas;
  /** The `-D` values. Those that are numbers have a formula; the rest are the compiler's to read. */
  readonly definitions: readonly Readonly<{ name: string; text: string; formula?: Known }>[];
  readonly takesVolume?: true;
  /** It is the plan for one of so many slices. */
  readonly slices?: number;
  readonly halo?: Halo;
  readonly loop?: Looping;
  /** Of its `// @when` line. */
  readonly condition?: Known;
  /** All of them hold. */
  readonly requirements: readonly Readonly<Requirement & { formula: Known }>[];
}

export type MemoryArgument = PlannedArgument & PlannedMemory;

export const memoriesOf = (plan: PassPlan): MemoryArgument[] => plan.arguments.filter((each) => each.kind === 'memory');

/** Whether the pass takes an output of its own from the frame or slice before. */
export const carriesOver = (plan: PassPlan): boolean =>
  !plan.launch.repeat && memoriesOf(plan).some(({ previous }) => previous !== undefined);

/** The argument that owns a buffer or image parameter's memory. */
export function memoryOf(plan: PassPlan, name: string): MemoryArgument | undefined {
  const argument = plan.arguments.find((each) => each.name === name);
  if (argument?.kind === 'same') return memoryOf(plan, argument.parameter);
  return argument?.kind === 'memory' ? argument : undefined;
}

export const inputOf = (plan: PassPlan): MemoryArgument | undefined =>
  memoriesOf(plan).find(({ initial }) => 'isInput' in initial && initial.isInput);
