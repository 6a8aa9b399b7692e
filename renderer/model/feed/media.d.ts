/** Chromium's media interfaces that TypeScript's library lacks. */

declare class MediaStreamTrackProcessor {
  constructor(init: { track: MediaStreamTrack; maxBufferSize?: number });
  readonly readable: ReadableStream<VideoFrame>;
}

interface MediaStreamTrack {
  readonly stats?: { deliveredFrames: number };
}

interface MediaTrackCapabilities {
  exposureMode?: string[];
  whiteBalanceMode?: string[];
}

interface MediaTrackSettings {
  exposureMode?: string;
  exposureTime?: number;
  iso?: number;
}

interface MediaTrackConstraintSet {
  resizeMode?: string;
  exposureMode?: string;
  exposureTime?: number;
  iso?: number;
  whiteBalanceMode?: string;
}

interface VideoFrame {
  readonly rotation: number;
  readonly flip: boolean;
}
