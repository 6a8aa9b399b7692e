/** Check: the detectors on the real device and the simulator, side by side, each in a host that is thrown away. */
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { hasErrors, note, type Finding } from '../../common/findings/finding.js';
import type { Job, Stored } from '../../common/run/host-protocol.js';
import type { RunReport } from '../../common/run/report.js';
import { DEFAULT_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS } from '../../common/run/request.js';
import type { Host } from './host.js';
import { findOclgrind, simulatorEnvironment } from './oclgrind.js';

const SIMULATION_SECONDS = 30;
const SLOWDOWN = 4;

export interface CheckedRun {
  report: RunReport;
  /** The outputs and masks that the report points to. */
  results: Map<string, Stored>;
}

/** Starts a host that holds the job's pictures. */
export type StartAside = (env?: NodeJS.ProcessEnv) => Host;

async function performAside(host: Host, job: Job): Promise<CheckedRun> {
  try {
    const report = await host.perform(job);
    return { report, results: host.alive ? await host.calls.resultsOf(job.run) : new Map<string, Stored>() };
  } finally {
    host.kill();
  }
}

const notSimulated = (why: string, fix: string): Finding =>
  note('check-coverage', {
    message: `Races and uninitialised reads were not looked for: ${why} The other checks ran.`,
    fix,
  });

const STRAY_CODES = new Set(['buffer-read-out-of-bounds', 'buffer-write-out-of-bounds', 'array-index-out-of-bounds']);
const SIMULATOR_CODES = new Set([
  ...STRAY_CODES,
  'data-race',
  'uninitialised-read',
  'barrier-not-reached-by-all',
  'barrier-wrong-fence',
  'copy-not-awaited',
  'access-misaligned',
  'check-coverage',
  'unit-taken',
]);

/** The simulator's host plans the passes too, and would repeat what the other has said of them. */
function simulatorFindings({ findings }: RunReport, said: Finding[]): Finding[] {
  const isSaid = ({ code, line, file, pass }: Finding) =>
    said
      .filter((other) => other.pass === pass && line !== undefined && !/^(output|launch|expectation)-/.test(other.code))
      .some((other) =>
        other.line === line && other.file === file
          ? other.severity !== 'note'
          : (STRAY_CODES.has(code) && STRAY_CODES.has(other.code)) ||
            (code === 'copy-not-awaited' && other.code === code),
      );
  const found = findings.filter((finding) => SIMULATOR_CODES.has(finding.code) && !isSaid(finding));
  const failure = findings.find(({ severity }) => severity === 'error');
  if (!failure) return found;
  const reasons: Partial<Record<Finding['code'], string>> = {
    'kernel-timeout': `the simulator needs over ${SIMULATION_SECONDS} s.`,
    'simulator-failed': `the simulator failed, which says nothing about the kernel. ${failure.message}`,
  };
  const why = reasons[failure.code] ?? `the simulator cannot run ${failure.pass ?? 'this'}. ${failure.message}`;
  return [...found, notSimulated(why, 'Check a small region, or lower the radius or the number of steps.')];
}

/** The findings of a simulation that left uninitialised values alone, with those that were found before the failure. */
function afterFailure({ findings }: RunReport, failed: RunReport, { message }: Finding): Finding[] {
  const unset = failed.findings.filter(({ code }) => code === 'uninitialised-read');
  const reason = `The simulator failed while it looked for uninitialised reads, so some may be missed. That says nothing about the kernel: ${message}`;
  return [
    ...unset.map(({ pixels, ...finding }) => finding),
    ...findings,
    note('check-coverage', {
      message: reason,
      fix: 'See for yourself that every variable and local cell is set before it is read.',
    }),
  ];
}

/** A kernel's watched copy runs several times slower than the kernel. */
export function checkJob(job: Job): Job {
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS } = job.request;
  return {
    ...job,
    request: { ...job.request, timeoutSeconds: Math.min(SLOWDOWN * timeoutSeconds, MAX_TIMEOUT_SECONDS) },
  };
}

export function simulationJob({ run, request }: Job): Job {
  // Oclgrind's uninitialised-value check raises false alarms on optimised code.
  const passes = request.passes.map((pass) => ({
    ...pass,
    // Forced inlining leaves instructions that it does not know.
    defines: { ...pass.defines, always_inline: 'unused', __always_inline__: 'unused' },
    buildOptions: `${pass.buildOptions ?? ''} -cl-opt-disable`,
  }));
  return {
    kind: 'simulate',
    run,
    request: { ...request, passes, device: 'oclgrind', timeoutSeconds: SIMULATION_SECONDS },
  };
}

/** `simulate` gives nothing where there is no simulator. It is not asked about a kernel that was refused, or cannot end. */
export async function checkWith(
  job: Job,
  perform: (job: Job) => Promise<CheckedRun>,
  simulate: (job: Job, watchesUnset: boolean) => Promise<CheckedRun> | undefined,
): Promise<CheckedRun> {
  const checked = await perform(checkJob(job));
  const { findings, timing } = checked.report;
  const has = (...codes: string[]) => findings.some(({ code }) => codes.includes(code));
  const isRefused = !timing && hasErrors(findings) && !has('kernel-crashed', 'kernel-timeout', 'device-fault');
  if (isRefused || has('loop-never-ends')) return checked;
  const first = await simulate(simulationJob(job), true);
  const failure = first?.report.findings.find(({ code }) => code === 'simulator-failed');
  // Its check for uninitialised values is what fails, as on `(int3)(v.xy, z)` and `frexp`.
  const simulated = failure ? await simulate(simulationJob(job), false) : first;
  if (!simulated) {
    const fix = 'Install it, as with `apt install oclgrind`, or name its library in KERNELSCOPE_OCLGRIND.';
    findings.push(notSimulated('Oclgrind is not installed.', fix));
    return checked;
  }
  if (failure && simulated.report.ok)
    simulated.report.findings = afterFailure(simulated.report, first!.report, failure);
  const report = { ...checked.report, findings: [...findings, ...simulatorFindings(simulated.report, findings)] };
  return { report, results: new Map([...simulated.results, ...checked.results]) };
}

export async function check(job: Job, startAside: StartAside): Promise<CheckedRun> {
  const perform = (each: Job) => performAside(startAside(), each);
  const library = findOclgrind();
  if (!library) return checkWith(job, perform, () => undefined);
  const folder = await mkdtemp(join(tmpdir(), 'kernelscope-'));
  const log = join(folder, 'oclgrind.log');
  await writeFile(log, '');
  const simulators: Host[] = [];
  function simulate(watchesUnset: boolean): Promise<CheckedRun> {
    simulators.push(startAside(simulatorEnvironment(library!, log, watchesUnset)));
    return performAside(simulators.at(-1)!, simulationJob(job));
  }
  const simulating = simulate(true);
  try {
    return await checkWith(job, perform, (_, watchesUnset) => (watchesUnset ? simulating : simulate(false)));
  } finally {
    for (const each of simulators) each.kill();
    await Promise.allSettled([simulating, ...simulators.map(({ ended }) => ended)]);
    await rm(folder, { recursive: true, force: true });
  }
}
