/** What the device manager can ask of a host. */
import { attempt } from '../../common/findings/failure.js';
import type { HostApi, Stored, SupervisorApi } from '../../common/run/host-protocol.js';
import { outputsToKeep } from '../../common/run/report.js';
import { SentRows } from '../../common/run/sent-rows.js';
import { writeStored, type Writer } from '../images/index.js';
import { chooseDevice } from '../opencl/index.js';
import { Borrower, giveUp } from '../sharing/borrower.js';
import { Lender } from '../sharing/lender.js';
import { KEPT_INPUTS, KEPT_RESULTS } from '../sharing/pages.js';
import { Vigil } from '../sharing/vigil.js';
import { OpenDevices } from './execute/open-device.js';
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

export function createService(store: HostStore, supervisor: SupervisorApi): HostApi {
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
  return {
    devices: (wanted) =>
      attempt(async () => {
        const devices = await host.devices.infos();
        return { devices, preferred: chooseDevice(devices, wanted).index };
      }),
    async perform(job) {
      vigil.end();
      if (job.kind === 'run') store.beginRun();
      for (const writer of unfinished.values()) void writer.abort();
      unfinished.clear();
      const { returned, keep } = job.deliver ?? {};
      if (returned) await lender.takeBack(returned);
      const context = new JobContext(host, job.run, returned && lender);
      context.isHurried = !!job.request.preview && (job.kind === 'run' || job.kind === 'plan');
      const reply = await context.perform(async () => performWhole(context, job, await JOBS[job.kind]()));
      if (!keep) return { ...reply, report: sent.pack(reply.report) };
      const results = new Map<string, Stored>();
      for (const { name, ref } of reply.report.ok ? outputsToKeep(reply.report, keep) : [])
        results.set(name, await store.get(ref));
      const delivered = returned ? lender.deliver(results) : results;
      store.drop(job.run);
      vigil.begin(reply.report.timing?.totalMs ?? Infinity);
      return { ...reply, report: sent.pack(reply.report), delivered };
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
    put: (ref, stored) => store.put(ref, stored),
    hold(ref, delivered) {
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
