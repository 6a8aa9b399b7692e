/** The outputs that a measured run is judged by: its result, and those that are made with and after it. */
import { createHash } from 'node:crypto';
import { arraysOf, shapeOf } from '../../../../common/profile/difference.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import { asBytes } from '../../pixels/samples.js';
import type { Stored } from '../../store.js';

/** Fetches them before further launches replace them, and keeps them among the run's results. `owner` made the result. */
export async function fetchFinals(passes: ReadyPass[]): Promise<{ owner: number; outputs: Map<string, Stored> }> {
  const { store, report } = passes[0]!.reporter.whole;
  const refs = passes.map(({ plan, reporter }) => plan.outputs.map(({ name }) => reporter.refOf(name)));
  const owner = refs.findIndex((own) => own.some(({ name }) => name === report.result));
  const outputs = new Map<string, Stored>();
  for (const ref of refs.slice(owner).flat()) {
    outputs.set(ref.name, await store.get(ref));
    store.put(ref, outputs.get(ref.name)!);
  }
  return { owner, outputs };
}

export function digestOf(outputs: Iterable<Stored>): string {
  const hash = createHash('sha256');
  for (const stored of outputs) {
    hash.update(shapeOf(stored));
    for (const values of arraysOf(stored)) hash.update(asBytes(values));
  }
  return hash.digest('hex');
}
