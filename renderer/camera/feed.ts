/** Starts, pauses and ends the camera or video. While paused, its frame is an input like any other. */
import { findingsOf } from '../../common/findings/failure.js';
import type { PictureRef } from '../../common/references.js';
import { releaseWhenUnused } from '../files/input.js';
import { showFindings } from '../notices.js';
import { useWorkbench } from '../store.js';
import { Camera } from './camera.js';
import { Pipeline } from './pipeline.js';
import { useFeed, type CameraChoice, type FrameReceiver } from './state.js';
import { Video } from './video.js';

const DEFAULT_CAMERA: CameraChoice = { width: 1280, height: 720, frameRate: 30 };

let source: Camera | Video | undefined;
let frozen: PictureRef | undefined;
let turn: Promise<unknown> = Promise.resolve();
let seekTarget: number | undefined;

export const pipeline = new Pipeline({ name: () => source?.name ?? '', coding: (frame) => source!.coding(frame) });

/** Actions take turns, so that quick key presses cannot interleave their steps. */
function inTurn(action: () => Promise<void>): Promise<void> {
  return (turn = turn.then(action).catch((thrown: unknown) => showFindings(findingsOf(thrown))));
}

const publish = () => useFeed.setState({ source: source?.state });

function release(): void {
  source?.close();
  source = undefined;
  void pipeline.stop();
  useFeed.setState({ source: undefined, playing: false });
}

async function freeze(frame?: VideoFrame): Promise<void> {
  const from = source;
  const held = await pipeline.hold(frame);
  if (!from || from !== source) return;
  frozen = held?.ref;
  useWorkbench.setState({ ...(held && { input: { ...held, name: from.name } }), streaming: false });
  if (held) releaseWhenUnused(held.ref);
  publish();
}

function beginStreaming(): void {
  useWorkbench.setState({ streaming: true });
  useFeed.setState({ playing: true });
  pipeline.start();
}

async function halt(): Promise<void> {
  source?.pause();
  useFeed.setState({ playing: false });
  await pipeline.stop();
}

async function resume(): Promise<void> {
  if (!source) return;
  beginStreaming();
  await source.play();
}

/** A video stops on the frame that its player has reached, so that stepping goes on from there. */
async function rest(): Promise<void> {
  await halt();
  await freeze(source instanceof Video && !source.broken ? source.current() : undefined);
}

async function end(): Promise<void> {
  try {
    if (useFeed.getState().playing) await rest();
  } finally {
    release();
    useWorkbench.setState({ streaming: false });
  }
}

const receiver: FrameReceiver = {
  frame(frame, missed) {
    pipeline.offer(frame, missed);
    const shown = useFeed.getState().source;
    if (shown?.kind === 'video' || shown?.fullRange === undefined) publish();
  },
  ended: () => void inTurn(async () => (source?.broken ? end() : useFeed.getState().playing ? rest() : undefined)),
};

async function adopt(opened: Camera | Video): Promise<void> {
  await halt();
  release();
  source = opened;
  useWorkbench.setState({ region: undefined, pickedPixel: undefined });
  publish();
  await (opened instanceof Video ? freeze(opened.current()) : resume());
}

/** Opens a camera, or changes the open one's mode. */
export const openCamera = (change: Partial<CameraChoice> = {}): Promise<void> =>
  inTurn(async () => {
    const { deviceId, width, height, frameRate } = source instanceof Camera ? source.state : DEFAULT_CAMERA;
    // A camera that is open keeps its mode, whatever a second stream asks of it.
    if (source instanceof Camera) await end();
    await adopt(await Camera.open({ deviceId, width, height, frameRate, ...change }, receiver));
  });

/** It waits on its first frame. A file that does not play says why, and leaves the work as it was. */
export const openVideo = (file: File): Promise<void> => inTurn(async () => adopt(await Video.open(file, receiver)));

export const togglePlaying = (): Promise<void> => inTurn(() => (useFeed.getState().playing ? rest() : resume()));

/** The last frame stays as the input. */
export const closeFeed = (): Promise<void> => inTurn(end);

export const lockExposure = (locked: boolean): Promise<void> =>
  inTurn(async () => {
    if (source instanceof Camera) await source.lockExposure(locked);
    publish();
  });

export function setFullRange(fullRange: boolean): void {
  if (source instanceof Camera) source.fullRange = fullRange;
  publish();
}

export const stepVideo = (direction: 1 | -1): Promise<void> =>
  inTurn(async () => {
    const video = source;
    if (!(video instanceof Video)) return;
    await halt();
    await freeze((await video.step(direction)) ?? video.current());
  });

/** While the slider is dragged, only its latest position is sought. */
export function seekVideo(seconds: number): void {
  const queued = seekTarget !== undefined;
  seekTarget = seconds;
  if (queued) return;
  void inTurn(async () => {
    const target = seekTarget ?? seconds;
    seekTarget = undefined;
    if (!(source instanceof Video)) return;
    const frame = await source.seek(target);
    if (useFeed.getState().playing) frame.close();
    else await freeze(frame);
  });
}

/** Takes every frame from the present one on through the kernel, however slowly, while `goOn` holds. */
export const walkVideo = (before: () => void, goOn: () => boolean): Promise<void> =>
  inTurn(async () => {
    const video = source;
    if (!(video instanceof Video)) return;
    await halt();
    before();
    beginStreaming();
    let frame: VideoFrame | undefined = video.current();
    while (frame) {
      receiver.frame(frame, 0);
      await pipeline.landed();
      frame = goOn() && video === source ? await video.step(1) : undefined;
    }
    await rest();
  });

// Opening a picture ends the feed.
useWorkbench.subscribe(({ input }, old) => {
  const foreign = input?.ref !== old.input?.ref && input?.ref.kind !== 'frame' && input?.ref !== frozen;
  if (source && foreign) release();
});
