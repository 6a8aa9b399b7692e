import { samplerBinding } from '../bindings/binding.js';
import { warning, type Finding } from '../findings/finding.js';
import type { ImageCall, SamplerSettings } from '../source/facts.js';
import { samplerConflict } from '../source/lint/samplers.js';

/** Holds a sampler that is bound to the parameter `argument` against one call that uses it. */
export function checkBoundSampler(call: ImageCall, settings: SamplerSettings, argument: string): Finding | undefined {
  const conflict = samplerConflict(call, settings);
  if (!conflict) return undefined;
  const binding = samplerBinding({ ...settings, ...conflict.change });
  return warning('sampler-contradicts-call', {
    ...call.place,
    argument,
    message: conflict.message,
    fix: `Bind ${argument} to ${binding}, or ${conflict.otherwise}.`,
    remedy: { kind: 'bind', label: `Use ${binding}`, argument, binding },
  });
}
