/** Times a job's uploads and downloads, and one whole trip from the input to the result. */
import { memoriesOf, type MemoryArgument } from '../../../../common/plan/plan.js';
import type { Span } from '../../../../common/profile/profile.js';
import { median, sum } from '../../../../common/profile/statistics.js';
import { Image, type EventTimes } from '../../../opencl/index.js';
import { msOf, takesSeveral, type Replay, type Rounds } from './rounds.js';

const TRIES = 5;

/** Moves one argument's own contents to and fro, so that the memory stays as it is. */
class Transfer {
  readonly name: string;
  readonly bytes: Uint8Array;
  /** How often it is made: once for each slice that a pass runs on. */
  readonly count: number;

  constructor(
    private readonly replay: Replay,
    private readonly argument: MemoryArgument,
    isAlone: boolean,
  ) {
    this.name = isAlone ? argument.name : `${replay.pass.reporter.report.name}.${argument.name}`;
    this.bytes = new Uint8Array(argument.memory.bytes);
    const { initial } = argument;
    const isShared =
      initial.kind === 'picture' &&
      !initial.source.slices &&
      !replay.pass.plan.outputs.some((each) => each.argument === argument.name);
    this.count = isShared ? 1 : (replay.pass.plan.slices ?? 1);
  }

  run(direction: 'read' | 'write'): Promise<EventTimes[]> {
    return Promise.all(Array.from({ length: this.count }, () => this.once(direction)));
  }

  private once(direction: 'read' | 'write'): Promise<EventTimes> {
    const { queue } = this.replay.pass.run.executor.device.context;
    const { object } = this.replay.placement.of(this.argument.name);
    return object instanceof Image
      ? queue[`${direction}Image`](object, this.bytes)
      : queue[direction](object, this.bytes);
  }
}

export interface Transfers {
  uploadMs: number;
  downloadMs: number;
  uploadBytes: number;
  downloadBytes: number;
  timeline: Span[];
}

type Stretch = Pick<Span, 'kind' | 'name'> & { events: EventTimes[] };

function timelineOf(stretches: Stretch[], clockScale: number): Span[] {
  const origin = stretches[0]!.events[0]!.queued;
  const at = (time: bigint) => (Number(time - origin) / 1e6) * clockScale;
  return stretches.map(({ kind, name, events }) => {
    const { queued, submitted, started } = events[0]!;
    const ended = at(events.at(-1)!.ended);
    return { kind, name, queued: at(queued), submitted: at(submitted), started: at(started), ended };
  });
}

/** `finals` are the passes whose outputs the user takes home. */
export async function timeTransfers(rounds: Rounds, finals: Replay[]): Promise<Transfers> {
  const { replays } = rounds;
  const transfersOf = (some: Replay[], isMoved: (argument: MemoryArgument, replay: Replay) => boolean) =>
    some.flatMap((replay) =>
      memoriesOf(replay.pass.plan)
        .filter((argument) => argument.memory.bytes && isMoved(argument, replay))
        .map((argument) => new Transfer(replay, argument, replays.length === 1)),
    );
  const uploads = transfersOf(replays, ({ initial }) => initial.kind === 'picture' || initial.kind === 'bytes');
  const downloads = transfersOf(finals, ({ name }, { pass }) => pass.plan.outputs.some((o) => o.argument === name));
  const run = (some: Transfer[], direction: 'read' | 'write') => Promise.all(some.map((each) => each.run(direction)));

  await run([...uploads, ...downloads], 'read');
  const up: number[] = [];
  const down: number[] = [];
  for (let i = 0; i < TRIES; i++) {
    up.push(msOf((await run(uploads, 'write')).flat()));
    down.push(msOf((await run(downloads, 'read')).flat()));
  }

  const trip = Promise.all([run(uploads, 'write'), rounds.round()]);
  if (replays.some(({ pass }) => takesSeveral(pass))) await trip;
  const [[written, round], read] = await Promise.all([trip, run(downloads, 'read')]);
  const stretches: Stretch[] = [
    ...uploads.map(({ name }, i) => ({ kind: 'upload' as const, name, events: written[i]! })),
    ...replays.map(({ pass: { reporter, kernel } }, i) => ({
      kind: 'kernel' as const,
      name: replays.length > 1 ? reporter.report.name : kernel.name,
      events: round[i]!,
    })),
    ...downloads.map(({ name }, i) => ({ kind: 'download' as const, name, events: read[i]! })),
  ];
  const { clockScale } = rounds;
  const bytesOf = (some: Transfer[]) => sum(some.map(({ bytes, count }) => bytes.length * count));
  return {
    uploadMs: median(up) * clockScale,
    downloadMs: median(down) * clockScale,
    uploadBytes: bytesOf(uploads),
    downloadBytes: bytesOf(downloads),
    timeline: timelineOf(stretches, clockScale),
  };
}
