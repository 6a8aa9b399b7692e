/** Holds each image's format, and each bound sampler, against the calls made on it. */
import { warning, type Finding } from '../findings/finding.js';
import { familyOfCall, familyOfFormat, holdingSample } from '../plan/image-format.js';
import { memoryOf } from '../plan/plan.js';
import { describeMemory } from '../plan/table.js';
import type { PlannedLaunch } from './planned-launch.js';
import { checkBoundSampler } from './samplers.js';

const HOLDS = { f: 'floating or normalized values', ui: 'unsigned integers', i: 'signed integers' };

function checkFormats({ plan, kernel }: PlannedLaunch): Finding[] {
  return kernel.parameters.flatMap(({ name, usage }) => {
    const argument = memoryOf(plan, name);
    if (!argument?.memory.image) return [];
    const { memory, binding, origin } = argument;
    const family = familyOfFormat(memory.format);
    const wrong = usage.imageCalls.filter((call) => familyOfCall(call) !== family);
    const [call] = wrong;
    if (!call) return [];
    const word = holdingSample(familyOfCall(call), memory.format.sample);
    const mended = binding.replace(/\b([uif](8|16|32)|unorm(8|16))(?=\s*[,)])/, word);
    const isMendable = origin !== 'inferred' && wrong.length === usage.imageCalls.length && mended !== binding;
    return warning('image-format-contradicts-call', {
      message: `${name} (${describeMemory(memory)}) holds ${HOLDS[family]}, on which ${call.direction}_image${call.suffix} is undefined.`,
      fix: `Use ${call.direction}_image${family}${isMendable ? `, or make the image ${word}` : ' for every access to it'}.`,
      ...call.place,
      argument: name,
      count: wrong.length > 1 ? wrong.length : undefined,
      remedy: isMendable ? { label: `Make ${name} ${word}`, kind: 'bind', argument: name, binding: mended } : undefined,
    });
  });
}

function checkChannels({ plan, kernel }: PlannedLaunch): Finding[] {
  return kernel.parameters.flatMap(({ name, usage }) => {
    const { memory, initial } = memoryOf(plan, name) ?? {};
    if (memory?.image?.order !== 'R' || !usage.namesOtherComponents || initial?.kind !== 'picture') return [];
    return warning('image-channel-missing', {
      message: `${name} has one channel, so it reads as (v, 0, 0, 1), and the kernel uses more than the first component.`,
      fix: `Use .x alone, or give ${name} four channels.`,
      ...usage.reads[0],
      argument: name,
      remedy: initial.isInput
        ? { label: `Give ${name} four channels`, kind: 'bind', argument: name, binding: 'input(rgba)' }
        : undefined,
    });
  });
}

function checkSamplers({ plan, kernel }: PlannedLaunch): Finding[] {
  const calls = kernel.parameters.flatMap(({ usage }) => usage.imageCalls);
  return plan.arguments.flatMap((argument) => {
    if (argument.kind !== 'sampler') return [];
    const { name, settings } = argument;
    const conflicts = calls
      .filter(({ sampler }) => sampler && 'parameter' in sampler && sampler.parameter === name)
      .flatMap((call) => checkBoundSampler(call, settings, name) ?? []);
    return conflicts[0] ? [{ ...conflicts[0], count: conflicts.length > 1 ? conflicts.length : undefined }] : [];
  });
}

export const checkImages = (planned: PlannedLaunch): Finding[] => [
  ...checkFormats(planned),
  ...checkChannels(planned),
  ...checkSamplers(planned),
];
