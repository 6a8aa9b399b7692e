/** What a kernel's values stand for, where its picture's file has a rescale, such as a CT's to Hounsfield units. */
import type { OutputBinding } from '../bindings/binding.js';
import { fail } from '../findings/failure.js';
import type { Rescale } from '../picture.js';
import { isFloatSample } from './layout.js';
import type { Conversion, PixelFormat, PlannedMemory } from './plan.js';

export const NO_RESCALE: Rescale = { slope: 1, intercept: 0, unit: '' };

/** Applies the rescale ahead of a conversion. */
export function afterRescale(conversion: Conversion, format: PixelFormat, rescale = NO_RESCALE): Conversion {
  const { scale, offset, lossy } = conversion;
  const { slope, intercept } = rescale;
  if (!lossy && !isFloatSample(format.sample) && ![slope, intercept].every(Number.isInteger)) {
    fail('binding-mismatch', {
      message: `The rescale (× ${slope} + ${intercept}) gives fractions, which ${format.sample} samples cannot hold.`,
      fix: 'Declare the parameter as float, or add range(low, high).',
    });
  }
  return { scale: scale / slope, offset: (offset - intercept) / slope, lossy };
}

/** The picture's rescale, for its values as they reach the kernel. */
export function rescaleSeen({ initial, memory: { format } }: PlannedMemory): Rescale | undefined {
  const rescale = 'source' in initial ? initial.source.rescale : undefined;
  if (!rescale || initial.kind !== 'picture') return rescale;
  const { scale, offset } = initial.conversion;
  const { slope, intercept, unit } = rescale;
  // These undo each other, though not to the last bit.
  if (scale === 1 / slope && offset === -intercept / slope) return { ...NO_RESCALE, unit };
  const top = !format.normalized ? 1 : format.sample === 'u8' ? 0xff : 0xffff;
  return { slope: slope * scale * top, intercept: slope * offset + intercept, unit };
}

/** Only a kernel's author knows whether its output is still in the input's units. */
export function rescaleOfOutput({ units }: OutputBinding, input: PlannedMemory): Rescale | undefined {
  const seen = units && rescaleSeen(input);
  return seen && units === 'rescaled' ? { ...NO_RESCALE, unit: seen.unit } : seen;
}
