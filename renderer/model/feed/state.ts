/** The camera or video that feeds the kernel. */
import { createStore } from 'zustand/vanilla';
import type { Result } from '../store.js';

export interface CameraChoice {
  /** By default the system's first camera. */
  deviceId?: string;
  width: number;
  height: number;
  frameRate: number;
}

export interface CameraState extends CameraChoice {
  kind: 'camera';
  /** The most that the camera offers. */
  limits: Omit<CameraChoice, 'deviceId'>;
  /** Black is 0 and white 255, not 16 and 235. Known from the first frame on. */
  fullRange?: boolean;
  /** Left out where the camera has no such control. */
  exposureLocked?: boolean;
}

export interface VideoState {
  kind: 'video';
  /** In seconds. */
  time: number;
  duration: number;
}

/** Takes the result of each frame, all of which are run as `like` was. */
export interface FrameSink {
  like: Result;
  add(result: Result): Promise<void>;
  end(): void;
}

export interface FeedState {
  source?: CameraState | VideoState;
  playing: boolean;
  /** Frames that went through the kernel and reached the viewer: in the last second, and since playing began. */
  rate: number;
  shown: number;
  dropped: number;
  /** The sequence that is being saved, and how many frames it has so far. */
  sequence?: FrameSink;
  saved: number;
}

export const feedStore = createStore<FeedState>()(() => ({ playing: false, rate: 0, shown: 0, dropped: 0, saved: 0 }));

/** Gets frames while a camera or video plays, and must close them. */
export interface FrameReceiver {
  /** `missed` frames came before this one and never reached the page. */
  frame(frame: VideoFrame, missed: number): void;
  /** No more frames will come. */
  ended(): void;
}
