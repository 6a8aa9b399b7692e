/** Repeats that cannot change the result. */
import { note, type Finding } from '../findings/finding.js';
import { inputOf, memoriesOf } from '../plan/plan.js';
import type { PlannedLaunch } from './planned-launch.js';

export function checkRepeats({ plan }: PlannedLaunch): Finding[] {
  const [output] = plan.outputs;
  const count = plan.launch.repeat?.count ?? 1;
  const isWritten = (name: string) => plan.outputs.some(({ argument }) => argument === name);
  const isHandedOn = memoriesOf(plan).some(
    ({ name, previous, initial }) => previous !== undefined || (isWritten(name) && initial.kind !== 'fill'),
  );
  if (count === 1 || isHandedOn || !output) return [];
  const argument = inputOf(plan)?.name;
  const binding = `previous(${output.name})`;
  return [
    note('repeats-alike', {
      message: `All ${count} repeats start from the same values, so the result is that of one launch.`,
      fix: `Bind ${argument ?? 'a parameter'} to ${binding}, and each repeat takes the result of the one before.`,
      argument,
      remedy: argument ? { label: `Bind ${argument} to ${binding}`, kind: 'bind', argument, binding } : undefined,
    }),
  ];
}
