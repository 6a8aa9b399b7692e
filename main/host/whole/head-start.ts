/** A new host waits for the driver and for a codec's thread. Each goes on with what does not depend on the other. */
import { setImmediate } from 'node:timers/promises';
import { definePass, planBuiltPass } from '../../../common/pipeline/plan-pass.js';
import type { Upstream } from '../../../common/plan/upstream.js';
import { withTuning } from '../../../common/project/tuning.js';
import type { RunRequest } from '../../../common/run/request.js';
import type { JobContext } from '../pipeline/job-context.js';
import type { Inputs } from '../prepare/inputs.js';
import { isReadAhead } from './division.js';

async function readAhead(inputs: Inputs, { input, region, tile }: RunRequest): Promise<void> {
  if (isReadAhead(await inputs.open(input!)) && !region && !tile) await inputs.get(input!);
}

/** Only a lone kernel that is given no definitions of ours, since those may follow from the input. */
async function buildAhead(context: JobContext, inputs: Inputs, request: RunRequest): Promise<void> {
  const device = await context.host.devices.choose(request.device);
  const step = withTuning(request.passes[0]!, device.info.name);
  if (step.enabled === false) return;
  const source = await context.startBuilder(device, request).open(step);
  const { first, stated } = source;
  if (first.kernels.length !== 1 || first.annotations.some(({ name }) => name === 'pass' || name === 'param')) return;
  const order = { request: step, preview: false, stated, files: new Map() };
  const definitions = definePass(order, first, device.info, {} as Upstream);
  if (!definitions || Object.keys(definitions.defines).length > Object.keys(stated).length) return;
  // The driver builds on a thread of its own. A trial plan meanwhile leaves the kernel's analyses for the real one.
  const compiled = { workGroupSize: device.info.limits.workGroupSize, localMemoryBytes: 0 };
  const built = { source: first, kernel: first.kernels[0]!, compiled, structs: new Map(), device: device.info };
  const planning = setImmediate()
    .then(() => inputs.openInput())
    .then((fed) => planBuiltPass(order, definitions, built, { fed, original: fed } as Upstream));
  await Promise.allSettled([source.build(definitions.defines), planning]);
}

/** The job itself tells of any failure. */
export const headStart = (context: JobContext, inputs: Inputs, request: RunRequest): Promise<unknown> =>
  Promise.allSettled([buildAhead(context, inputs, request), readAhead(inputs, request)]);
