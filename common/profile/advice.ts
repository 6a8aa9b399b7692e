/** What to change, said only where the figures show that it would help. */
import { counted } from '../digits.js';
import { note, warning, type Finding } from '../findings/finding.js';
import { product, roundUp, showBytes, showSizes } from '../sizes.js';
import type { KernelFacts } from '../source/facts.js';
import { showMs, showRate, showShare } from './figures.js';
import type { DeviceSummary, PassProfile, Profile, ProfileTiming } from './profile.js';

export interface Evidence {
  device: DeviceSummary;
  timing: ProfileTiming;
  profile: Profile;
}

/** Below this share of the whole time, no change to a pass is worth the reader's while. */
const MINOR_PASS = 0.1;
/** From this share of copy speed on, memory sets the pace, whatever the arithmetic. */
export const MEMORY_BOUND = 0.7;
/** A GPU's compute unit holds 1,000 to 2,500 work-items, and switches among them while some wait. */
const LEAST_ITEMS_ON_UNIT = 256;

function poorMultiple({ local, preferredMultiple }: PassProfile): Finding | undefined {
  if (!local) return undefined;
  const lanes = roundUp(product(local), preferredMultiple);
  const idle = 1 - product(local) / lanes;
  if (idle < 0.1) return undefined;
  return note('local-size-poor-multiple', {
    message: `A work-group of ${showSizes(local)} is no multiple of ${preferredMultiple}, so ${showShare(idle)} of the lanes that run it are idle.`,
    fix: `Use a local size whose product is a multiple of ${preferredMultiple}. Tune finds the best.`,
    launch: 'local',
  });
}

function strayDouble({ shareOfCopy }: PassProfile, { usesDouble, parameters }: KernelFacts): Finding | undefined {
  const isMeant = parameters.some(({ type }) => {
    const element = type.kind === 'pointer' ? type.target : type;
    return 'scalar' in element && element.scalar === 'double';
  });
  if (!usesDouble || isMeant) return undefined;
  return note('doubles-slipped-in', {
    message: `This computes in double precision, though no argument is a double, and the pass reaches ${showShare(shareOfCopy)} of copy speed.`,
    ...usesDouble,
  });
}

function spills({ spillBytes, registers }: PassProfile, kernel: KernelFacts): Finding | undefined {
  if (!spillBytes) return undefined;
  return note('registers-spilled', {
    message: `${kernel.name} needs more than its ${registers} registers, and moves ${spillBytes} bytes to and from memory instead.`,
    ...kernel.place,
  });
}

function printing(_pass: PassProfile, { builtins }: KernelFacts): Finding | undefined {
  if (!builtins.printf) return undefined;
  return note('timed-with-printf', {
    message: 'The kernel was timed with its printf, which can cost more than all the rest.',
    ...builtins.printf,
  });
}

function tooSmall(pass: PassProfile, { device, profile: { copy } }: Evidence): Finding | undefined {
  const { computeUnits } = device.limits;
  const groups = Math.ceil(product(pass.global) / product(pass.local ?? [pass.preferredMultiple]));
  const copyShare = copy.sameSize.bytes / copy.sameSize.ms / 1e6 / copy.gigabytesPerSecond;
  const isLaunchBound =
    pass.bytes / pass.launches >= copy.sameSize.bytes &&
    copyShare < 0.25 &&
    pass.kernelMs.median / pass.launches < 3 * copy.sameSize.ms;
  const launch = `A launch of ${showSizes(pass.global)}`;
  const items = product(pass.global);
  const message = [
    groups < computeUnits &&
      `${launch} makes ${counted(groups, 'work-group')}, and the device has ${computeUnits} compute units.`,
    isLaunchBound &&
      `${showBytes(copy.sameSize.bytes)} are too few to fill the device: even a plain copy of them takes ${showMs(copy.sameSize.ms)}, ${showShare(copyShare)} of its full speed.`,
    device.type === 'gpu' &&
      items < LEAST_ITEMS_ON_UNIT * computeUnits &&
      `${launch} gives each of the ${computeUnits} compute units ${Math.round(items / computeUnits)} work-items, too few to hide the wait for memory.`,
  ].find(Boolean);
  if (!message) return undefined;
  return note('too-small-to-fill-device', {
    message,
    fix: 'Profile a larger picture, or spread the work over more work-items. Profiling at other sizes (--sweep on the command line) shows how the time grows.',
    launch: 'global',
  });
}

export const isMinor = (pass: PassProfile, { kernelMs }: ProfileTiming): boolean =>
  pass.kernelMs.median < MINOR_PASS * kernelMs.median;

export function adviseOnPass(pass: PassProfile, kernel: KernelFacts, evidence: Evidence): Finding[] {
  if (isMinor(pass, evidence.timing)) return [];
  const small = tooSmall(pass, evidence);
  if (pass.shareOfCopy < MEMORY_BOUND || small)
    return [small, ...[poorMultiple, strayDouble, spills, printing].map((rule) => rule(pass, kernel))].filter(
      (finding) => finding !== undefined,
    );
  // Far past copy speed, the kernel cannot have touched all the bytes that were counted.
  if (pass.shareOfCopy > 1.25) return [];
  return [
    note('near-copy-speed', {
      message: `${pass.kernel} moves ${showRate(pass.gigabytesPerSecond)} GB/s, ${showShare(pass.shareOfCopy)} of the speed at which this device copies.`,
    }),
  ];
}

export function adviseOnWhole({ device, timing, profile }: Evidence): Finding[] {
  const { kernelMs, uploadMs, downloadMs } = timing;
  const { settled, clockScale } = profile.sampling;
  const transferMs = uploadMs + downloadMs;
  return [
    transferMs > kernelMs.median &&
      note('transfers-outweigh-kernel', {
        message: `Upload and download take ${showMs(transferMs)} and the kernels ${showMs(kernelMs.median)}, so faster kernels can save at most ${showShare(kernelMs.median / (transferMs + kernelMs.median))} of the whole.`,
        fix: device.unifiedMemory
          ? 'This device shares the computer’s memory: map its buffers instead of copying them, or do more passes for each transfer.'
          : 'Keep the picture on the device from pass to pass, send narrower samples, and transfer from pinned memory (CL_MEM_ALLOC_HOST_PTR).',
      }),
    !settled &&
      note('times-unsettled', {
        message: `The median had not settled after ${kernelMs.count} samples, whose middle half spans ${showShare(kernelMs.spread)} of it.`,
      }),
    clockScale !== 1 &&
      warning('device-clock-corrected', {
        message: `The driver's event times disagree with the wall clock, and were multiplied by ${clockScale.toPrecision(3)}.`,
        fix: 'Do the same in your own host code, if it reads event times on this device.',
      }),
  ].filter((finding) => finding !== false);
}
