/** Profile: a full measurement and, on request, the same on every device and at other sizes. */
import { createHash } from 'node:crypto';
import { hasErrors, note, type Finding } from '../../common/findings/finding.js';
import { missingInput } from '../../common/plan/definitions.js';
import { compare, judge } from '../../common/profile/baseline.js';
import { arraysOf, differenceOf, largestOf } from '../../common/profile/difference.js';
import type { LineProfile } from '../../common/profile/lines.js';
import type { CountOptions, MeasuredReport } from '../../common/profile/measurement.js';
import {
  DEFAULT_LINES_SECONDS,
  DEFAULT_PROFILE_SECONDS,
  wantsLines,
  type DeviceRow,
  type ProfileOptions,
  type ProfileReport,
  type Size,
  type SweepRow,
} from '../../common/profile/profile.js';
import { sweepSizes } from '../../common/profile/sweep.js';
import type { Stored } from '../../common/run/host-protocol.js';
import { DEFAULT_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS, type RunRequest } from '../../common/run/request.js';
import { profilingEnvironment } from './launcher.js';
import { Measurer, studyOf, type Supervision } from './measurer.js';

const firstError = ({ findings }: MeasuredReport): Finding | undefined =>
  findings.find(({ severity }) => severity === 'error');

async function sweep(measurer: Measurer, request: RunRequest, sizes: Size[], seconds: number): Promise<SweepRow[]> {
  const rows = [];
  for (const size of sizes) {
    const report = await measurer.measure(request, { seconds: seconds / 4, size });
    rows.push({ ...size, kernelMs: report.measurement?.times?.kernelMs, failure: firstError(report) });
  }
  return rows;
}

async function compareDevices(
  measurer: Measurer,
  request: RunRequest,
  own: MeasuredReport,
  seconds: number,
): Promise<DeviceRow[]> {
  const ownFinals = await measurer.finalsOf(own);
  const runs: { device: DeviceRow['device']; report: MeasuredReport; finals: Map<string, Stored> }[] = [];
  for (const { index, name } of await measurer.devices()) {
    const isOwn = index === own.device?.index;
    const report = isOwn ? own : await measurer.measure({ ...request, device: `${index}` }, { seconds, full: true });
    runs.push({ device: { index, name }, report, finals: isOwn ? ownFinals : await measurer.finalsOf(report) });
  }
  return runs.map((run) => {
    const { timing, profile } = run.report.measurement ?? {};
    if (!timing || !profile) return { device: run.device, failure: firstError(run.report) };
    const differences = runs
      .filter((other) => other !== run)
      .flatMap(({ device, finals }) =>
        [...finals].map(([name, want]) => ({ ...differenceOf(name, run.finals.get(name), want), device: device.name })),
      );
    return {
      device: run.device,
      kernelMs: timing.kernelMs,
      gigabytesPerSecond: profile.gigabytesPerSecond,
      shareOfCopy: profile.shareOfCopy,
      transferMs: timing.uploadMs + timing.downloadMs,
      difference: largestOf(differences),
    };
  });
}

async function inputDigestOf(measurer: Measurer, { input, region }: RunRequest): Promise<string | undefined> {
  if (!input) return undefined;
  const hash = createHash('sha256').update(`${region?.x ?? 0} ${region?.y ?? 0}`);
  for (const values of arraysOf(await measurer.take(input))) hash.update(values);
  return hash.digest('hex');
}

/** A counting kernel gets this many times as long as the kernel itself took, beyond its deadline. */
const COUNTING_SLOWDOWN = 200;

/** Adds what it finds anew to `findings`. */
async function countLines(
  measurer: Measurer,
  request: RunRequest,
  options: CountOptions,
  findings: Finding[],
): Promise<LineProfile | undefined> {
  const allowed =
    (request.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS) + (COUNTING_SLOWDOWN * options.timing.kernelMs.median) / 1000;
  const { counted, findings: found } = await measurer.count(
    { ...request, timeoutSeconds: Math.min(Math.ceil(allowed), MAX_TIMEOUT_SECONDS) },
    options,
  );
  const keyOf = ({ pass, line, message }: Finding) => `${pass} ${line} ${message}`;
  const said = new Set(findings.map(keyOf));
  for (const each of found.filter(({ code }) => code === 'kernel-crashed'))
    each.message =
      'The kernel ran, but the copy that counts its lines crashed. A stray access can do that, and so can a fault of the driver’s compiler.';
  findings.unshift(...found.filter((each) => !said.has(keyOf(each))));
  if (counted && counted.counting.digest !== options.profile.digest) {
    findings.push(
      note('counted-output-differs', {
        message: 'The output was another while the lines were counted, so the counts may be a little off too.',
        fix: 'That is harmless where atomics decide an order, or floats are rounded otherwise. If not, Check looks for the race.',
      }),
    );
  }
  return counted;
}

export async function profile(
  request: RunRequest,
  options: ProfileOptions,
  supervision: Supervision,
): Promise<ProfileReport> {
  const { previews, baseline, maxSlowdown, model, listing } = options;
  const isBrief = wantsLines(options) && !baseline;
  const { seconds = isBrief ? DEFAULT_LINES_SECONDS : DEFAULT_PROFILE_SECONDS } = options;
  if (options.sweep && !request.input) missingInput();
  using measurer = new Measurer(supervision, profilingEnvironment());
  const report = await measurer.measure(request, { seconds, full: true, previews });
  if (isBrief && !options.seconds) report.findings = report.findings.filter(({ code }) => code !== 'times-unsettled');
  const study = studyOf(request, report);
  const { findings, input } = study;
  const { measurement } = report;
  if (!measurement?.profile || !measurement.timing) return study;

  const { device, timing, profile } = measurement;
  if (options.allDevices) profile.devices = await compareDevices(measurer, request, report, seconds);
  if (options.sweep && input) {
    const sizes = options.sweep === true ? sweepSizes(input.info) : options.sweep;
    profile.sweep = await sweep(measurer, request, sizes, seconds);
  }
  const counting = { model, listing, device, timing, profile };
  const [inputDigest, counted] = await Promise.all([
    inputDigestOf(measurer, request),
    wantsLines(options) ? countLines(measurer, request, counting, findings) : undefined,
  ]);
  profile.inputDigest = inputDigest;
  const now = { device, input, timing, profile };
  if (baseline) {
    profile.comparison = compare(baseline, now);
    findings.push(...judge(baseline, now, maxSlowdown));
  }
  return {
    ...study,
    ...now,
    ...counted,
    ok: !hasErrors(findings),
    previews: measurement.previews,
    includes: measurement.includes,
  };
}
