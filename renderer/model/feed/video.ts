/** A video file, through a `<video>` element that is never shown. */
import { VIDEO_CONVERSION } from '../../../common/findings/codes/viewer.js';
import { Failure } from '../../../common/findings/failure.js';
import { error, type Finding } from '../../../common/findings/finding.js';
import type { ColourCoding } from '../../../common/view/frame.js';
import { showFindings } from '../notices.js';
import { codingOfFile } from './colour-coding.js';
import type { FrameReceiver, VideoState } from './state.js';

/** In seconds. Containers round their time stamps to milliseconds. */
const TICK = 0.001;
const SHORTEST_FRAME = 1 / 240;
/** A seek that stays on the same frame may present none. */
const PRESENT_WAIT_MS = 150;

/** Also those that do not play, so that they are refused as videos. */
export const VIDEO_ENDINGS = ['.mp4', '.m4v', '.mov', '.mkv', '.webm', '.avi', '.mpg', '.mpeg', '.wmv', '.y4m'];

export const isVideo = ({ name, type }: File): boolean =>
  type.startsWith('video/') || VIDEO_ENDINGS.some((ending) => name.toLowerCase().endsWith(ending));

const unplayable = (name: string, cause: string): Finding =>
  error('video-unplayable', {
    message: `${name} cannot be played: ${cause}.`,
    fix: `H.264, VP8, VP9 and AV1 play. Convert any other, for example with: ${VIDEO_CONVERSION}`,
  });

export class Video {
  readonly name: string;
  private readonly element = document.createElement('video');
  private readonly closing = new AbortController();
  /** Of the frame last taken, in seconds. */
  private time = 0;
  private frameLength?: number;

  private constructor(
    file: File,
    readonly coding: () => ColourCoding,
    private readonly receiver: FrameReceiver,
  ) {
    this.name = file.name;
    Object.assign(this.element, { muted: true, preload: 'auto', src: URL.createObjectURL(file) });
  }

  static async open(file: File, receiver: FrameReceiver): Promise<Video> {
    const coding = await codingOfFile(file);
    if (typeof coding === 'string') throw new Failure([unplayable(file.name, `its colours are coded as ${coding}`)]);
    const video = new Video(file, () => coding, receiver);
    try {
      await video.load();
      return video;
    } catch (thrown) {
      video.close();
      throw thrown;
    }
  }

  get broken(): boolean {
    return this.element.error !== null;
  }

  get ended(): boolean {
    return this.element.ended;
  }

  get state(): VideoState {
    return { kind: 'video', time: this.time, duration: this.element.duration };
  }

  async play(): Promise<void> {
    // A pause that comes before playing has begun rejects this, and a broken file raises `error` as well.
    await this.element.play().catch(() => undefined);
  }

  pause(): void {
    this.element.pause();
  }

  close(): void {
    this.closing.abort();
    URL.revokeObjectURL(this.element.src);
    this.element.removeAttribute('src');
    this.element.load();
  }

  current(): VideoFrame {
    const frame = new VideoFrame(this.element);
    this.time = frame.timestamp / 1e6;
    this.frameLength = frame.duration ? frame.duration / 1e6 : undefined;
    return frame;
  }

  /** The frame that shows at a time. */
  async seek(seconds: number): Promise<VideoFrame> {
    const presented = this.anotherFrame();
    this.element.currentTime = Math.max(seconds, 0);
    await this.event('seeked');
    await Promise.race([presented, new Promise((resolve) => setTimeout(resolve, PRESENT_WAIT_MS))]);
    return this.current();
  }

  /** The next or the previous frame, if there is one. Frames need not be evenly spaced. */
  async step(direction: 1 | -1): Promise<VideoFrame | undefined> {
    const from = this.time;
    const length = this.frameLength ?? SHORTEST_FRAME;
    let reach = direction > 0 ? length + TICK : TICK;
    for (;;) {
      const target = from + direction * reach;
      const frame = await this.seek(target);
      if (this.time !== from) return frame;
      frame.close();
      if (target <= 0 || target >= this.element.duration) return undefined;
      reach += Math.max(length / 2, reach / 4);
    }
  }

  private async load(): Promise<void> {
    const { element, closing } = this;
    await this.event('loadeddata');
    if (element.videoWidth === 0) throw new Failure([unplayable(this.name, 'it has no picture in a known codec')]);
    // A recording that was never finalised learns its length only by being read to the end.
    if (element.duration === Infinity) (await this.seek(Number.MAX_SAFE_INTEGER)).close();
    (await this.seek(0)).close();

    element.addEventListener('ended', () => this.receiver.ended(), closing);
    const broken = () => {
      showFindings([this.problem()]);
      this.receiver.ended();
    };
    element.addEventListener('error', broken, closing);
    this.watch();
  }

  /** The frame that is already taken may be announced late, as if the next seek had brought it. */
  private async anotherFrame(): Promise<void> {
    const { time } = this;
    const next = () =>
      new Promise<number>((resolve) =>
        this.element.requestVideoFrameCallback((_, { mediaTime }) => resolve(mediaTime)),
      );
    if (Math.abs((await next()) - time) < TICK / 2) await next();
  }

  private watch(presented?: number): void {
    this.element.requestVideoFrameCallback((_, { presentedFrames }) => {
      if (this.closing.signal.aborted) return;
      if (!this.element.paused)
        this.receiver.frame(this.current(), presentedFrames - 1 - (presented ?? presentedFrames - 1));
      this.watch(presentedFrames);
    });
  }

  private problem(): Finding {
    const damaged = this.element.error?.code === MediaError.MEDIA_ERR_DECODE;
    return unplayable(this.name, damaged ? 'its data is damaged' : 'it is no video, or its codec is not supported');
  }

  private event(name: 'loadeddata' | 'seeked'): Promise<void> {
    const done = new AbortController();
    return new Promise<void>((resolve, reject) => {
      const refuse = () => reject(new Failure([this.problem()]));
      if (this.element.error) refuse();
      this.element.addEventListener(name, () => resolve(), done);
      this.element.addEventListener('error', refuse, done);
      // Closing ends a seek without an event.
      this.element.addEventListener('emptied', () => reject(new Failure([])), done);
    }).finally(() => done.abort());
  }
}
