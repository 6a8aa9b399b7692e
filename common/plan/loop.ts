/** Passes that repeat as a group: what each says of its loop, and whether they fit together from round to round. */
import type { LoopDirective } from '../bindings/directives.js';
import type { Scope } from '../bindings/evaluate.js';
import { fail } from '../findings/failure.js';
import { note, type Finding } from '../findings/finding.js';
import { nameOfPass, outputId, type OutputId, type PassId } from '../ids.js';
import { isAlike } from './earlier.js';
import { checkFlag, evaluateCount } from './launch.js';
import { memoriesOf, type Looping, type Memory, type MemoryArgument, type PictureSource } from './plan.js';
import type { Halo, PlannedMemory } from './plan.js';
import { sliceOf, type SlicedPlan } from './slices.js';
import { describeMemory } from './table.js';

type MadeSource = PictureSource & { readonly ref: OutputId };

export interface Loop {
  /** The greatest number of rounds. */
  readonly count: number;
  /** It ends with the first round that sets no flag. */
  readonly hasFlags: boolean;
  /** The output that each name in a `previous(…)` stands for. */
  readonly carried: ReadonlyMap<string, MadeSource>;
}

/** What an output is called once its round is over. */
export const lastRoundOf = ({ pass, parameter }: OutputId): OutputId =>
  outputId(pass, `${parameter} of the last round`);

/** Each round may read what the last has brought nearer. */
export function haloOverRounds(halo: Halo | undefined, loop: Looping | undefined): Halo | undefined {
  if (!halo || !loop) return halo;
  const count = Number(loop.count.value);
  return loop.isOpenEnded ? undefined : { x: halo.x * count, y: halo.y * count, z: halo.z * count };
}

/** The pass's own among the names after `while`. One without a pass means each pass that has such a parameter. */
const flagsOf = ({ flags, pass }: LoopDirective, has: (parameter: string) => boolean): string[] =>
  flags.map((flag) => (flag.startsWith(`${pass}.`) ? flag.slice(pass.length + 1) : flag)).filter(has);

export function planLooping(
  directive: LoopDirective,
  scope: Scope,
  has: (parameter: string) => boolean,
  memoryOf: (name: string) => PlannedMemory,
): Looping {
  const flags = flagsOf(directive, has);
  for (const flag of flags) checkFlag(flag, memoryOf(flag));
  return { count: evaluateCount(directive.text, scope, 'loop'), flags, isOpenEnded: directive.flags.length > 0 };
}

const isSame = (a: Memory, b: Memory): boolean =>
  isAlike(a.format, b.format) &&
  a.format.normalized === b.format.normalized &&
  (['dimensions', 'width', 'height', 'depth', 'bytes'] as const).every((each) => a[each] === b[each]);

/** Each pass is planned once, so what it takes in later rounds must lie in memory as its start does. */
function checkCarried({ name, memory, carried }: MemoryArgument, made: Memory, place: Partial<Finding>): void {
  if (isSame(memory, made)) return;
  const size = made.dimensions === 1 ? `${made.width}` : '…';
  fail('binding-mismatch', {
    message: `${name} is ${describeMemory(memory)} in the first round, and ${carried}, which it gets after that, is ${describeMemory(made)}.`,
    fix: `Declare both with one type, and give it a start like that output, as in previous(${carried}, input(…)) or previous(${carried}, output(${size})).`,
    ...place,
  });
}

export interface LoopedPass extends SlicedPlan {
  readonly id: PassId;
  readonly directives: { loop?: LoopDirective; arg: ReadonlyMap<string, { line: number }> };
}

function checkFlags(passes: readonly LoopedPass[], { flags, line, names }: LoopDirective): void {
  const known = passes.flatMap(({ id, plan }) => plan.loop!.flags.flatMap((flag) => [flag, `${id.line}.${flag}`]));
  const isLeftOut = (pass: string) => names.includes(pass) && !passes.some(({ id }) => id.line === pass);
  const unknown = flags.find((flag) => !known.includes(flag) && !(known.length && isLeftOut(flag.split('.')[0]!)));
  if (unknown === undefined) return;
  fail('pass-unknown', {
    message: `The loop waits for ${unknown}, which is no output of a pass that runs in it.`,
    fix: 'Bind a parameter of one of its passes to output(1), set that when something changes, and name it after while.',
    line,
  });
}

/** `passes` are those of one loop that run. `outputNamed` knows all of their outputs. */
export function planLoop(
  passes: readonly LoopedPass[],
  outputNamed: (name: string) => PictureSource | undefined,
): { loop: Loop; findings: Finding[] } {
  const [{ directives, plan: first, slices = [] }] = passes as [LoopedPass];
  const { line } = directives.loop!;
  const count = Number(first.loop!.count.value);
  if (slices.some(({ plan }) => Number(plan.loop!.count.value) !== count)) {
    fail('slices-differ', {
      message: 'The number of rounds differs from slice to slice, and all slices go round together.',
      fix: 'Give one number for all of them, or run on one slice.',
      line,
    });
  }
  checkFlags(passes, directives.loop!);

  const carried = new Map<string, MadeSource>();
  const isInLoop = (source?: PictureSource): source is MadeSource => {
    const ref = source?.ref;
    return ref?.kind === 'earlier' && passes.some(({ id }) => nameOfPass(id) === nameOfPass(ref.pass));
  };
  for (const pass of passes) {
    for (const [slice, { plan }] of (pass.slices ?? [pass]).entries()) {
      for (const argument of memoriesOf(plan).filter((each) => each.carried)) {
        const source = outputNamed(argument.carried!);
        const { name } = argument;
        const place = { pass: nameOfPass(pass.id), argument: name, line: pass.directives.arg.get(name)?.line };
        if (!isInLoop(source)) {
          const names = passes.flatMap(({ id, plan }) => plan.outputs.map((each) => `${id.line}.${each.name}`));
          const message = `previous(${argument.carried}) names no output of a pass that runs in this loop.`;
          fail('pass-unknown', { message, fix: `Name one of ${names.join(', ')}.`, ...place });
        }
        checkCarried(argument, (pass.slices ? sliceOf(source, slice) : source).made!, place);
        carried.set(argument.carried!, source);
      }
    }
  }
  const alike = note('repeats-alike', {
    message: `All ${count} rounds start from the same values, so the result is that of one round.`,
    fix: `Bind a parameter to previous(${passes.at(-1)!.id.line}.${passes.at(-1)!.plan.outputs[0]?.name ?? 'dst'}), and each round takes the result of the one before.`,
    line,
  });
  const loop = { count, hasFlags: first.loop!.isOpenEnded, carried };
  return { loop, findings: count > 1 && !carried.size ? [alike] : [] };
}
