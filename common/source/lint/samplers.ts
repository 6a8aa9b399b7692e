import type { ImageCall, SamplerSettings } from '../facts.js';

export interface SamplerConflict {
  message: string;
  /** The change that resolves it. */
  change: Partial<SamplerSettings>;
  /** The other way out. */
  otherwise: string;
}

/** The combinations for which the OpenCL specification leaves a read undefined. */
export function samplerConflict(
  { suffix, coordinates }: ImageCall,
  { filter, addressing, normalized }: SamplerSettings,
): SamplerConflict | undefined {
  const name = `read_image${suffix}`;
  const undefinedResult = 'so the result depends on the driver.';
  if (filter === 'linear' && (suffix === 'i' || suffix === 'ui'))
    return {
      message: `${name} cannot filter linearly, ${undefinedResult}`,
      change: { filter: 'nearest' },
      otherwise: 'read a unorm or float image with read_imagef',
    };
  if (coordinates === 'integer' && normalized)
    return {
      message: `${name} is given integer coordinates, but its sampler takes normalized ones (0 to 1), ${undefinedResult}`,
      change: { normalized: false },
      otherwise: 'pass (convert_float2(p) + 0.5f) / size',
    };
  if (coordinates === 'integer' && filter === 'linear')
    return {
      message: `${name} is given integer coordinates, which cannot be filtered linearly, ${undefinedResult}`,
      change: { filter: 'nearest' },
      otherwise: 'pass convert_float2(p) + 0.5f',
    };
  if (!normalized && addressing.endsWith('repeat'))
    return {
      message: `The addressing mode ${addressing} works with normalized coordinates alone, ${undefinedResult}`,
      change: { addressing: 'clamp_to_edge' },
      otherwise: 'make the sampler normalized and pass (convert_float2(p) + 0.5f) / size',
    };
  return undefined;
}
