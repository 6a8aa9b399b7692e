/** Decodes a video's frames. FFmpeg stays running for the frames that follow, so that each costs only itself. */
import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import { SAMPLE_ARRAYS, sampleCountOf, type Picture, type Samples } from '../../../../common/picture.js';
import type { YuvMatrix } from '../../../../common/view/yuv-matrix.js';
import type { VideoStorage } from '../../contents.js';
import { toSamples } from '../../samples.js';
import { StreamReader } from '../../stream-reader.js';
import { inputArguments, refuseLogged, refuseStart } from './ffmpeg.js';

/** Colour comes from the nearest sample, by the matrix and range that each frame states. */
const CONVERSION = 'flags=neighbor+accurate_rnd+full_chroma_int+bitexact';
const SAME_RANGE = ':in_range=tv:out_range=tv';
const LOG_CHARACTERS = 4096;
const IDLE_MS = 15_000;
/** Up to this many frames are decoded sooner than FFmpeg starts again. */
const NEAR_FRAMES = 100;

function argumentsFor(
  path: string,
  { frame, pixelFormat, matrix, syncOption, seeking }: VideoStorage,
  first: number,
): string[] {
  const stamp = seeking?.stamps[first];
  // One key frame further back, since frames may refer to those before their own.
  const key = seeking?.keys[seeking.keys.findLastIndex((each) => each <= stamp!) - 1];
  const seek =
    key && key > 0 ? ['-noaccurate_seek', '-seek_timestamp', '1', '-ss', (key * seeking.tick).toFixed(6)] : [];
  const trim = seek.length ? `start_pts=${stamp}` : `start_frame=${first}`;
  const filters = `trim=${trim},scale=${frame.width}:${frame.height}:${CONVERSION}${matrix ? SAME_RANGE : ''}`;
  const output = [
    '-map',
    '0:V:0',
    '-vf',
    filters,
    syncOption,
    'passthrough',
    '-pix_fmt',
    pixelFormat,
    '-f',
    'rawvideo',
  ];
  // Without -xerror it makes up what a damaged frame lacks.
  return ['-v', 'error', '-nostdin', '-xerror', '-copyts', ...seek, ...inputArguments(path), ...output, 'pipe:1'];
}

function toRgb(planes: Samples, { black, grey, weights }: YuvMatrix): Uint16Array {
  const rgb = new Uint16Array(planes.length);
  const count = planes.length / 3;
  for (let i = 0; i < count; i++) {
    const y = planes[i]! - black;
    const u = planes[count + i]! - grey;
    const v = planes[2 * count + i]! - grey;
    for (let c = 0; c < 3; c++) {
      const value = weights[3 * c]! * y + weights[3 * c + 1]! * u + weights[3 * c + 2]! * v;
      rgb[3 * i + c] = Math.min(Math.max(value + 0.5, 0), 0xffff);
    }
  }
  return rgb;
}

class Decoder {
  private readonly child: ChildProcessByStdio<null, Readable, Readable>;
  private readonly reader: StreamReader;
  private readonly ended: Promise<unknown>;
  private log = '';

  constructor(
    path: string,
    private readonly storage: VideoStorage,
    /** The frame that comes next. */
    public next: number,
  ) {
    const args = argumentsFor(path, storage, next);
    this.child = spawn('ffmpeg', args, { stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
    this.ended = once(this.child, 'close').then(
      () => undefined,
      (thrown: unknown) => thrown,
    );
    this.child.stderr.on('data', (text: Buffer) => (this.log = (this.log + text.toString()).slice(0, LOG_CHARACTERS)));
    // Node discards the output of a child that has ended, unless something is reading it.
    this.child.stdout.on('readable', () => undefined);
    this.reader = new StreamReader(this.child.stdout);
  }

  async take(): Promise<Picture> {
    const { frame, matrix } = this.storage;
    const length = sampleCountOf(frame) * SAMPLE_ARRAYS[frame.type].BYTES_PER_ELEMENT;
    const handles = [this.child, ...[this.child.stdout, this.child.stderr].filter((pipe) => pipe instanceof Socket)];
    // Between frames it must not keep the process alive.
    for (const handle of handles) handle.ref();
    const bytes = await this.reader.take(length);
    if (bytes.length < length) {
      const thrown = await this.ended;
      if (thrown) refuseStart('ffmpeg', thrown);
      refuseLogged(this.log, `it ends before frame ${this.next}`);
    }
    for (const handle of handles) handle.unref();
    this.next++;
    const data = toSamples(bytes, frame.type);
    return { ...frame, data: matrix ? toRgb(data, matrix) : data };
  }

  stop(): void {
    this.child.kill('SIGKILL');
    this.child.stdout.destroy();
  }
}

/** By the file's version: an input, and the videos that are paired with it. */
const decoders = new LRUCache<string, Decoder>({
  max: 4,
  ttl: IDLE_MS,
  ttlAutopurge: true,
  dispose: (each) => each.stop(),
});
/** A frame may be asked for once for each tile, or just after the one that follows it. */
const recent = new LRUCache<string, Picture>({ max: 4, ttl: IDLE_MS, ttlAutopurge: true });
const inTurn = pLimit(1);

function reaches({ next }: Decoder, { seeking }: VideoStorage, index: number): boolean {
  if (next > index) return false;
  if (!seeking || index - next <= NEAR_FRAMES) return true;
  return !seeking.keys.some((key) => key > seeking.stamps[next + NEAR_FRAMES]! && key <= seeking.stamps[index]!);
}

/** `version` tells these contents of the file from all others. The frame is kept, so it must not be changed. */
export function readFrame(path: string, version: string, storage: VideoStorage, index: number): Promise<Picture> {
  return inTurn(async () => {
    const known = recent.get(`${version} ${index}`);
    if (known) return known;
    const running = decoders.get(version);
    const decoder = running && reaches(running, storage, index) ? running : new Decoder(path, storage, index);
    decoders.set(version, decoder, { ttl: 0 });
    try {
      for (;;) {
        const frame = await decoder.take();
        recent.set(`${version} ${decoder.next - 1}`, frame);
        if (decoder.next <= index) continue;
        if (decoder.next < storage.frames) decoders.set(version, decoder);
        else decoders.delete(version);
        return frame;
      }
    } catch (thrown) {
      decoders.delete(version);
      throw thrown;
    }
  });
}
