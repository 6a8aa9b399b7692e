/** Video, as a picture with a time axis. ffprobe lists its frames without decoding them, where that can be trusted. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { tidy } from '../../../../common/units.js';
import type { VideoStorage } from '../../contents.js';
import { checkShape, type Opener } from '../../format.js';
import { arrangePages } from '../../paged.js';
import { refuse, unsupported } from '../../refusal.js';
import { inputArguments, refuseLogged, refuseStart } from './ffmpeg.js';
import { pixelsOf, type StatedPixels } from './pixels.js';

interface Probe {
  format?: { format_name: string };
  library_versions?: { name: string; major: number }[];
  streams?: Stream[];
  packets?: { pts?: number; flags: string }[];
  frames?: unknown[];
}

interface Stream extends Partial<StatedPixels> {
  codec_name?: string;
  width: number;
  height: number;
  field_order?: string;
  time_base: string;
  avg_frame_rate: string;
  side_data_list?: { rotation?: number }[];
}

const ENTRIES = [
  'format=format_name',
  'library_version=name,major',
  'stream=codec_name,width,height,pix_fmt,color_space,color_range,field_order,time_base,avg_frame_rate',
  'stream_side_data=rotation',
  'packet=pts,flags',
].join(':');

const SIGNATURES =
  /^(.{4}(ftyp(?!hei|hev|mif1|msf1|avi[fs])|moov|mdat|wide)|\x1aE\xdf\xa3|RIFF.{4}AVI |OggS|YUV4MPEG2|FLV\x01|0&\xb2u|\0\0\x01\xba|G[@-_`].{186}G|.{4}G[@-_`].{190}G)/s; // eslint-disable-line no-control-regex

/** Each of their packets is one frame, unless it is a field. */
const ONE_FRAME_A_PACKET = /^(h264|hevc|vp9|av1|mjpeg|ffv1|rawvideo|prores|png|huffyuv|utvideo|dnxhd)$/;
/** Seeking in others may land after the frame that was asked for. */
const INDEXED = /^(mov|matroska)/;
/** A list of about 5 million frames. */
const MAX_REPLY_BYTES = 2 ** 28;
/** libavcodec's, from which `-vsync` is deprecated for `-fps_mode`. */
const FPS_MODE_MAJOR = 60;

async function probe(path: string, entries: string): Promise<Probe> {
  const args = ['-v', 'error', '-select_streams', 'V:0', '-show_entries', entries, '-of', 'json=compact=1'];
  const options = { maxBuffer: MAX_REPLY_BYTES, windowsHide: true };
  const listing = promisify(execFile)('ffprobe', [...args, ...inputArguments(path)], options);
  const { stdout, stderr } = await listing.catch((thrown: unknown) => {
    const { syscall, stderr: log = '' } = thrown as NodeJS.ErrnoException & { stderr?: string };
    return syscall ? refuseStart('ffprobe', thrown) : refuseLogged(log, 'ffprobe cannot list it');
  });
  // It lists what there is of a file that is cut short, and succeeds.
  if (/ended prematurely|partial file/.test(stderr)) refuseLogged(stderr, '');
  return JSON.parse(stdout) as Probe;
}

function ratio(text: string): number {
  const [above = 0, below = 0] = text.split('/').map(Number);
  return above / below;
}

async function timingOf(path: string, { packets = [], format }: Probe, stream: Stream) {
  const shown = packets.filter(({ flags }) => !flags.includes('D'));
  const stamps = Float64Array.from(shown, ({ pts }) => pts ?? NaN).sort();
  const isWhole = ['progressive', 'unknown', undefined].includes(stream.field_order);
  const startsClean = packets[0]?.flags.includes('K') && !(stamps[0]! < packets[0].pts!);
  if (!ONE_FRAME_A_PACKET.test(stream.codec_name ?? '') || !isWhole || !startsClean) {
    return { frames: (await probe(path, 'frame=key_frame')).frames?.length ?? 0, stamps };
  }
  const canSeek =
    INDEXED.test(format?.format_name ?? '') && stamps.every((pts, i) => pts > (stamps[i - 1] ?? -Infinity));
  const keys = Float64Array.from(
    shown.filter(({ flags }) => flags.includes('K')),
    ({ pts }) => pts!,
  ).sort();
  return {
    frames: shown.length,
    stamps,
    seeking: canSeek ? { stamps, keys, tick: ratio(stream.time_base) } : undefined,
  };
}

/** Nothing where the rate varies by more than the rounding of the times explains. */
function intervalOf(stamps: Float64Array, { time_base, avg_frame_rate }: Stream): number | undefined {
  const mean = (stamps.at(-1)! - stamps[0]!) / (stamps.length - 1);
  if (stamps.some((pts, i) => i && Math.abs(pts - stamps[i - 1]! - mean) > Math.max(1, mean / 100))) return undefined;
  const [stated, measured] = [1 / ratio(avg_frame_rate), mean * ratio(time_base)];
  const seconds = Math.abs(measured / stated - 1) > 0.02 ? measured : stated;
  return seconds > 0 && seconds < Infinity ? tidy(seconds) : undefined;
}

export const video: Opener = {
  recognises: (head) => SIGNATURES.test(head),
  async open(_, { path, axes }) {
    const probed = await probe(path, ENTRIES);
    const stream = probed.streams?.[0] ?? refuse('picture-unsupported', 'it has no video');
    const format = stream.pix_fmt ?? unsupported(`the codec ${stream.codec_name ?? 'of this video'}`);
    const { pixelFormat, matrix, ...pixels } = pixelsOf({ ...stream, pix_fmt: format });
    const rotation = stream.side_data_list?.find((data) => data.rotation)?.rotation ?? 0;
    const isSideways = Math.abs(Math.round(rotation)) % 180 === 90;
    const [width, height] = isSideways ? [stream.height, stream.width] : [stream.width, stream.height];
    const frame = { width, height, ...pixels };
    checkShape(frame);
    const { frames, stamps, seeking } = await timingOf(path, probed, stream);
    if (!frames) refuse('picture-damaged', 'it has no frames');

    const across = [{ letter: 't', size: frames }];
    const arranged = arrangePages({ format: 'video', page: frame, across, interval: intervalOf(stamps, stream) }, axes);
    const major = probed.library_versions?.find(({ name }) => name === 'libavcodec')?.major ?? 0;
    const syncOption = major >= FPS_MODE_MAJOR ? '-fps_mode' : '-vsync';
    const storage: VideoStorage = {
      kind: 'video',
      pages: arranged.storage,
      frame,
      frames,
      pixelFormat,
      matrix,
      syncOption,
      seeking,
    };
    return { ...arranged, pages: frames, storage };
  },
};
