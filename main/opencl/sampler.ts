import { fail } from '../../common/findings/failure.js';
import type { SamplerSettings } from '../../common/source/facts.js';
import { addon } from './addon.js';
import type { DeviceContext } from './device.js';
import { lookUp, Resource } from './resource.js';

const ADDRESSING = { none: 0x1130, clamp_to_edge: 0x1131, clamp: 0x1132, repeat: 0x1133, mirrored_repeat: 0x1134 };
const FILTERS = { nearest: 0x1140, linear: 0x1141 };

/** The value of a `sampler_t` parameter. By default it takes the nearest pixel, and clamps to the edge. */
export class Sampler extends Resource {
  readonly settings: SamplerSettings;

  constructor(
    readonly context: DeviceContext,
    { filter = 'nearest', addressing = 'clamp_to_edge', normalized = false }: Partial<SamplerSettings> = {},
  ) {
    const codes = [lookUp('addressing mode', ADDRESSING, addressing), lookUp('filter', FILTERS, filter)] as const;
    if (!normalized && addressing.endsWith('repeat')) {
      fail('driver-refused-argument', {
        message: `OpenCL defines ${addressing} addressing only for normalized coordinates.`,
        fix: 'Make the sampler normalized, or clamp.',
      });
    }
    super('sampler', addon().createSampler(context.handle, Number(normalized), ...codes));
    this.settings = { filter, addressing, normalized };
  }
}
