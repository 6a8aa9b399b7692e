/** What the codes in a video's or a camera's frames mean. Where nothing says, the matrix is BT.601, as in FFmpeg. */
import mediaInfoFactory from 'mediainfo.js';
import mediaInfoUrl from 'mediainfo.js/MediaInfoModule.wasm';
import type { ColourCoding } from '../../../common/view/frame.js';

/** By MediaInfo's names, and then by WebCodecs'. */
const MATRICES: Partial<Record<string, ColourCoding['matrix']>> = {
  'BT.470 System B/G': 'bt601',
  'BT.601': 'bt601',
  'BT.709': 'bt709',
  'BT.2020 non-constant': 'bt2020',
  'SMPTE 240M': 'smpte240m',
  'FCC 73.682': 'fcc',
  YCgCo: 'ycgco',
  Identity: 'gbr',
  bt709: 'bt709',
  'bt2020-ncl': 'bt2020',
};

/** MediaInfo gives the container's word and then the stream's, which is the one that FFmpeg follows. */
const ofStream = (stated?: string) => stated?.split(' / ').at(-1);

/**
 * Read from the file, since Chromium's frames report a guess by the picture's height in place of a statement that is
 * partial or names RGB. Gives the name of a matrix that cannot be undone without the transfer curve.
 */
export async function codingOfFile(file: File): Promise<ColourCoding | string> {
  const reader = await mediaInfoFactory({ locateFile: () => mediaInfoUrl });
  const read = async (size: number, at: number) => new Uint8Array(await file.slice(at, at + size).arrayBuffer());
  const { media } = await reader.analyzeData(file.size, read).finally(() => reader.close());
  const video = media?.track.find((track) => track['@type'] === 'Video');
  const name = ofStream(video?.matrix_coefficients_Original ?? video?.matrix_coefficients) ?? 'BT.601';
  const matrix = MATRICES[name];
  return matrix
    ? { matrix, fullRange: ofStream(video?.colour_range_Original ?? video?.colour_range) === 'Full' }
    : name;
}

/**
 * On Linux a camera's frames state nothing. Above 640×480 Chromium asks for MJPEG, and hands on JPEG's full-range
 * codes. Up to that size it asks for uncompressed video, whose range is limited.
 */
export function codingOfCamera({ colorSpace, codedWidth, codedHeight }: VideoFrame): ColourCoding {
  const fullRange = colorSpace.fullRange ?? (codedWidth > 640 || codedHeight > 480);
  return { matrix: MATRICES[colorSpace.matrix ?? ''] ?? 'bt601', fullRange };
}
