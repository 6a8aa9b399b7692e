/** Starts, pauses and ends the camera or video. While paused, its frame is an input like any other. */
import pLimit from 'p-limit';
import { findingsOf } from '../../../common/findings/failure.js';
import { releaseWhenUnused } from '../input.js';
import { showFindings } from '../notices.js';
import { getState, newId, setState, workbench } from '../store.js';
import { Camera } from './camera.js';
import { feedStore, type CameraChoice, type FrameReceiver } from './state.js';
import { FrameStream } from './stream.js';
import { Video } from './video.js';

const DEFAULT_CAMERA: CameraChoice = { width: 1280, height: 720, frameRate: 30 };

const isPlaying = () => feedStore.getState().playing;

class Feed implements FrameReceiver {
  private source?: Camera | Video;
  /** Changes with the source. */
  private id = 0;
  private seekTarget?: number;
  /** Resolves when the last camera is free again. */
  private released?: Promise<void>;
  private readonly turns = pLimit(1);
  readonly stream = new FrameStream({
    label: () => ({ name: this.source?.name ?? '', frame: { feed: this.id } }),
    coding: (frame) => this.source!.coding(frame),
  });

  constructor() {
    // Opening a picture ends the feed.
    workbench.subscribe(({ input }, old) => {
      if (this.source && input !== old.input && input?.frame?.feed !== this.id) this.release();
    });
  }

  /** Opens a camera, or changes the open one's mode. */
  openCamera(change: Partial<CameraChoice> = {}): Promise<void> {
    return this.inTurn(async () => {
      const { deviceId, width, height, frameRate } = this.source instanceof Camera ? this.source.state : DEFAULT_CAMERA;
      // A camera that is open keeps its mode, whatever a second stream asks of it.
      if (this.source instanceof Camera) await this.end();
      await this.released;
      await this.adopt(await Camera.open({ deviceId, width, height, frameRate, ...change }, this));
    });
  }

  /** It waits on its first frame. A file that does not play says why, and leaves the work as it was. */
  openVideo(file: File): Promise<void> {
    return this.inTurn(async () => this.adopt(await Video.open(file, this)));
  }

  /** Resolves when what has been asked for so far is done. */
  settled = (): Promise<void> => this.inTurn(() => undefined);
  togglePlaying = (): Promise<void> => this.inTurn(() => (isPlaying() ? this.rest() : this.resume()));
  holdStill = (): Promise<void> => this.inTurn(() => isPlaying() && this.rest());
  /** The last frame stays as the input. */
  close = (): Promise<void> => this.inTurn(() => this.end());

  lockExposure(locked: boolean): Promise<void> {
    return this.inTurn(async () => {
      if (this.source instanceof Camera) await this.source.lockExposure(locked);
      this.publish();
    });
  }

  setFullRange(fullRange: boolean): void {
    if (this.source instanceof Camera) this.source.fullRange = fullRange;
    this.publish();
  }

  step(direction: 1 | -1): Promise<void> {
    return this.withVideo(async (video) => {
      await this.halt();
      await this.freeze((await video.step(direction)) ?? video.current());
    });
  }

  /** While the slider is dragged, only its latest position is sought. */
  seek(seconds: number): Promise<void> {
    this.seekTarget = seconds;
    return this.withVideo(async (video) => {
      const target = this.seekTarget;
      this.seekTarget = undefined;
      if (target === undefined) return;
      const frame = await video.seek(target);
      if (isPlaying()) frame.close();
      else await this.freeze(frame);
    });
  }

  /**
   * Takes every frame from the present one on through the kernel, however slowly, while `goOn` holds.
   * A video that has played to its end starts over.
   */
  walk(goOn: () => boolean): Promise<void> {
    return this.withVideo(async (video) => {
      await this.halt();
      this.beginStreaming();
      let frame: VideoFrame | undefined = video.ended ? await video.seek(0) : video.current();
      while (frame) {
        this.frame(frame, 0);
        await this.stream.landed();
        frame = goOn() && video === this.source ? await video.step(1) : undefined;
      }
      await this.rest();
    });
  }

  frame(frame: VideoFrame, missed: number): void {
    this.stream.offer(frame, missed);
    const shown = feedStore.getState().source;
    if (shown?.kind === 'video' || shown?.fullRange === undefined) this.publish();
  }

  ended(): void {
    void this.inTurn(() => (this.source?.broken ? this.end() : isPlaying() && this.rest()));
  }

  /** Actions take turns, so that quick key presses cannot interleave their steps. */
  private async inTurn(action: () => unknown): Promise<void> {
    await this.turns(action).catch((thrown: unknown) => showFindings(findingsOf(thrown)));
  }

  private withVideo(action: (video: Video) => Promise<void>): Promise<void> {
    return this.inTurn(() => this.source instanceof Video && action(this.source));
  }

  private publish(): void {
    feedStore.setState({ source: this.source?.state });
  }

  private async adopt(opened: Camera | Video): Promise<void> {
    await this.halt();
    this.release();
    [this.source, this.id] = [opened, newId()];
    setState({ region: undefined, pickedPixel: undefined });
    this.publish();
    await (opened instanceof Video ? this.freeze(opened.current()) : this.resume());
  }

  private release(): void {
    if (this.source instanceof Camera) this.released = this.source.close();
    else this.source?.close();
    this.source = undefined;
    void this.stream.stop();
    feedStore.setState({ source: undefined, playing: false });
  }

  private async freeze(shown?: VideoFrame): Promise<void> {
    const { source } = this;
    const frame = { feed: this.id, seconds: shown && shown.timestamp / 1e6 };
    const held = await this.stream.hold(shown);
    if (!source || source !== this.source) return;
    setState({ ...(held && { input: { ...held, name: source.name, frame } }), streaming: false });
    if (held) releaseWhenUnused(held.ref);
    this.publish();
  }

  private beginStreaming(): void {
    setState({ streaming: true });
    feedStore.setState({ playing: true });
    this.stream.start();
  }

  private async halt(): Promise<void> {
    this.source?.pause();
    feedStore.setState({ playing: false });
    await this.stream.stop();
  }

  private async resume(): Promise<void> {
    if (!this.source) return;
    this.beginStreaming();
    await this.source.play();
  }

  /** A video stops on the frame that its player has reached, so that stepping goes on from there. */
  private async rest(): Promise<void> {
    await this.halt();
    await this.freeze(this.source instanceof Video && !this.source.broken ? this.source.current() : undefined);
  }

  private async end(): Promise<void> {
    try {
      if (isPlaying()) await this.rest();
    } finally {
      this.release();
      setState({ streaming: false });
    }
  }
}

export const feed = new Feed();

/** Saving a video's sequence takes over its player. */
export function isWalking(): boolean {
  const { source, sequence } = feedStore.getState();
  return source?.kind === 'video' && sequence !== undefined;
}

/** Check, Profile, Tune and Measure's CSV need one picture, so they freeze a playing feed. */
export const canHoldStill = (): boolean => !getState().streaming || !isWalking();
export const { holdStill } = feed;
