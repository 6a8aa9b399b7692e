/** Frames on their way through the host and the kernel to the viewer. */
import { findingsOf, unwrap } from '../../common/findings/failure.js';
import type { HeldRef, PictureInfo, PictureRef } from '../../common/references.js';
import type { RunReport } from '../../common/run/report.js';
import type { ColourCoding, Frame } from '../../common/view/frame.js';
import { bridge } from '../bridge.js';
import { showFindings } from '../notices.js';
import { runFrame } from '../run/controller.js';
import { useWorkbench } from '../store.js';
import { askHost } from '../viewer/connection.js';
import { keepAtHand } from '../viewer/frames-at-hand.js';
import { tilesCaughtUp } from '../viewer/tiles.js';
import { frameBytes } from './frame-bytes.js';
import { useFeed } from './state.js';

/** One frame travels, one is run and one is drawn. */
const IN_FLIGHT = 3;
/** A frame that has waited this long for its run gives way to a newer one. */
const STALE_MS = 50;
const TALLY_MS = 1000;

let nextNumber = 0;

function infoOf({ width, height, format }: Frame): PictureInfo {
  return { kind: 'picture', width, height, channels: 3, type: /P1\d$/.test(format) ? 'u16' : 'u8', pages: 1 };
}

async function send(frame: Frame): Promise<PictureRef | undefined> {
  const ref = { kind: 'frame', number: frame.number } as const;
  return (await askHost('frame', frame)).ok ? ref : undefined;
}

interface FrameSource {
  name(): string;
  coding(frame: VideoFrame): ColourCoding;
}

export class Pipeline {
  /** Called with each frame's report, before its outputs can go. */
  onResult?: (report: RunReport) => Promise<void>;
  private readonly flights = new Set<Promise<void>>();
  /** The newest frame that found no room. A newer one takes its place. */
  private waiting?: VideoFrame;
  private running: Promise<unknown> = Promise.resolve();
  /** Kept here, so that it can be frozen even if the host has crashed. */
  private last?: Frame;
  /** The number of the newest frame that the host has. */
  private arrived = -1;
  /** Buffers that no frame needs any more. New ones would soon bring on a full collection, which stalls the stream. */
  private readonly spares: Frame['data'][] = [];
  private open = false;
  private tally = { shown: 0, dropped: 0 };
  private timer?: number;

  constructor(private readonly source: FrameSource) {}

  start(): void {
    this.open = true;
    this.tally = { shown: 0, dropped: 0 };
    useFeed.setState({ rate: 0, ...this.tally });
    let since = performance.now();
    clearInterval(this.timer);
    this.timer = window.setInterval(() => {
      const now = performance.now();
      useFeed.setState(({ shown }) => ({ rate: (1000 * (this.tally.shown - shown)) / (now - since), ...this.tally }));
      since = now;
    }, TALLY_MS);
  }

  /** From here on, frames that are under way change nothing. Resolves when they have ended. */
  async stop(): Promise<void> {
    this.open = false;
    clearInterval(this.timer);
    this.waiting?.close();
    this.waiting = undefined;
    await this.landed();
    this.spares.length = 0;
  }

  /** Resolves when the frames that are now under way have ended. */
  async landed(): Promise<void> {
    await Promise.all(this.flights);
  }

  /** Takes over the frame, and drops it if a newer one comes before there is room. */
  offer(frame: VideoFrame, missed = 0): void {
    this.tally.dropped += missed + Number(this.waiting !== undefined);
    this.waiting?.close();
    this.waiting = frame;
    this.launch();
  }

  /** Makes a picture that outlives the host: of a frame, or else of the last one shown. */
  async hold(frame?: VideoFrame): Promise<{ ref: HeldRef; info: PictureInfo } | undefined> {
    if (frame) this.last = await frameBytes(frame, this.source.coding(frame), nextNumber++);
    if (!this.last) return undefined;
    const ref = await send({ ...this.last, number: nextNumber++ });
    return ref && { ref: unwrap(await bridge.hold(ref)), info: infoOf(this.last) };
  }

  private launch(): void {
    const frame = this.waiting;
    if (!frame || this.flights.size >= IN_FLIGHT) return;
    this.waiting = undefined;
    const flight = this.fly(frame)
      .catch((thrown: unknown) => showFindings(findingsOf(thrown)))
      .finally(() => {
        this.flights.delete(flight);
        this.launch();
      });
    this.flights.add(flight);
  }

  private async fly(video: VideoFrame): Promise<void> {
    const frame = await frameBytes(video, this.source.coding(video), nextNumber++, this.spares.pop());
    const ref = await send(frame);
    if (ref) this.arrived = Math.max(this.arrived, frame.number);
    const since = performance.now();
    const isStale = () => this.arrived > frame.number && performance.now() - since > STALE_MS;
    // One run at a time, so that a kernel that has just crashed is not launched again for the frame behind it.
    const turn = this.running.then(() => (ref && !isStale() ? this.run(ref, frame) : undefined));
    this.running = turn.catch(() => undefined);
    const report = await turn;
    if (!report) {
      this.spares.push(frame.data);
      this.tally.dropped++;
      return;
    }
    await Promise.all([tilesCaughtUp(), report.ok && this.onResult?.(report)]);
    this.tally.shown++;
  }

  private async run(ref: PictureRef, frame: Frame): Promise<RunReport | undefined> {
    const wanted = () => this.open && frame.number > (this.last?.number ?? -1);
    if (!wanted()) return undefined;
    keepAtHand(frame);
    const report = await runFrame(ref);
    if (!wanted()) return undefined;
    if (this.last) this.spares.push(this.last.data);
    this.last = frame;
    const info = infoOf(frame);
    useWorkbench.setState({ input: { ref, info, name: this.source.name() } });
    return report;
  }
}
