/** The integers whose use gives them away: the one that a row's number is multiplied by, and its partner. */
import { isGlobalId, parameterValue, type Indexing } from '../../source/indexing/indexed-access.js';
import { equal, numberOf, ratio, symbol } from '../../source/indexing/polynomial.js';
import type { KernelFacts } from '../../source/facts.js';
import type { ChosenBindings } from '../infer.js';
import { matrixParts } from '../matrices.js';
import { isIntegerScalar } from '../signature.js';
import { axesOf, sharedBound } from './axes.js';

export const isOpen = (bindings: ChosenBindings, name: string): boolean =>
  ['unbound', 'guessed'].includes(bindings.get(name)!.origin);

/** `pictures` are the buffers that hold one. The first is the input, or else the output that gives the size. */
export function inferScalars(
  kernel: KernelFacts,
  { accesses, splits }: Indexing,
  bindings: ChosenBindings,
  pictures: string[],
): Map<string, string> {
  const found = new Map<string, string>();
  const parts = matrixParts(kernel);
  const integers = kernel.parameters.filter(({ name, type }) => isIntegerScalar(type) && !parts.has(name));
  const isTaken = (text: string) =>
    [...found.values()].includes(text) ||
    [...bindings.values()].some((each) => each.text === text && each.origin !== 'guessed');
  const isPlace = (name: string) =>
    isGlobalId(name) || splits.some((each) => [each.quotient, each.remainder].includes(name));
  const writes = accesses.filter(({ mode }) => mode !== 'read');
  const stops = (name: string, coordinate: string) =>
    equal(sharedBound(writes, coordinate) ?? [], symbol(parameterValue(name)));

  for (const { name } of integers) {
    const isPitch = /pitch|stride|step/i.test(name);
    if (!isOpen(bindings, name) && !(isPitch && bindings.get(name)!.origin === 'inferred')) continue;
    const uses = (isPitch ? pictures : pictures.slice(0, 1)).flatMap((memory) =>
      accesses
        .filter(({ parameter }) => parameter === memory)
        .flatMap((access) => {
          const axes = axesOf(access).filter((axis) => isPitch || isPlace(axis.name));
          const row = axes.find(({ step }) => ratio(step, symbol(parameterValue(name))));
          const column = axes.find(({ step }) => numberOf(step));
          return row && column ? { memory, row, bytes: ratio(row.step, symbol(parameterValue(name)))! } : [];
        }),
    );
    const [use] = uses;
    // What stops the rows too is the side of a square.
    if (!use || stops(name, use.row.name)) continue;
    if (isPitch || isTaken('width')) {
      const bytes = Math.min(...uses.filter(({ memory }) => memory === use.memory).map((each) => each.bytes));
      if (Number.isInteger(bytes)) found.set(name, `step(${use.memory})${bytes === 1 ? '' : ` / ${bytes}`}`);
      continue;
    }
    found.set(name, 'width');
    const partner = integers.find((each) => isOpen(bindings, each.name) && stops(each.name, use.row.name));
    if (partner && !isTaken('height')) found.set(partner.name, 'height');
  }
  return found;
}
