/** What a profile has besides the kernels' times: transfers, speeds against the limit, resources and advice. */
import { product } from '../../../../common/sizes.js';
import { pixelsIn } from '../../../../common/plan/buffer-format.js';
import { memoriesOf } from '../../../../common/plan/plan.js';
import { adviseOnPass, adviseOnWhole } from '../../../../common/profile/advice.js';
import type { Times } from '../../../../common/profile/measurement.js';
import type { Profile, ProfileTiming, Registers, Throughput } from '../../../../common/profile/profile.js';
import { registersIn } from '../../../../common/profile/registers.js';
import { sketchOf } from '../../../../common/profile/sketch.js';
import { sum } from '../../../../common/profile/statistics.js';
import { trafficOf } from '../../../../common/profile/traffic.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import type { Stored } from '../../store.js';
import { measureCopySpeed } from './copy-speed.js';
import { digestOf } from './finals.js';
import type { Replay, Rounds } from './rounds.js';
import { timeTransfers } from './transfers.js';

/** The pixels that its step is fed; without an input, those of its largest picture, or else its work-items. */
function pixelsOf({ plan, fed }: ReadyPass): number {
  if (fed) return pixelsIn(fed.shape);
  const pictures = memoriesOf(plan).filter(({ memory }) => memory.dimensions === 2);
  return Math.max(0, ...pictures.map(({ memory }) => pixelsIn(memory))) || product(plan.launch.asked);
}

async function registersOf(pass: ReadyPass): Promise<Registers | undefined> {
  if (!pass.device.extensions.includes('cl_nv_compiler_options')) return undefined;
  const { log } = await pass.run.builder.build({ ...pass.build, options: [...pass.build.options, '-cl-nv-verbose'] });
  return registersIn(log, pass.kernel.name);
}

async function resourcesOf(pass: ReadyPass) {
  const { compiled, plan } = pass;
  const localArguments = plan.arguments.map((each) => (each.kind === 'local' ? each.bytes : 0));
  return {
    preferredMultiple: compiled.preferredWorkGroupSizeMultiple,
    localMemoryBytes: compiled.localMemoryBytes + sum(localArguments),
    privateMemoryBytes: compiled.privateMemoryBytes,
    ...(await registersOf(pass)),
  };
}

export async function fullProfile(
  rounds: Rounds,
  times: Times,
  finals: { replays: Replay[]; outputs: Map<string, Stored> },
): Promise<{ timing: ProfileTiming; profile: Profile }> {
  const prepared = rounds.replays.map(({ pass }) => pass);
  const { run, reporter, device } = prepared[0]!;
  const { buildMs } = run.builder;
  const { uploadMs, downloadMs, ...transfers } = await timeTransfers(rounds, finals.replays);
  reporter.whole.enter('preparing');

  const traffic = prepared.map(({ plan, kernel }) => trafficOf(plan, kernel));
  const moved = traffic.map((each) => sum(each.map(({ readBytes, writtenBytes }) => readBytes + writtenBytes)));
  const medians = times.passes.map(({ kernelMs }) => kernelMs.median);
  const slowest = medians.indexOf(Math.max(...medians));
  const copying = measureCopySpeed(prepared[slowest]!, moved[slowest]!, rounds.clockScale);
  // While the driver builds the copy's kernel, and before anything of it is timed.
  const sketches = [...finals.outputs].map(([name, stored]) => sketchOf(name, stored));
  const digest = digestOf(finals.outputs.values());
  const copy = await copying;
  const throughput = (bytes: number, pixels: number, ms: number): Throughput => {
    const gigabytesPerSecond = ms && bytes / ms / 1e6;
    const shareOfCopy = gigabytesPerSecond && gigabytesPerSecond / copy.gigabytesPerSecond;
    return { bytes, megapixelsPerSecond: ms && pixels / ms / 1e3, gigabytesPerSecond, shareOfCopy };
  };

  const passes = [];
  for (const [i, pass] of prepared.entries()) {
    const own = times.passes[i]!;
    const speed = throughput(moved[i]! * own.launches, pixelsOf(pass), own.kernelMs.median);
    passes.push({ ...own, ...speed, traffic: traffic[i]!, ...(await resourcesOf(pass)) });
  }
  const { kernelMs, samples, sampling } = times;
  const whole = throughput(sum(passes.map(({ bytes }) => bytes)), pixelsOf(prepared[0]!), kernelMs.median);
  const profile = {
    ...whole,
    passes,
    samples,
    sampling,
    copy,
    ...transfers,
    digest,
    sketches,
  };
  const timing = { kernelMs, buildMs, uploadMs, downloadMs };

  for (const [i, pass] of prepared.entries())
    pass.reporter.tell(adviseOnPass(passes[i]!, pass.kernel, { device, timing, profile }));
  reporter.whole.tell(adviseOnWhole({ device, timing, profile }));
  return { timing, profile };
}
