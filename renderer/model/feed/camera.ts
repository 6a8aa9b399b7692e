/** A camera, through getUserMedia. */
import { fail, Failure } from '../../../common/findings/failure.js';
import { error, type Finding } from '../../../common/findings/finding.js';
import type { ColourCoding } from '../../../common/view/frame.js';
import { showFindings } from '../notices.js';
import { codingOfCamera } from './colour-coding.js';
import type { CameraChoice, CameraState, FrameReceiver } from './state.js';

/** A camera that sends nothing for this long has no frame on its way. */
const SILENCE_MS = 1000;

export async function listCameras(): Promise<MediaDeviceInfo[]> {
  return (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === 'videoinput');
}

function whyNoCamera({ name, message }: DOMException): Finding {
  switch (name) {
    case 'NotAllowedError':
    case 'SecurityError':
      return error('camera-refused', { message: 'The system does not let Kernelscope use the camera.' });
    case 'NotFoundError':
    case 'OverconstrainedError':
      return error('camera-missing', {
        message: 'No camera was found.',
        fix: 'Connect one and choose it again, or open a video file.',
      });
    default:
      return error('camera-busy', {
        message: `The camera does not start (${message}). Another program may be using it.`,
      });
  }
}

export class Camera {
  readonly name: string;
  /** That of its first frame, or as the user has set it. */
  fullRange?: boolean;
  private playing = false;
  private closing = false;
  private readonly reading: Promise<void>;

  private constructor(
    private readonly track: MediaStreamTrack,
    private readonly receiver: FrameReceiver,
  ) {
    this.name = track.label || 'Camera';
    track.addEventListener('ended', () => this.unplugged());
    this.reading = this.read();
  }

  /** Takes the nearest of the camera's own modes: its frames are never rescaled. */
  static async open({ deviceId, ...mode }: CameraChoice, receiver: FrameReceiver): Promise<Camera> {
    const video = { ...mode, deviceId: deviceId ? { exact: deviceId } : undefined, resizeMode: 'none' };
    const stream = await navigator.mediaDevices.getUserMedia({ video }).catch((thrown: unknown) => {
      throw new Failure([whyNoCamera(thrown as DOMException)]);
    });
    return new Camera(stream.getVideoTracks()[0]!, receiver);
  }

  get broken(): boolean {
    return this.track.readyState === 'ended';
  }

  get state(): CameraState {
    const { deviceId, width = 0, height = 0, frameRate = 0, exposureMode } = this.track.getSettings();
    const can = this.track.getCapabilities();
    return {
      kind: 'camera',
      deviceId,
      width,
      height,
      frameRate,
      fullRange: this.fullRange,
      limits: {
        width: can.width?.max ?? width,
        height: can.height?.max ?? height,
        frameRate: can.frameRate?.max ?? frameRate,
      },
      exposureLocked: can.exposureMode?.includes('manual') ? exposureMode === 'manual' : undefined,
    };
  }

  coding(frame: VideoFrame): ColourCoding {
    const { matrix, fullRange } = codingOfCamera(frame);
    return { matrix, fullRange: (this.fullRange ??= fullRange) };
  }

  /** Holds the exposure time, and the gain and white balance where they can be held, at their present values. */
  async lockExposure(locked: boolean): Promise<void> {
    const { exposureTime, iso } = this.track.getSettings();
    const mode = locked ? 'manual' : 'continuous';
    const wanted: MediaTrackConstraintSet = {
      exposureMode: mode,
      ...(this.track.getCapabilities().whiteBalanceMode?.includes(mode) && { whiteBalanceMode: mode }),
      ...(locked && { exposureTime, iso }),
    };
    await this.track.applyConstraints({ advanced: [wanted] }).catch((thrown: unknown) =>
      fail('camera-setting-refused', {
        message: `${this.name} does not take ${locked ? 'a fixed' : 'an automatic'} exposure (${(thrown as Error).message}).`,
      }),
    );
  }

  play(): Promise<void> {
    this.playing = true;
    return Promise.resolve();
  }

  /** The camera goes on running, so that its exposure is still right when it resumes. */
  pause(): void {
    this.playing = false;
  }

  /** Chromium never closes a frame that is on its way when the track stops, so it stops just after one has come. */
  async close(): Promise<void> {
    this.playing = false;
    this.closing = true;
    await Promise.race([this.reading, new Promise((resolve) => setTimeout(resolve, SILENCE_MS))]);
    this.track.stop();
  }

  private async read(): Promise<void> {
    const reader = new MediaStreamTrackProcessor({ track: this.track, maxBufferSize: 1 }).readable.getReader();
    let counted = 0;
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      // The count can already include the frame that waits in the buffer.
      const missed = Math.max((this.track.stats?.deliveredFrames ?? 0) - counted - 2, 0);
      counted += 1 + missed;
      if (this.playing) this.receiver.frame(next.value, missed);
      else next.value.close();
      if (this.closing) return;
    }
  }

  private unplugged(): void {
    showFindings([
      error('camera-unplugged', {
        message: `${this.name} was unplugged, or has stopped sending frames. Its last frame stays as the input.`,
      }),
    ]);
    this.receiver.ended();
  }
}
