/** Which kernel of a source runs, and whether the bindings given are for it. */
import type { Directives } from '../bindings/directives.js';
import { fail } from '../findings/failure.js';
import { error, note, warning, type Finding } from '../findings/finding.js';
import type { KernelFacts } from '../source/facts.js';
import { askForOneOf, namesHiding } from '../source/open-names.js';
import type { Source } from '../source/read.js';
import type { ChosenBindings } from './infer.js';

/** Undefined where the choice is the user's to make. A preview takes the first kernel rather than none. */
export function findKernel(kernels: readonly KernelFacts[], name: string | undefined, preview: boolean) {
  const named = kernels.find((kernel) => kernel.name === name);
  return named ?? (preview || (name === undefined && kernels.length === 1) ? kernels[0] : undefined);
}

/** A kernel that an `#if` leaves out may be why the rest of the source does not build, so this comes before the build. */
export function refuseHidden(source: Source, name: string | undefined, line = 1): void {
  const hiding = name
    ? namesHiding(source, name, '(')
    : source.kernels.length
      ? []
      : namesHiding(source, /^(__)?kernel$/);
  if (!hiding.length) return;
  const message = `${name ?? 'Every kernel of the source'} stands in a branch of an #if that is left out.`;
  fail('definition-missing', { message, line, ...askForOneOf(hiding) });
}

/** `line` is that of a `// @pass` that names it. */
export function refuseKernel(kernels: readonly KernelFacts[], name: string | undefined, line?: number): never {
  const names = kernels.map((kernel) => kernel.name);
  if (!names.length) {
    return fail('kernel-not-chosen', {
      message: 'The source has no kernel.',
      fix: 'Declare the function to run with `kernel void`, and look for an #if that leaves it out.',
      line: 1,
    });
  }
  return fail('kernel-not-chosen', {
    message: `The source has ${name === undefined ? `${names.length} kernels` : `no kernel named ${name}, only`}: ${names.join(', ')}.`,
    fix: line
      ? `Name one of them, as in // @pass first ${names[0]}`
      : `Choose one (--kernel ${names[0]} on the command line).`,
    line,
  });
}

/** `#ifdef A … #elif defined B … #endif` with neither defined builds without a word, and does nothing. */
export function checkSwitches({ syntax }: Source, { place: { file, line }, endLine }: KernelFacts): Finding[] {
  return syntax.switches
    .filter(({ place }) => place.file === file && line < place.line && place.line < endLine)
    .filter(({ branchLines, isTaken }) => !isTaken && branchLines.length > 1)
    .slice(0, 1)
    .map(({ place, wanted }) =>
      note('definition-missing', {
        ...place,
        message: 'No branch of this #if is built, since none of the names that it asks for is defined.',
        ...askForOneOf([...new Set(wanted.map(({ name }) => name))]),
      }),
    );
}

/** Such as a parameter that only some types or definitions have. */
function isSwitchedOff({ syntax: { files, unit } }: Source, name: string): boolean {
  const isIn = (tokens: readonly { text: string }[]) => tokens.some(({ text }) => text === name);
  return !isIn(unit.tokens) && files.some(({ tokens }) => isIn(tokens));
}

/** A misspelt name would otherwise leave its parameter at a default without a word. */
export function checkNames(
  given: ChosenBindings,
  kernel: KernelFacts,
  source: Source,
  directives: Directives,
  preview: boolean,
): Finding[] {
  const names = [...kernel.parameters.map(({ name }) => name), ...directives.let.keys()];
  return [...given].flatMap(([name, { origin, line }]) => {
    const isAnotherKernels = source.kernels.some(({ parameters }) => parameters.some((each) => each.name === name));
    if (names.includes(name) || (origin === 'stated' ? preview : isAnotherKernels || isSwitchedOff(source, name)))
      return [];
    const hint = directives.param.has(name)
      ? `It is a definition: set it with -D ${name}=….`
      : `Its arguments are ${names.join(', ') || 'none'}.`;
    return (origin === 'stated' ? error : warning)('argument-unknown', {
      message: `${kernel.name} has no parameter or setting named ${name}.`,
      fix: origin === 'stated' ? hint : `${hint} A setting that is no parameter is declared with // @let.`,
      argument: name,
      line,
    });
  });
}
