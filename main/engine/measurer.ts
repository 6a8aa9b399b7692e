/** A host of the profiler's or the tuner's own, which is replaced whenever a job takes it down. */
import type { CountOptions, MeasuredReport, MeasureJob, MeasureOptions } from '../../common/profile/measurement.js';
import { unwrap } from '../../common/findings/failure.js';
import type { HeldRef, PictureRef } from '../../common/references.js';
import { emptyReport, type Stored } from '../../common/run/host-protocol.js';
import type { RunReport } from '../../common/run/report.js';
import type { RunRequest } from '../../common/run/request.js';
import type { Study } from '../../common/study.js';
import type { StartAside } from './check.js';
import { explainEnding } from './endings.js';
import type { Host } from './host.js';

/** What the device manager lends to a job of many runs. */
export interface Supervision {
  startHost: StartAside;
  /** A number that no other run or held picture has. */
  nextNumber(): number;
  isStopped(): boolean;
}

/** What there is to tell before anything is timed. The input's size is that of the region. */
export function studyOf(request: RunRequest, { findings, input, passes, reads }: RunReport): Study {
  const size = request.region && { width: request.region.width, height: request.region.height };
  return {
    ok: false,
    request,
    reads,
    findings,
    passes,
    input: input && { ...input, info: { ...input.info, ...size } },
  };
}

export class Measurer implements Disposable {
  private host: Host | undefined;
  private readonly held = new Map<HeldRef, Stored>();

  constructor(
    private readonly supervision: Supervision,
    private readonly env?: NodeJS.ProcessEnv,
  ) {}

  get isStopped(): boolean {
    return this.supervision.isStopped();
  }

  async devices() {
    return unwrap(await this.current().calls.devices()).devices;
  }

  measure(request: RunRequest, measure: MeasureOptions): Promise<MeasuredReport> {
    return this.perform({ request, measure });
  }

  count(request: RunRequest, count: CountOptions): Promise<MeasuredReport> {
    return this.perform({ request, count });
  }

  async take(ref: PictureRef): Promise<Stored> {
    return unwrap(await this.current().calls.take(ref));
  }

  /** The final outputs of the last job. */
  async finalsOf({ outputs, measurement }: MeasuredReport): Promise<Map<string, Stored>> {
    const finals = new Map<string, Stored>();
    for (const { name, ref } of outputs) if (measurement?.finals.includes(name)) finals.set(name, await this.take(ref));
    return finals;
  }

  /** This host and every later one hold it. */
  hold(stored: Stored): HeldRef {
    const ref = { kind: 'held', id: this.supervision.nextNumber() } as const;
    void this.current().calls.put.asEvent(ref, stored);
    this.held.set(ref, stored);
    return ref;
  }

  /** The next job gets a fresh host. */
  retire(): void {
    this.host?.kill();
  }

  [Symbol.dispose](): void {
    this.retire();
  }

  private async perform(order: Omit<MeasureJob, 'kind' | 'run'>): Promise<MeasuredReport> {
    if (this.isStopped) return emptyReport([explainEnding({ kind: 'stopped' }, 'preparing')]);
    return this.current().perform({ kind: 'measure', run: this.supervision.nextNumber(), ...order });
  }

  private current(): Host {
    if (this.host && (this.host.alive || this.isStopped)) return this.host;
    const host = (this.host = this.supervision.startHost(this.env));
    for (const [ref, stored] of this.held) void host.calls.put.asEvent(ref, stored);
    return host;
  }
}
