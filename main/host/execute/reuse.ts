/** Tells whether a pass would do exactly what it did in the last run, so that only what follows a change runs again. */
import { nameOfOutput } from '../../../common/ids.js';
import { carriesOver, type Initial, type PlannedArgument } from '../../../common/plan/plan.js';
import { inThisRound, type Launchable, type Surroundings } from './placement.js';

/** Everything that the outputs depend on: texts, and objects that stay the same while their contents do. */
export type Causes = unknown[];

const textOf = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');

async function contentsOf(initial: Initial, { outputOf, pictureOf }: Surroundings): Promise<Causes> {
  if (initial.kind === 'fill') return [textOf(initial.pattern)];
  if (initial.kind === 'bytes') return [textOf(initial.bytes)];
  const { ref, region, channel } = initial.source;
  const recipe = JSON.stringify([region, channel, initial.kind === 'picture' && initial.conversion]);
  // An output of the pass's own loop is not made yet, and counts by its name.
  return [ref.kind === 'earlier' ? (outputOf(ref) ?? nameOfOutput(ref)) : await pictureOf(ref), recipe];
}

async function causesOfArgument(
  pass: Launchable,
  argument: PlannedArgument,
  surroundings: Surroundings,
): Promise<Causes> {
  if (argument.kind === 'bytes') return [textOf(argument.bytes)];
  if (argument.kind === 'local') return [argument.bytes];
  if (argument.kind === 'null') return [null];
  if (argument.kind === 'same') return [argument.parameter, JSON.stringify(argument.part)];
  if (argument.kind === 'sampler') return [JSON.stringify(argument.settings)];
  const { memory, initial, previous, carried } = inThisRound(pass, argument, surroundings);
  const last = carried && pass.loop?.carried.get(carried)?.ref;
  return [JSON.stringify([memory, initial.kind, previous, last]), ...(await contentsOf(initial, surroundings))];
}

/** Undefined for a pass that must run every time: one that prints, or carries an output from frame to frame. */
export async function causesOf(pass: Launchable, surroundings: Surroundings): Promise<Causes | undefined> {
  const { plan, kernel, compiled } = pass;
  if ('printf' in kernel.builtins || (carriesOver(plan) && !plan.slices)) return undefined;
  if (pass.slices) {
    const all = await Promise.all([...new Set(pass.slices)].map((slice) => causesOf(slice, surroundings)));
    return all.includes(undefined) ? undefined : all.flat();
  }
  const { global, local, offset, repeat } = plan.launch;
  const each = await Promise.all(plan.arguments.map((argument) => causesOfArgument(pass, argument, surroundings)));
  const repeats = [repeat?.count, repeat?.flag, pass.loop?.count, plan.loop?.flags];
  return [compiled, JSON.stringify([global, local, offset, repeats, plan.outputs]), ...each.flat()];
}

export const isSame = (a: Causes, b: Causes): boolean => a.length === b.length && a.every((cause, i) => cause === b[i]);
