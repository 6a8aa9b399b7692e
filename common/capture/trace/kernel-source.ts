/** Reads the source that a captured kernel was built from. Programs build without the names of parameters. */
import { parseBuildOptions } from '../../bindings/build-options.js';
import { unlessRefused } from '../../findings/failure.js';
import { keptIn } from '../../maps.js';
import { perObject } from '../../per-object.js';
import { bytesOfHex, componentsIn } from '../../plan/encode.js';
import type { Reach } from '../../source/analysis/reach.js';
import type { CType, KernelFacts } from '../../source/facts.js';
import { readSource, type Source } from '../../source/read.js';
import { bytesOf, isArithmetic } from '../../source/syntax/types.js';
import type { Call } from '../format/schema.js';
import type { KernelObject, Objects } from './objects.js';

export interface KernelSource {
  facts: KernelFacts;
  reach: Reach;
  /** Its path in the capture. */
  file: string;
  options: string;
}

const PREDEFINED = { cl_khr_fp64: '1', __IMAGE_SUPPORT__: '1' };

const sourcesOf = perObject(() => new Map<string, Source>());

/** A linked program's are those that its parts were compiled with. */
export function optionsOf({ capture, builds }: Objects, build: Call): string {
  if (build.name !== 'clLinkProgram') return build.options ?? '';
  const parts = (build.objects ?? []).map((id) => capture.calls[builds.get(id)?.at(-1) ?? -1]?.options ?? '');
  return [...new Set(parts)].join(' ');
}

export function sourceOf(objects: Objects, build: Call | undefined): Source | undefined {
  const { capture } = objects;
  const file = build?.source;
  if (!file) return undefined;
  const options = optionsOf(objects, build);
  const known = sourcesOf(capture);
  const key = `${file} ${options}`;
  const readInclude = (name: string) => {
    const path = file.replace(/[^/]*$/, () => name);
    return Object.hasOwn(capture.texts, path) ? { file: path, text: capture.texts[path]! } : undefined;
  };
  const text = capture.texts[file] ?? '';
  return keptIn(known, key, () => {
    const defines = unlessRefused(() => parseBuildOptions(options).defines);
    return readSource({ text, file, defines, predefined: PREDEFINED, readInclude });
  });
}

/** Nothing for a kernel that has no source, or that the driver has read otherwise. */
export function kernelSourceOf(objects: Objects, kernel: KernelObject | undefined): KernelSource | undefined {
  const build = objects.capture.calls[kernel?.build ?? -1];
  const source = sourceOf(objects, build);
  const facts = source?.kernels.find(({ name }) => name === kernel?.name);
  if (!build?.source || !source || !facts || facts.parameters.length !== kernel?.parameters) return undefined;
  const reach = source.syntax.reaches.get(facts.name)!;
  return { facts, reach, file: build.source, options: optionsOf(objects, build) };
}

export const parameterName = (source: KernelSource | undefined, index: number): string =>
  source?.facts.parameters[index]?.name ?? `argument ${index}`;

/** The components of a scalar or vector argument, from its bytes in hexadecimal. */
export function numbersIn(value: string | undefined, type: CType): (number | bigint)[] | undefined {
  if (!isArithmetic(type) || value?.length !== 2 * bytesOf(type)!) return undefined;
  return componentsIn(bytesOfHex(value), type);
}
