/** What the engine answers. A failed run has a report too, filled in as far as it got. */
import { fail } from '../findings/failure.js';
import type { Finding } from '../findings/finding.js';
import type { RawLayout } from '../picture.js';
import type { OutputRef, PictureInfo, PictureRef, TableInfo } from '../references.js';
import type { Position, Rounding } from './request.js';

/** Where a binding came from: the request, a comment in the source, the signature, or a preview's guess. */
export type Origin = 'stated' | 'source' | 'inferred' | 'guessed' | 'unbound';

export interface SliderRange {
  min: number;
  max: number;
}

/** The control that fits a row. Each one writes a binding as text. */
export type Control =
  /** `range` is the source's own where it states one. `value` is missing while the binding does not resolve. */
  | { kind: 'number'; integer: boolean; range?: SliderRange; value?: number }
  | { kind: 'choice'; choices: { label: string; binding: string }[] }
  /** A vector or struct, whose binding is `template` with each `#` replaced by one of the values. */
  | { kind: 'fields'; labels: string[]; template: string; values?: number[] }
  /** Small read-only contents, such as a mask. Its binding is a list of rows. */
  | { kind: 'grid'; rows: number[][] }
  /** A buffer or image. `suggestions` are bindings that would fit. `raw` reads the files of a `bytes(…)` as pictures. */
  | { kind: 'memory'; suggestions: string[]; raw?: RawLayout }
  | { kind: 'sampler' }
  | { kind: 'text'; suggestions: string[] };

export interface ArgumentRow {
  name: string;
  /** A kernel's parameter, a `// @let` setting, or a `// @param` definition (which `defines` overrides). */
  role: 'parameter' | 'setting' | 'definition';
  type: string;
  /** Empty while unbound. */
  binding: string;
  origin: Origin;
  /** What it came to: `1920`, `1920×1080 grey u8`, `256 bytes`. */
  resolved?: string;
  line?: number;
  control: Control;
  /** Set on the `step`, `offset`, `rows` and `cols` of an OpenCV matrix, and on the sizes of a CLIJ picture, which show in that parameter's row. */
  partOf?: string;
}

export interface LaunchSize {
  /** As written or inferred: `width, height`. Empty for no offset, and for a local size left to the driver. */
  text: string;
  origin: Origin;
  value?: number[];
}

export interface LaunchReport {
  global: LaunchSize;
  local: LaunchSize;
  offset: LaunchSize;
  round: Rounding;
  /** Its value is the greatest number of launches. */
  repeat: LaunchSize;
}

/** In pixels, to either side. */
export type Halo = Readonly<Record<'x' | 'y' | 'z', number>>;

export interface PassReport {
  /** The step's name, the name of a `// @pass` line, or `step.pass` where the request needs both. */
  name: string;
  /** Its place in the request's `passes`. */
  step: number;
  /** The name on its `// @pass` line, which the step's `bindings` and `launches` know it by. */
  inner?: string;
  kernel: string;
  /** Every kernel of the pass's source. */
  kernels: string[];
  /** Empty if the signature could not be read. */
  arguments: ArgumentRow[];
  launch?: LaunchReport;
  buildLog: string;
  /** The paths of the files that its source includes. */
  includes?: string[];
  /** All of its launches together. */
  kernelMs?: number;
  /** The picture that it works on. */
  input?: { ref: PictureRef; info: PictureInfo };
  /** The name of its first output. */
  result?: string;
  /** The name of the output that its whole step gives. */
  stepResult?: string;
  /** By their places in the request, the names of the outputs that hold the probes' values. */
  probes?: (string | undefined)[];
  /** It takes a volume whole. Otherwise it is written for a plane. */
  takesVolume?: true;
  /** It runs on each of so many slices. */
  slices?: number;
  /** How far it reads around a pixel, with all of its repeats. Missing where that is not known. */
  halo?: Halo;
  /** The number of launches in all slices and rounds, where it repeats or is in a loop. */
  repeats?: number;
  /** For a pass of a `// @loop`: the `inner` name of the loop's first pass. */
  loop?: string;
  /** How many of them its loop has gone. */
  rounds?: number;
  /** Nothing that it depends on had changed, so its outputs and time are those of an earlier run. */
  reused?: boolean;
  /** Its step is off, or its `// @when` condition is 0. */
  skipped?: boolean;
}

export interface OutputReport {
  /** The parameter's name; `pass.parameter` where there are several passes. */
  name: string;
  /** The name of the pass that made it. */
  pass: string;
  parameter: string;
  ref: OutputRef;
  info: PictureInfo | TableInfo;
}

export interface RunTiming {
  /** From device events, all passes together. */
  kernelMs: { median: number; min: number };
  /** 0 where the built program was at hand. */
  buildMs: number;
  totalMs: number;
}

/** The stamp changes whenever the file does. */
export interface FileRead {
  path: string;
  stamp: string;
}

export interface RunReport {
  /** No finding is an error. */
  ok: boolean;
  findings: Finding[];
  device?: { index: number; name: string };
  input?: { ref: PictureRef; info: PictureInfo };
  /** Where only one unit of the input was taken: its place on the axes that were split. */
  unit?: Position;
  /** The input, the files of `file(…)` bindings, included headers and a reference, as they were when read. */
  reads: FileRead[];
  passes: PassReport[];
  outputs: OutputReport[];
  /** The name of the output that is shown, and saved, unless another is asked for. */
  result?: string;
  timing?: RunTiming;
  /** What the kernels printed, cut off at a limit. */
  printed: string;
}

/** The name that is meant. As in a binding, one that leaves out the pass means the step's last output of that name. */
export function fullNameOf(wanted: string | undefined, outputs: readonly { name: string }[]): string | undefined {
  if (outputs.some(({ name }) => name === wanted)) return wanted;
  return outputs.findLast(({ name }) => name.replace(/\w+\.(?=\w+$)/, '') === wanted)?.name ?? wanted;
}

/** The output of this name, or by default the result. */
export function findOutput({ outputs, result }: RunReport, wanted?: string): OutputReport {
  const full = fullNameOf(wanted ?? result, outputs);
  return (
    outputs.find(({ name }) => name === full) ??
    fail('output-unknown', {
      message: `There is no output ${wanted ? `named ${wanted}` : 'to save'}.`,
      fix: outputs.length
        ? `Name one of ${outputs.map(({ name }) => name).join(', ')}.`
        : 'Bind the parameter that holds the result to output.',
    })
  );
}

/** What a program gets: the result, the outputs of the last pass, probes, and those that it asks to keep. */
export function outputsToKeep({ passes, outputs, result }: RunReport, keep: readonly string[]): OutputReport[] {
  const last = passes.findLast(({ skipped }) => !skipped)?.name;
  const names = new Set([
    result,
    ...keep.map((name) => fullNameOf(name, outputs)),
    ...passes.flatMap(({ probes = [] }) => probes),
  ]);
  return outputs.filter(({ name, pass }) => pass === last || names.has(name));
}
