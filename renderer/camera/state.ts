/** The camera or video that feeds the kernel. */
import { create } from 'zustand';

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

export interface FeedState {
  source?: CameraState | VideoState;
  playing: boolean;
  /** Frames that went through the kernel and reached the viewer: in the last second, and since playing began. */
  rate: number;
  shown: number;
  dropped: number;
  /** How many frames the sequence that is being saved has so far. */
  saved?: number;
}

export const useFeed = create<FeedState>()(() => ({ playing: false, rate: 0, shown: 0, dropped: 0 }));

/** Gets frames while a camera or video plays, and must close them. */
export interface FrameReceiver {
  /** `missed` frames came before this one and never reached the page. */
  frame(frame: VideoFrame, missed: number): void;
  /** No more frames will come. */
  ended(): void;
}
