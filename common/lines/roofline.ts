/** Where a pass lies under the device's two limits. */
import { pixelBytes } from '../plan/buffer-format.js';
import { memoryOf, type PassPlan } from '../plan/plan.js';
import type { CountedPass, Peaks } from '../profile/lines.js';
import type { PassProfile } from '../profile/profile.js';
import { sum } from '../profile/statistics.js';
import type { Expression } from '../source/syntax/tree.js';
import { operationsOf, type CountedLine } from './rows.js';

export type RooflinePoint = Pick<
  CountedPass,
  'operations' | 'floatingOperations' | 'bytes' | 'gigaOperationsPerSecond' | 'bound' | 'shareOfRoof'
>;

export interface Demand {
  line: CountedLine;
  /** The kernel's arguments that it may be of. */
  names: string[];
  access: 'read' | 'write';
  bytes: number;
}

/** What each line asks of global and constant memory and of images. */
export function demandsOf(lines: CountedLine[], plan: PassPlan): Demand[] {
  return lines.flatMap((line) => {
    const memoriesBehind = (address: Expression) =>
      [...line.reach.origins(address).roots].flatMap(
        ({ name, parameter }) => (parameter && memoryOf(plan, name)) ?? [],
      );
    const buffers = line.accesses
      .filter(({ use }) => use.space !== 'local')
      .map(({ access, use }) => ({ memories: memoriesBehind(access.address), access: use.access, bytes: use.bytes }));
    const images = line.images.map(({ image: { image, facts }, runs }) => {
      const memories = memoriesBehind(image);
      return {
        memories,
        access: facts.direction,
        bytes: memories[0] ? runs * pixelBytes(memories[0].memory.format) : 0,
      };
    });
    return [...buffers, ...images].map(({ memories, ...rest }) => ({
      line,
      names: memories.map(({ name }) => name),
      ...rest,
    }));
  });
}

/** Caches serve what is asked for again, so no argument counts for more than it holds in each launch. */
function bytesOf(demands: Demand[], { traffic, launches }: PassProfile): number {
  const asked = (argument: string, way: Demand['access']) =>
    sum(
      demands.map(({ names, access, bytes }) =>
        access === way && names.includes(argument) ? bytes / names.length : 0,
      ),
    );
  // What is copied by a whole work-group at once is not among the demands.
  const moved = (argument: string, way: Demand['access'], held: number) =>
    demands.some(({ names }) => names.includes(argument))
      ? Math.min(asked(argument, way), held * launches)
      : held * launches;
  return sum(
    traffic.map(
      ({ argument, readBytes, writtenBytes }) =>
        moved(argument, 'read', readBytes) + moved(argument, 'write', writtenBytes),
    ),
  );
}

export function rooflinePointOf(
  lines: CountedLine[],
  demands: Demand[],
  timed: PassProfile,
  peaks: Peaks,
): RooflinePoint {
  const arithmetic = lines.flatMap((line) => line.arithmetic);
  const [operations, bytes, ms] = [operationsOf(arithmetic), bytesOf(demands, timed), timed.kernelMs.median];
  const computingMs = operations / peaks.gigaOperationsPerSecond / 1e6;
  const movingMs = bytes / peaks.gigabytesPerSecond / 1e6;
  return {
    operations,
    floatingOperations: operationsOf(arithmetic.filter(({ floating }) => floating)),
    bytes,
    gigaOperationsPerSecond: ms && operations / ms / 1e6,
    bound: computingMs > movingMs ? 'compute' : 'memory',
    shareOfRoof: ms && Math.max(computingMs, movingMs) / ms,
  };
}
