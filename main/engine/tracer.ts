/** The debugger's own host. It stays for a while, with its builds and its map of writers, so that the next pixel is quick. */
import pLimit from 'p-limit';
import { fail } from '../../common/findings/failure.js';
import type { PictureRef } from '../../common/references.js';
import type { Job, Stored } from '../../common/run/host-protocol.js';
import type { RunRequest } from '../../common/run/request.js';
import type { TraceJob, TraceReport, TraceRequest } from '../../common/trace/trace.js';
import { checkJob } from './check.js';
import type { Host } from './host.js';

const IDLE_MS = 5 * 60_000;

export interface TracerNeeds {
  startHost(): Host;
  /** The workbench does the job, if it is there and has nothing else to do. */
  offer(job: Job): Promise<unknown> | undefined;
  /** Pixels that the workbench holds. */
  read(ref: PictureRef): Promise<Stored>;
}

function firstMarked(mask: Stored): TraceRequest['at'] {
  const index = mask.kind === 'picture' ? mask.picture.data.findIndex(Boolean) : -1;
  if (mask.kind !== 'picture' || index < 0)
    return fail('trace-outside', { message: 'The finding marks no pixel.', fix: 'Pick a pixel instead.' });
  const { width, height, channels, depth } = mask.picture;
  const pixel = Math.floor(index / channels);
  const row = Math.floor(pixel / width);
  return { x: pixel % width, y: row % height, ...(depth && { z: Math.floor(row / height) }) };
}

/** One plane or volume of the input is traced, and nothing prints or is probed. */
function tracedRequest({ probe, printAt, focus, ...request }: RunRequest, { at, slice }: TraceRequest): RunRequest {
  const position = { time: 0, channel: 0, ...request.at };
  const z = at?.z ?? slice;
  return { ...request, at: z === undefined ? position : { ...position, slice: z } };
}

export class Tracer {
  private host: Host | undefined;
  /** The input that the host has a copy of. */
  private lent: PictureRef | undefined;
  /** What the last traced copy was made from. */
  private built: string | undefined;
  private idle: NodeJS.Timeout | undefined;
  private readonly inTurn = pLimit(1);

  constructor(private readonly needs: TracerNeeds) {}

  /** `results` are the traced pass's outputs, where they are asked for. Gives nothing for a job that was stopped as it waited. */
  trace(run: number, request: RunRequest, given: TraceRequest, isStopped: () => boolean) {
    return this.inTurn(async (): Promise<{ report: TraceReport; results?: Map<string, Stored> } | undefined> => {
      if (isStopped()) return undefined;
      clearTimeout(this.idle);
      if (!this.host?.alive) [this.host, this.lent, this.built] = [this.needs.startHost(), undefined, undefined];
      const { host } = this;
      try {
        const trace = given.within ? { ...given, at: firstMarked(await this.needs.read(given.within)) } : given;
        const job: TraceJob = { kind: 'trace', run, request: tracedRequest(request, trace), options: { trace } };
        await this.prepare(host, job);
        const deliver = trace.keepsOutputs ? { keep: [] } : undefined;
        const { results, ...report } = await host.perform({ ...checkJob(job), deliver });
        return { report, results };
      } finally {
        this.idle = setTimeout(() => host.kill(), IDLE_MS).unref();
      }
    });
  }

  /** While the workbench builds the traced copy, the host starts, and builds what the user wrote. */
  private async prepare(host: Host, job: TraceJob): Promise<void> {
    const { request, options } = job;
    const { pass, output, watch } = options!.trace;
    const key = JSON.stringify([request.passes, request.device, pass, output, watch]);
    const lending = this.lend(host, request.input);
    const ahead = key === this.built ? undefined : this.needs.offer({ ...job, kind: 'build-ahead' });
    this.built = key;
    await lending;
    if (ahead) await Promise.all([ahead, host.perform({ ...job, kind: 'plan' })]);
  }

  private async lend(host: Host, input: PictureRef | undefined): Promise<void> {
    const ref = input && input.kind !== 'file' ? { ...input, part: undefined } : undefined;
    if (!ref || JSON.stringify(ref) === JSON.stringify(this.lent)) return;
    if (this.lent?.kind === 'held') void host.calls.release.asEvent(this.lent.id);
    this.lent = undefined;
    void host.calls.put.asEvent(ref, await this.needs.read(ref));
    this.lent = ref;
  }
}
