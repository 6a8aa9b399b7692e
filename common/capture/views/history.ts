/** Who made, wrote, read and released each memory object. */
import { addTo } from '../../maps.js';
import type { Capture } from '../format/schema.js';
import { kernelSourceOf, parameterName } from '../trace/kernel-source.js';
import { objectsOf, type MemoryObject } from '../trace/objects.js';
import { usesOf } from '../trace/uses.js';

export interface MemoryEvent {
  call: number;
  action: 'create' | 'read' | 'write' | 'map' | 'unmap' | 'release';
  /** For a read or a write: the bytes, counted in this object. A kernel may use only some of them. */
  from?: number;
  to?: number;
  /** The kernel's parameter. */
  parameter?: string;
  /** Set where it is another object, which shares these bytes, that the call names. */
  through?: number;
}

export interface MemoryHistory extends MemoryObject {
  name: string;
  events: MemoryEvent[];
}

export function historiesOf(capture: Capture): MemoryHistory[] {
  const objects = objectsOf(capture);
  const { byCall, names } = usesOf(capture);
  const histories = new Map<number, MemoryHistory>();
  const families = new Map<number, MemoryHistory[]>();
  for (const memory of objects.memories.values()) {
    histories.set(memory.id, {
      ...memory,
      name: names.get(memory.id)!,
      events: [{ call: memory.made, action: 'create' }],
    });
    addTo(families, memory.root, histories.get(memory.id)!);
  }
  capture.calls.forEach(({ name, memory = 0, object = 0, status }, call) => {
    if (!status && name.startsWith('clEnqueueMap')) histories.get(memory)?.events.push({ call, action: 'map' });
    for (const use of byCall.get(call) ?? []) {
      const { direction, argument } = use;
      const source = kernelSourceOf(objects, objects.launches.get(call)?.kernel);
      const parameter = argument === undefined ? undefined : parameterName(source, argument);
      for (const { id, offset, bytes, made, released = Infinity, events } of families.get(use.memory.root) ?? []) {
        const [from, to] = [Math.max(0, use.from - offset), Math.min(bytes, use.to - offset)];
        const through = id === use.memory.id ? undefined : use.memory.id;
        if (from < to && (!through || (made < call && call < released)))
          events.push({ call, action: direction, from, to, parameter, through });
      }
    }
    if (!status && name === 'clEnqueueUnmapMemObject') histories.get(memory)?.events.push({ call, action: 'unmap' });
    if (histories.get(object)?.released === call) histories.get(object)!.events.push({ call, action: 'release' });
  });
  return [...histories.values()];
}
