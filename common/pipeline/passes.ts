/** The passes of one source, and which of its `// @` lines and of its step's bindings each one gets. */
import { keptIn } from '../maps.js';
import { perObject } from '../per-object.js';
import { annotationsOf, readDirectives, refuseLine, withoutRemark, type Directives } from '../bindings/directives.js';
import type { LoopLine } from '../bindings/directives.js';
import { fail } from '../findings/failure.js';
import type { PassRequest } from '../run/request.js';
import { STEP_NAME } from '../run/terms.js';
import type { Annotation, KernelFacts } from '../source/facts.js';
import type { Source } from '../source/read.js';

/** A `// @pass NAME KERNEL` line. */
export interface PassLine {
  name: string;
  kernel: string;
  line: number;
  /** The same object for all passes between a `// @loop` and its `// @endloop`. */
  loop?: LoopLine;
}

const USAGE = '// @pass rows blur_rows';
const LOOP_USAGE = '// @loop 100 while changed, then the @pass lines, then // @endloop';

/** A source's `// @` lines, sorted once: planning a pass must not take longer for there being many others. */
interface SortedLines {
  /** Those above the first `@pass`, and the settings, which hold everywhere. */
  shared: Annotation[];
  /** By the pass's name, with the lines down to the next `@pass`. */
  passes: Map<string, { line: PassLine; own: Annotation[] }>;
  /** By the pass's line or the kernel that they are for. */
  directives: Map<unknown, Directives>;
}

function readLoop(annotation: Annotation): LoopLine {
  const written = withoutRemark(annotation.text);
  const [, text = written, condition] = /^(.*?)\bwhile\b(.*)$/s.exec(written) ?? [];
  const flags = condition?.split('||').map((flag) => flag.trim()) ?? [];
  if (!written || flags.some((flag) => !/^\w+(\.\w+)?$/.test(flag)))
    refuseLine(
      annotation,
      'is not a count, with perhaps `while` and the names of outputs with || between them',
      LOOP_USAGE,
    );
  return { text: text.trim(), line: annotation.line, flags, names: [] };
}

function sort({ annotations }: Source): SortedLines {
  const lines: SortedLines = { shared: [], passes: new Map(), directives: new Map() };
  let own = lines.shared;
  let open: { annotation: Annotation; loop: LoopLine } | undefined;
  for (const annotation of annotations) {
    if (annotation.name === 'loop') {
      if (open)
        refuseLine(annotation, `stands in the loop of line ${open.loop.line}, and loops do not nest`, LOOP_USAGE);
      open = { annotation, loop: readLoop(annotation) };
    } else if (annotation.name === 'endloop') {
      if (!open) refuseLine(annotation, 'has no @loop line above it', LOOP_USAGE);
      if (!open.loop.names.length) refuseLine(open.annotation, 'has no @pass line before its @endloop', LOOP_USAGE);
      open = undefined;
    } else if (annotation.name === 'pass') {
      const [name = '', kernel = name, extra] = withoutRemark(annotation.text).split(/\s+/);
      if (extra || !STEP_NAME.test(name)) refuseLine(annotation, "is not a name and a kernel's name", USAGE);
      if (lines.passes.has(name)) refuseLine(annotation, `names a second pass ${name}`, USAGE);
      const line = { name, kernel, line: annotation.line, ...(open && { loop: open.loop }) };
      open?.loop.names.push(name);
      lines.passes.set(name, { line, own: (own = []) });
    } else (annotation.name === 'let' || annotation.name === 'result' ? lines.shared : own).push(annotation);
  }
  if (open) refuseLine(open.annotation, 'has no @endloop line below it', LOOP_USAGE);
  return lines;
}

const linesOf = perObject(sort);

const passLinesOf = (source: Source): PassLine[] => [...linesOf(source).passes.values()].map(({ line }) => line);

/** The passes that are to run. `--kernel` picks one out of a source of several. */
export function chooseLines(step: PassRequest, source: Source, preview: boolean): PassLine[] {
  const lines = passLinesOf(source);
  if (preview) return lines;
  checkPassNames(step, lines);
  return step.kernel === undefined ? lines : lines.filter(({ kernel }) => kernel === step.kernel).slice(0, 1);
}

export function directivesOf(source: Source, kernel: KernelFacts | undefined, pass?: PassLine): Directives {
  const { annotations, kernels } = source;
  const { shared, passes, directives } = linesOf(source);
  return keptIn(directives, pass?.name ?? kernel, () => {
    if (!pass) return readDirectives(kernel ? annotationsOf(annotations, kernels, kernel) : annotations);
    const own = readDirectives([...shared, ...(passes.get(pass.name)?.own ?? [])]);
    return pass.loop ? { ...own, loop: { ...pass.loop, pass: pass.name } } : own;
  });
}

/** A step's request as one of its passes sees it. A name without a pass goes to every pass that has such a parameter. */
export function requestOfPass(step: PassRequest, pass: PassLine, source: Source): PassRequest {
  const { kernels } = source;
  const settings = directivesOf(source, undefined, pass).let;
  const takes = (name: string, { parameters }: KernelFacts) => parameters.some((each) => each.name === name);
  const isForOthers = (name: string) =>
    kernels.some((kernel) => takes(name, kernel)) &&
    !kernels.some((kernel) => kernel.name === pass.kernel && takes(name, kernel));
  const stated = Object.entries(step.bindings ?? {});
  const prefix = `${pass.name}.`;
  const bindings = Object.fromEntries([
    ...stated.filter(([name]) => !name.includes('.') && (!isForOthers(name) || settings.has(name))),
    ...stated.flatMap(([name, text]) => (name.startsWith(prefix) ? [[name.slice(prefix.length), text] as const] : [])),
  ]);
  const own = Object.entries(step.launches?.[pass.name] ?? {}).filter(([, value]) => value);
  return { ...step, kernel: pass.kernel, bindings, launch: { ...step.launch, ...Object.fromEntries(own) } };
}

/** Refuses a binding or launch that is for a pass that the source does not have. */
function checkPassNames(step: PassRequest, passes: readonly PassLine[]): void {
  const named = [
    ...Object.keys(step.bindings ?? {}).flatMap((name) => name.split('.').slice(0, -1)),
    ...Object.keys(step.launches ?? {}),
  ];
  const unknown = named.find((name) => !passes.some((pass) => pass.name === name));
  if (unknown === undefined) return;
  fail('pass-unknown', {
    message: `There is no pass named ${unknown}.`,
    fix: passes.length ? `Name one of ${passes.map(({ name }) => name).join(', ')}.` : 'Give the name alone.',
  });
}
