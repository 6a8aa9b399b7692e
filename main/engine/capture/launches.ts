/** Runs a capture's launches again from their projects: to compare them, or with every detector. */
import { join } from 'node:path';
import { placesOf } from '../../../common/capture/explain/telling.js';
import type { Capture, Filters } from '../../../common/capture/format/schema.js';
import { deviceOfQueue, memoryArgument, objectsOf, settingOf } from '../../../common/capture/trace/objects.js';
import { launchesOf, type LaunchSummary } from '../../../common/capture/views/calls.js';
import { wildcard } from '../../../common/file-names.js';
import { kernelCodes } from '../../../common/findings/codes/kernel.js';
import { simulationCodes } from '../../../common/findings/codes/simulation.js';
import { attempt, fail, Failure, unwrap } from '../../../common/findings/failure.js';
import { note, type Finding } from '../../../common/findings/finding.js';
import { addTo } from '../../../common/maps.js';
import { emptyReport } from '../../../common/run/host-protocol.js';
import type { RunReport } from '../../../common/run/report.js';
import type { DeviceManager } from '../device-manager.js';
import { targetRequest } from '../target.js';
import { checkContents } from './folder.js';

/** Of a kernel's distinct launches, so many at the start and at the end are checked. */
const CHECKED_AT_EACH_END = 3;

/** The others judge how the workbench has set a launch up, or how its result looks as a picture. */
const DETECTED = new Set([
  ...Object.keys({ ...kernelCodes, ...simulationCodes }),
  ...[
    'image-format-contradicts-call',
    'memory-shared',
    'kernel-crashed',
    'kernel-timeout',
    'device-fault',
    'check-coverage',
  ],
]);

export interface ReplayOptions extends Pick<Filters, 'kernels' | 'launches'> {
  /** By default the device that the program used, if it is there, and else the best. */
  device?: string;
  /** Values that differ by no more than this are no error. */
  tolerance?: number;
  timeoutSeconds?: number;
}

export interface ReplayedLaunch extends Pick<LaunchSummary, 'number' | 'kernel'> {
  project: string;
  device?: string;
  /** Every value has the bits that the program got. */
  identical: boolean;
  /** Missing if it could not be run. */
  differences?: { argument: string; values: number; largest: number }[];
}

export interface Replay {
  launches: ReplayedLaunch[];
  findings: Finding[];
}

export type LaunchRunner = Pick<DeviceManager, 'devices' | 'run' | 'check' | 'disposed'>;

type Runnable = LaunchSummary & { project: string };

/** Those that the driver took. */
const runnableOf = (capture: Capture): Runnable[] =>
  launchesOf(capture).filter((each): each is Runnable => !!each.project && !capture.calls[each.call]!.status);

function refuseIfStopped({ disposed }: LaunchRunner): void {
  if (disposed.aborted)
    fail('run-stopped', { message: 'The launches were stopped.', fix: 'Start again when you are ready.' });
}

function performerOf(engine: LaunchRunner, folder: string, capture: Capture, options: ReplayOptions = {}) {
  return async (job: 'run' | 'check', launch: Runnable): Promise<RunReport> => {
    const listed = await engine.devices();
    refuseIfStopped(engine);
    const { devices } = unwrap(listed);
    const used = deviceOfQueue(objectsOf(capture), capture.calls[launch.call]!);
    const device = options.device ?? devices.find(({ name }) => name === used?.name)?.index.toString();
    const request = await attempt(() =>
      targetRequest(join(folder, launch.project), { device, timeoutSeconds: options.timeoutSeconds }),
    );
    const report = request.ok ? await engine[job](request.value) : emptyReport(request.findings);
    refuseIfStopped(engine);
    return report;
  };
}

/** A mask goes with its host, and a remedy needs the open project. */
function atLaunch(capture: Capture, launch: LaunchSummary, { pixels, remedy, ...finding }: Finding): Finding {
  const message = `Launch ${launch.number} (${launch.kernel}): ${finding.message}`;
  return { ...finding, message, calls: placesOf(capture, [[launch.call, 'the launch']]) };
}

function isPicked({ kernel, number }: LaunchSummary, { kernels, launches }: ReplayOptions): boolean {
  const matches = (pattern: string) => wildcard(pattern).test(kernel);
  return (kernels?.some(matches) ?? true) && (launches?.some(([from, to]) => from <= number && number <= to) ?? true);
}

export async function replay(
  engine: LaunchRunner,
  folder: string,
  capture: Capture,
  options: ReplayOptions,
): Promise<Replay> {
  const perform = performerOf(engine, folder, capture, options);
  const picked = runnableOf(capture).filter((each) => isPicked(each, options) && capture.calls[each.call]!.after);
  const total = launchesOf(capture).filter((each) => isPicked(each, options)).length;
  if (!picked.length) {
    fail('capture-incomplete', {
      message: total
        ? `None of the ${total} launches has its contents from before and after.`
        : 'No launch is there to replay.',
      fix: 'Pick other launches, or capture again without filters.',
    });
  }
  await checkContents(folder, capture, true);
  const [launches, findings]: [ReplayedLaunch[], Finding[]] = [[], []];
  const reports = new Map<string, RunReport>();
  for (const launch of picked) {
    const { number, kernel, project } = launch;
    const isNew = !reports.has(project);
    const report = reports.get(project) ?? (await perform('run', launch));
    reports.set(project, report);
    const errors = report.findings.filter(({ severity }) => severity === 'error');
    if (errors.some(({ code }) => code === 'device-not-found')) throw new Failure(errors);
    const own = report.findings.filter(({ difference }) => difference);
    const hasRun = report.ok || own.length > 0;
    const differences = hasRun
      ? own.map(({ argument, difference }) => ({ argument: argument!, ...difference! }))
      : undefined;
    launches.push({
      number,
      kernel,
      project,
      device: report.device?.name,
      identical: differences?.length === 0,
      differences,
    });
    const judged = own.map((each): Finding =>
      each.difference!.largest <= (options.tolerance ?? -1) ? each : { ...each, severity: 'error' },
    );
    if (isNew) findings.push(...[...errors, ...judged].map((each) => atLaunch(capture, launch, each)));
  }
  if (picked.length < total) {
    const message = `${total - picked.length} of ${total} launches are not replayed: they were left out, refused or never ended.`;
    findings.push(note('capture-incomplete', { message, fix: 'Nothing, unless one of them matters.' }));
  }
  return { launches, findings };
}

/** Launches are distinct where they differ in more than their memory's contents. */
export async function checkLaunches(engine: LaunchRunner, folder: string, capture: Capture): Promise<Finding[]> {
  const perform = performerOf(engine, folder, capture);
  const objects = objectsOf(capture);
  const seen = new Set<string>();
  const byKernel = new Map<string, Runnable[]>();
  for (const summary of runnableOf(capture)) {
    const launch = objects.launches.get(summary.call)!;
    const { source, options } = capture.calls[launch.kernel.build ?? -1] ?? {};
    const kernel = JSON.stringify([source, options, summary.kernel]);
    const values = launch.arguments.map((_, i) => {
      const [memory, setting] = [memoryArgument(objects, launch, i), settingOf(objects, launch, i)];
      const first =
        memory &&
        launch.arguments.findIndex((_, other) => memoryArgument(objects, launch, other)?.root === memory.root);
      return memory ? [memory.bytes, memory.image, first] : [setting?.value, setting?.size];
    });
    const key = kernel + JSON.stringify([launch.global, launch.local, launch.offset, values]);
    if (seen.size < seen.add(key).size) addTo(byKernel, kernel, summary);
  }
  const findings = new Map<string, Finding>();
  for (const distinct of byKernel.values()) {
    const skipped = distinct.splice(CHECKED_AT_EACH_END, Math.max(0, distinct.length - 2 * CHECKED_AT_EACH_END));
    for (const launch of distinct) {
      for (const finding of (await perform('check', launch)).findings) {
        const { code, severity, file, line, argument, message, fix } = finding;
        const kept = DETECTED.has(code)
          ? finding
          : severity === 'error' && note('capture-incomplete', { message: `It could not be checked. ${message}`, fix });
        const key = [code, file, line, argument, launch.kernel].join();
        if (kept && !findings.has(key)) findings.set(key, atLaunch(capture, launch, kept));
      }
    }
    if (!skipped.length) continue;
    const message = `${skipped.length} more launches of ${distinct[0]!.kernel}, with other sizes or values, were not checked.`;
    findings.set(`${distinct[0]!.call}`, note('check-coverage', { message, fix: 'Check their projects one by one.' }));
  }
  return [...findings.values()];
}
