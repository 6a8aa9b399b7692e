/** Finds how far to pad the rows of a local array, by playing its sampled requests again with longer rows. */
import { sum } from '../profile/statistics.js';
import { costOf, WORD_BYTES, type MemoryModel, type Request } from './memory-models.js';
import type { CountedLine } from './rows.js';

type CountedAccess = CountedLine['accesses'][number];

/** Less than this is not worth the memory. */
const LEAST_GAIN = 0.1;

/** The array's own address is not recorded, so the request's lowest is taken for the start of a row. */
function padded(request: Request, rowBytes: number, moreBytes: number): Request {
  const lowest = Math.min(...request.addresses);
  const addresses = request.addresses.map((each) => each + Math.floor((each - lowest) / rowBytes) * moreBytes);
  return { ...request, addresses };
}

/**
 * The fewest elements to add to each row that leave `all` the array's accesses the fewest passes, and what `worst` then
 * takes. Undefined if that does not help it.
 */
export function bestPadding(
  worst: CountedAccess,
  all: CountedAccess[],
  row: { length: number; elementBytes: number },
  model: MemoryModel,
): { elements: number; passes: number } | undefined {
  const { length, elementBytes } = row;
  const passesOf = ({ examples, use }: CountedAccess, elements: number): number =>
    sum(
      examples.map((each) => costOf(padded(each, length * elementBytes, elements * elementBytes), use, model).taken),
    ) / examples.length;
  const step = Math.ceil(WORD_BYTES / elementBytes);
  const choices = Array.from({ length: model.banks / 2 + 1 }, (_, i) => i * step).map((elements) => ({
    elements,
    passes: passesOf(worst, elements),
    total: sum(all.map((each) => each.use.requests * passesOf(each, elements))),
  }));
  const [now, best] = [choices[0]!, choices.reduce((a, b) => (b.total < 0.99 * a.total ? b : a))];
  return best.passes < (1 - LEAST_GAIN) * now.passes ? best : undefined;
}
