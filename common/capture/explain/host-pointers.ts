/** Finds results in CL_MEM_USE_HOST_PTR memory that never come back: the program's array has them on a CPU, and not on a GPU. */
import { hasFlag } from '../format/constants.js';
import { usesOf, type Use } from '../trace/uses.js';
import { capital, type Telling } from './telling.js';

export function checkHostPointers(telling: Telling): void {
  const { capture, calls, objects } = telling;
  if (!('status' in capture.ending) || capture.cutShort) return;
  const { byCall } = usesOf(capture);
  const unused = new Map<number, Use>();
  const fetched = new Set<number | undefined>();
  calls.forEach(({ name, memory = 0 }, call) => {
    if (/^clEnqueue(Read|Map)/.test(name)) fetched.add(objects.memories.get(memory)?.root);
    const uses = byCall.get(call) ?? [];
    for (const use of uses) if (use.direction === 'read') unused.delete(use.memory.root);
    for (const use of uses)
      if (use.direction === 'write' && use.argument !== undefined && !use.isVague) unused.set(use.memory.root, use);
  });
  for (const [root, { call }] of unused) {
    const memory = objects.memories.get(root)!;
    if (fetched.has(root) || !hasFlag(memory.flags, 'CL_MEM_USE_HOST_PTR')) continue;
    const name = telling.nameOf(memory);
    telling.tell('warning', 'result-not-fetched', [call, 'the launch'], {
      message: `${capital(telling.describe(call))} writes ${name}, which is created CL_MEM_USE_HOST_PTR and is never mapped or read. A driver may keep a copy on the device, so the program’s array need not have the result, even after clFinish.`,
      fix: 'Map it for reading, with clEnqueueMapBuffer or clEnqueueMapImage, before the program uses its array.',
      also: [[memory.made, `${name} is created`]],
    });
  }
}
