/** What the device manager can ask of a host. */
import { attempt } from '../../common/findings/failure.js';
import type { HostApi, Stored, SupervisorApi } from '../../common/run/host-protocol.js';
import { outputsToKeep } from '../../common/run/report.js';
import { SentRows } from '../../common/run/sent-rows.js';
import { watchingFiles } from '../files/stamp.js';
import { writeStored, type Writer } from '../images/index.js';
import { chooseDevice } from '../opencl/index.js';
import { Borrower, giveUp } from '../sharing/borrower.js';
import { Lender } from '../sharing/lender.js';
import { KEPT_INPUTS, KEPT_RESULTS } from '../sharing/pages.js';
import { Vigil } from '../sharing/vigil.js';
import { OpenDevices } from './execute/open-device.js';
import { Rerun } from './jobs/run/rerun.js';
import { plan, run } from './jobs/run/run.js';
import { JobContext, type HostState } from './pipeline/job-context.js';
import { KeptPlans } from './pipeline/kept-plans.js';
import { neverReuse } from './pixels/spare.js';
import type { HostStore } from './store.js';
import { isReadAhead } from './whole/division.js';
import { performWhole } from './whole/whole.js';

/** A host that only runs starts sooner without the others. */
const JOBS = {
  plan: () => plan,
  run: () => run,
  check: async () => (await import('./jobs/check/check.js')).check,
  simulate: async () => (await import('./jobs/check/simulate.js')).simulate,
  measure: async () => (await import('./jobs/measure/measure.js')).measure,
  trace: async () => (await import('./jobs/trace/trace.js')).trace,
  'build-ahead': async () => (await import('./jobs/trace/build-ahead.js')).buildAhead,
  export: async () => (await import('./jobs/export/export.js')).exportRun,
};

export function createService(store: HostStore, supervisor: SupervisorApi, afterRun: () => void): HostApi {
  const unfinished = new Map<string, Writer>();
  const sent = new SentRows();
  const enter: HostState['supervisor']['enter'] = (stage, kept, news) =>
    supervisor.enter(stage, kept, sent.pack(news, kept.passes));
  const host = {
    store,
    supervisor: { ...supervisor, enter },
    unfinished,
    devices: new OpenDevices(),
    plans: new KeptPlans(),
  };
  const [lender, borrower, vigil] = [new Lender(KEPT_RESULTS), new Borrower(KEPT_INPUTS), new Vigil()];
  /** Set while the last job can be done again. */
  let last: { rerun: Rerun; keep: string[] } | undefined;

  async function deliver({ run, reporter: { report } }: JobContext, keep: string[], isShared: boolean) {
    const results = new Map<string, Stored>();
    for (const { name, ref } of report.ok ? outputsToKeep(report, keep) : []) results.set(name, await store.get(ref));
    const delivered = isShared ? lender.deliver(results) : results;
    store.drop(run);
    vigil.begin(report.timing?.totalMs ?? Infinity);
    return delivered;
  }

  return {
    devices: (wanted) =>
      attempt(async () => {
        const devices = await host.devices.infos();
        return { devices, preferred: chooseDevice(devices, wanted).index };
      }),
    async perform(job) {
      vigil.end();
      last = undefined;
      if (job.kind === 'run') store.beginRun();
      for (const writer of unfinished.values()) void writer.abort();
      unfinished.clear();
      const { returned, keep } = job.deliver ?? {};
      if (returned) await lender.takeBack(returned);
      const context = new JobContext(host, job.run, returned && lender);
      context.isHurried = !!job.request.preview && (job.kind === 'run' || job.kind === 'plan');
      const [reply, areFilesUnchanged] = await watchingFiles(() =>
        context.perform(async () => performWhole(context, job, await JOBS[job.kind]())),
      );
      if (reply.report.ok) afterRun();
      if (!keep) return { ...reply, report: sent.pack(reply.report) };
      const delivered = await deliver(context, keep, !!returned);
      const rerun = Rerun.after(context, job, areFilesUnchanged);
      last = rerun && { rerun, keep };
      return { ...reply, report: sent.pack(reply.report), delivered, repeatable: rerun?.repeatable };
    },
    async rerun(dials, returned) {
      if (!last?.rerun.turn(dials)) return undefined;
      const { rerun, keep } = last;
      vigil.end();
      if (returned) await lender.takeBack(returned);
      const { report, printed, ruined } = await rerun.perform();
      const { ok, findings, timing } = report;
      if (!ok) last = undefined;
      const passes = report.passes.map((pass) => ({
        arguments: pass.arguments,
        kernelMs: pass.kernelMs,
        repeats: pass.repeats,
      }));
      const delivered = await deliver(rerun.context, keep, !!returned);
      return { report: sent.pack({ ok, findings, timing, passes }), printed, ruined, delivered };
    },
    open: (ref) => attempt(() => store.open(ref)),
    prefetch: (ref) =>
      attempt(async () => {
        const info = await store.open(ref);
        if (isReadAhead(info)) await store.get(ref);
        return info;
      }),
    take: (ref) => attempt(() => store.get(ref)),
    statistics: (plane) => attempt(async () => (await import('./view/serve.js')).statisticsIn(store, plane)),
    save: (ref, path) =>
      attempt(async () => {
        const writer = unfinished.get(path);
        if (writer && unfinished.delete(path)) return writer.finish();
        const stored = await store.get(ref);
        if (stored.kind === 'picture') neverReuse(stored.picture.data);
        return writeStored(path, stored);
      }),
    put(ref, delivered) {
      store.put(ref, borrower.receive(delivered));
      return borrower.giveBack() ?? [];
    },
    release(id) {
      const stored = store.release(id);
      if (stored?.kind === 'picture') giveUp(stored.picture.data);
    },
    forget: (ref) => store.forget(ref),
    resultsOf: (run) => store.resultsOf(run),
    adopt(run, results) {
      for (const [name, stored] of results) store.resultsOf(run).set(name, stored);
      store.finish(run);
    },
  };
}
