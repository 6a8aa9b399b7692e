/** A CPU driver keeps the private arrays of a whole work-group on one thread's stack. */
import { perObject } from '../per-object.js';
import { CPU_STACK_BYTES } from '../device.js';
import { error, type Finding } from '../findings/finding.js';
import { product, showBytes } from '../sizes.js';
import type { Reach } from '../source/analysis/reach.js';
import { bytesOf } from '../source/syntax/types.js';
import type { PlannedLaunch } from './planned-launch.js';

const privateBytesOf = perObject((reach: Reach): number => {
  const variables = new Set(reach.nodes.flatMap((node) => (node.kind === 'name' && node.variable) || []));
  const arrays = [...variables].filter(({ space, type }) => space === 'private' && type.kind === 'array');
  return arrays.reduce((sum, { type }) => sum + (bytesOf(type) ?? 0), 0);
});

export function checkPrivateMemory({ source, kernel, plan: { launch }, device }: PlannedLaunch): Finding[] {
  const reach = device.type === 'cpu' ? source.syntax.reaches.get(kernel.name) : undefined;
  const bytes = reach ? privateBytesOf(reach) : 0;
  const items = launch.local ? product(launch.local) : Math.min(product(launch.global), device.limits.workGroupSize);
  if (bytes * items < CPU_STACK_BYTES) return [];
  const value = launch.global.map(() => 1).join(', ');
  const wouldFit = bytes < CPU_STACK_BYTES && !kernel.requiredLocalSize;
  return [
    error('private-memory-too-large', {
      message: `Each work-item has ${showBytes(bytes)} of private arrays, a work-group ${launch.local ? 'has' : 'may have'} ${items} work-items, and ${device.name} has ${showBytes(CPU_STACK_BYTES)} for one group.`,
      fix: `${wouldFit ? 'Use a smaller local size, or keep' : 'Keep'} the data in a global buffer.`,
      launch: 'local',
      line: kernel.place.line,
      remedy: wouldFit ? { label: `Set the local size to ${value}`, kind: 'launch', field: 'local', value } : undefined,
    }),
  ];
}
