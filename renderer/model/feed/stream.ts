/** Frames on their way through the host and the kernel to the viewer. */
import pLimit from 'p-limit';
import { findingsOf, unwrap } from '../../../common/findings/failure.js';
import type { HeldRef, PictureInfo, PictureRef } from '../../../common/references.js';
import type { ColourCoding, Frame } from '../../../common/view/frame.js';
import { bridge } from '../bridge.js';
import { showFindings } from '../notices.js';
import { runs } from '../runs.js';
import { newId, setState, type Input } from '../store.js';
import { keepAtHand } from '../view/frames-at-hand.js';
import { askHost } from '../view/host.js';
import { tilesCaughtUp } from '../view/tiles.js';
import { frameBytes } from './frame-bytes.js';
import { feedStore } from './state.js';

/** One frame travels, one is run and one is drawn. */
const IN_FLIGHT = 3;
/** A frame that has waited this long for its run gives way to a newer one. */
const PATIENCE_MS = 50;
const TALLY_MS = 1000;

function infoOf({ width, height, format }: Frame): PictureInfo {
  return { kind: 'picture', width, height, channels: 3, type: /P1\d$/.test(format) ? 'u16' : 'u8', pages: 1 };
}

async function send(frame: Frame): Promise<PictureRef | undefined> {
  const ref = { kind: 'frame', number: frame.number } as const;
  return (await askHost('frame', frame)).ok ? ref : undefined;
}

interface FrameSource {
  label(): Pick<Input, 'name' | 'frame'>;
  coding(frame: VideoFrame): ColourCoding;
}

export class FrameStream {
  private readonly flights = new Set<Promise<void>>();
  /** The newest frame that found no room. A newer one takes its place. */
  private waiting?: VideoFrame;
  /** One run at a time, so that a kernel that has just crashed is not launched again for the frame behind it. */
  private readonly turns = pLimit(1);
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
    feedStore.setState({ rate: 0, ...this.tally });
    let since = performance.now();
    clearInterval(this.timer);
    this.timer = window.setInterval(() => {
      const now = performance.now();
      feedStore.setState(({ shown }) => ({ rate: (1000 * (this.tally.shown - shown)) / (now - since), ...this.tally }));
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
    if (frame) this.last = await frameBytes(frame, this.source.coding(frame), newId());
    if (!this.last) return undefined;
    const ref = await send({ ...this.last, number: newId() });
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
    const frame = await frameBytes(video, this.source.coding(video), newId(), this.spares.pop());
    const ref = await send(frame);
    if (ref) this.arrived = Math.max(this.arrived, frame.number);
    const since = performance.now();
    const isOvertaken = () => this.arrived > frame.number && performance.now() - since > PATIENCE_MS;
    if (!(await this.turns(() => ref && !isOvertaken() && this.run(ref, frame)))) {
      this.spares.push(frame.data);
      this.tally.dropped++;
      return;
    }
    await tilesCaughtUp();
    this.tally.shown++;
  }

  /** Whether the frame has become the input. */
  private async run(ref: PictureRef, frame: Frame): Promise<boolean> {
    const wanted = () => this.open && frame.number > (this.last?.number ?? -1);
    if (!wanted()) return false;
    keepAtHand(frame);
    const { sequence } = feedStore.getState();
    const result = await runs.runFrame(ref, sequence?.like);
    if (!wanted()) return false;
    if (this.last) this.spares.push(this.last.data);
    this.last = frame;
    setState({ input: { ref, info: infoOf(frame), ...this.source.label() } });
    // The next run takes the memory of outputs that are still on the device.
    await sequence?.add(result);
    return true;
  }
}
