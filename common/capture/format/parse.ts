/** From a capture's text to its data. What does not fit the schema is refused with its place. */
import type * as z from 'zod';
import { fail, tried } from '../../findings/failure.js';
import { CALLS_FILE, callSchema, CAPTURE_VERSION, MANIFEST_FILE, manifestSchema } from './schema.js';
import type { Call, Manifest } from './schema.js';

export function refuseDamaged(cause: string): never {
  return fail('capture-damaged', { message: `The capture is damaged: ${cause}.` });
}

const jsonOf = (text: string, where: string): unknown =>
  tried((): unknown => JSON.parse(text)) ?? refuseDamaged(`${where} is not JSON`);

function checked<T>(schema: z.ZodType<T>, json: unknown, where: string): T {
  const { data, error } = schema.safeParse(json);
  const [issue] = error?.issues ?? [];
  return issue ? refuseDamaged(`in ${[where, ...issue.path].join(', ')}: ${issue.message}`) : data!;
}

export function parseManifest(text: string): Manifest {
  const json = jsonOf(text, MANIFEST_FILE);
  const { version } = Object(json) as { version?: unknown };
  if (typeof version === 'number' && version > CAPTURE_VERSION) {
    fail('capture-too-new', {
      message: `The capture is of version ${version}, and this Kernelscope reads up to ${CAPTURE_VERSION}.`,
    });
  }
  return checked(manifestSchema, json, MANIFEST_FILE);
}

/** `index` counts from 0. */
export function parseCall(line: string, index: number): Call {
  const where = `${CALLS_FILE}, line ${index + 1}`;
  return checked(callSchema, jsonOf(line, where), where);
}
