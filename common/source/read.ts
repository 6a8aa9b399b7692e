import { fail } from '../findings/failure.js';
import { error, type Finding } from '../findings/finding.js';
import { kernelFacts, languageVersionOf } from './analysis/kernel-facts.js';
import { Reach } from './analysis/reach.js';
import type { Annotation, KernelFacts, LanguageVersion, SourceFile, SourceInput } from './facts.js';
import { PREAMBLE } from './syntax/driver-text.js';
import type { Macro } from './syntax/macros.js';
import { parseUnit } from './syntax/parse.js';
import { Preprocessor, type ReadFile, type Switch } from './syntax/preprocess.js';
import { sizeTypeMacros } from './syntax/size-types.js';
import { placeOf, type LimitReached } from './syntax/tokens.js';
import { tokenAt, type Unit } from './syntax/tree.js';

export type { LanguageVersion, SourceFile, SourceInput };

export interface Source {
  kernels: KernelFacts[];
  annotations: Annotation[];
  /** The files that were included, each once. */
  includes: SourceFile[];
  /** What stops a build before the driver is asked: a missing include, an include cycle, a limit. */
  findings: Finding[];
  /** What the driver compiles, with the `-D` definitions as options. It needs no include path. */
  driverText: string;
  /** For `-cl-std=`. */
  languageVersion: LanguageVersion;
  /** The names whose meaning it leaves to the compiler's macros, as `#ifdef` does, and calls like `__has_builtin(x)`. */
  compilerNames: string[];
  /** For the checks in this folder. Unlike the rest it is not plain data, so it stays in its process. */
  syntax: {
    unit: Unit;
    /** The main file comes first. */
    files: ReadFile[];
    macros: ReadonlyMap<string, Macro>;
    switches: Switch[];
    reaches: ReadonlyMap<string, Reach>;
  };
}

const limitFinding = ({ token, message }: LimitReached): Finding =>
  error('source-too-complex', { ...placeOf(token), message: `${message}, which is more than Kernelscope reads.` });

/** Reads OpenCL C. It never throws, whatever the text: syntax errors are left for the driver to word. */
export function readSource(input: SourceInput): Source {
  const preprocessor = new Preprocessor(input);
  const { unit, limit = preprocessor.limit } = parseUnit(preprocessor.tokens);
  const kernelNames = new Set(unit.declarations.filter((each) => each.kernelAt !== undefined).map(({ name }) => name));
  const reaches = new Map<string, Reach>();
  for (const [name, [definition]] of unit.functions)
    if (definition && kernelNames.has(name)) reaches.set(name, new Reach(unit, definition));
  const files = [...preprocessor.files.values()];
  return {
    kernels: [...reaches.values()].map(kernelFacts),
    annotations: preprocessor.annotations,
    includes: files.slice(1).map(({ file = '', text }) => ({ file, text })),
    findings: limit ? [...preprocessor.findings, limitFinding(limit)] : preprocessor.findings,
    driverText: preprocessor.driverText.replace(PREAMBLE, PREAMBLE + sizeTypeMacros(unit)),
    languageVersion: languageVersionOf(unit),
    compilerNames: [...preprocessor.compilerNames],
    syntax: {
      unit,
      files,
      macros: preprocessor.macros.table,
      switches: preprocessor.switches,
      reaches,
    },
  };
}

/** Whether a finding lies in a function that the kernel never calls, as most of a shared header does. */
export function isBeyond({ syntax: { unit, reaches } }: Source, kernel: string, { file, line = 0 }: Finding): boolean {
  const owners = unit.declarations.filter(({ first, last }) => {
    const [start, end] = [tokenAt(unit, first), tokenAt(unit, last)];
    return start.file === file && start.line <= line && line <= end.endLine;
  });
  const reach = reaches.get(kernel);
  return !!reach?.complete && owners.length > 0 && !owners.some((owner) => reach.functions.includes(owner));
}

/** The kernel's call graph, for a rewrite that needs every body parsed. */
export function parsedKernel(source: Source, name: string): Reach {
  const reach = source.syntax.reaches.get(name);
  if (reach?.complete) return reach;
  const broken = reach?.functions.find(({ body }) => !body);
  return fail('source-not-understood', {
    ...(broken && reach?.place({ first: broken.stoppedAt ?? broken.at })),
    message: broken
      ? `The body of ${broken.name} cannot be read as standard OpenCL C, so it cannot be looked into.`
      : `The source has no kernel named ${name}.`,
  });
}
