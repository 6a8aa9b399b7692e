/** Times a job's uploads and downloads, and one whole trip from the input to the result. */
import { memoriesOf, type MemoryArgument } from '../../../../common/plan/plan.js';
import type { Span } from '../../../../common/profile/profile.js';
import { median, sum } from '../../../../common/profile/statistics.js';
import { Image, type EventTimes } from '../../../opencl/index.js';
import { msOf, takesSeveral, type Replay, type Rounds } from './rounds.js';

const TRIES = 5;

/** Moves one argument's own contents to and fro, so that the memory stays as it is. */
function transferOf({ pass, placement }: Replay, argument: MemoryArgument, isAlone: boolean) {
  const { name, memory, initial } = argument;
  const { queue } = pass.run.executor.device.context;
  const bytes = new Uint8Array(memory.bytes);
  const isShared =
    initial.kind === 'picture' && !initial.source.slices && !pass.plan.outputs.some((each) => each.argument === name);
  // It is made once for each slice that a pass runs on.
  const count = isShared ? 1 : (pass.plan.slices ?? 1);
  function once(direction: 'read' | 'write'): Promise<EventTimes> {
    const { object } = placement.of(name);
    return object instanceof Image ? queue[`${direction}Image`](object, bytes) : queue[direction](object, bytes);
  }
  return {
    name: isAlone ? name : `${pass.reporter.report.name}.${name}`,
    bytes: bytes.length * count,
    run: (direction: 'read' | 'write') => Promise.all(Array.from({ length: count }, () => once(direction))),
  };
}

type Transfer = ReturnType<typeof transferOf>;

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
export async function timeTransfers(rounds: Rounds, finals: Replay[]) {
  const { replays } = rounds;
  const transfersOf = (some: Replay[], isMoved: (argument: MemoryArgument, replay: Replay) => boolean) =>
    some.flatMap((replay) =>
      memoriesOf(replay.pass.plan)
        .filter((argument) => argument.memory.bytes && isMoved(argument, replay))
        .map((argument) => transferOf(replay, argument, replays.length === 1)),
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
  const bytesOf = (some: Transfer[]) => sum(some.map(({ bytes }) => bytes));
  return {
    uploadMs: median(up) * clockScale,
    downloadMs: median(down) * clockScale,
    uploadBytes: bytesOf(uploads),
    downloadBytes: bytesOf(downloads),
    timeline: timelineOf(stretches, clockScale),
  };
}
