// Frames as kernels get them, against FFmpeg's decoding of the same clip.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { VIDEO_CONVERSION } from '../../common/findings/codes/viewer.ts';
import { readImage, writeImage } from '../../dist/index.js';
import { picture } from '../view/host.js';
import { newFolder } from './app.js';
import { eventually, shareApp } from './shared-app.js';
import { Screen } from './screen.js';

const RED = [200, 40, 40];
const PATCHES = [RED, [40, 200, 40], [40, 40, 200], [128, 128, 128], [230, 200, 30], [20, 20, 20]];
const folder = newFolder();
const ffmpeg = (line) => execFileSync('ffmpeg', ['-v', 'error', '-y', ...line.split(' ')], { cwd: folder });

/** Red is in the middle of the top half. No turn or mirror leaves the patches as they were. */
async function still(name, width, height) {
  const patchAt = (x, y) => PATCHES[(5 + Math.floor((3 * x) / width) + 3 * Math.floor((2 * y) / height)) % 6];
  await writeImage(
    join(folder, name),
    picture(width, height, 3, 'u8', (x, y, channel) => patchAt(x, y)[channel]),
  );
}
await still('small.png', 48, 32);
await still('tall.png', 48, 736);
await still('720p.png', 1280, 720);
ffmpeg('-loop 1 -i 720p.png -frames:v 2 -pix_fmt yuvj420p -q:v 2 camera.mjpeg');

let app, screen;
const camera = ['--use-fake-device-for-media-stream', `--use-file-for-fake-video-capture=${folder}/camera.mjpeg`];
shareApp((launched) => (screen = new Screen((app = launched))), { args: camera });
afterAll(() => rmSync(folder, { recursive: true }));

async function inputFrame(name) {
  const path = join(folder, `${name}.npy`);
  await app.answerDialogs(path);
  await app.command('camera.save-frame');
  await app.page.getByText(`Saved ${path}`).waitFor();
  return readImage(path);
}

async function firstFrame(clip) {
  await app.drop(join(folder, clip));
  await screen.caption('before').getByText(clip).waitFor();
  return inputFrame(clip);
}

const farthest = (got, wanted) => wanted.reduce((most, value, i) => Math.max(most, Math.abs(got[i] - value)), 0);

/** FFmpeg's zscale follows the standards to the last bit, which its default converter does not. */
async function expectAsFfmpeg(clip, type) {
  const got = await firstFrame(clip);
  const planar = type === 'u8' ? 'gbrp' : 'gbrp16le';
  ffmpeg(`-i ${clip} -frames:v 1 -vf zscale=filter=point:chromalin=center,format=${planar} wanted.png`);
  const wanted = await readImage(join(folder, 'wanted.png'));
  expect([got.width, got.height, got.type]).toEqual([wanted.width, wanted.height, type]);
  expect(farthest(got.data, wanted.data)).toBeLessThanOrEqual(1);
}

const encode = (from, options, clip) => ffmpeg(`-loop 1 -r 5 -i ${from}.png -frames:v 2 ${options} ${clip}`);
const coded = (format, matrix, range = 'tv') =>
  `-vf zscale=matrix=${matrix}:range=${range},format=${format} -colorspace ${matrix} -color_range ${range}`;
const HLG = '-color_primaries bt2020 -color_trc arib-std-b67';

test.each([
  ['rgb.mp4', 'small', '-c:v libx264rgb', 'u8'],
  ['rgb-10.webm', 'small', '-c:v libvpx-vp9 -pix_fmt gbrp10le', 'u16'],
  ['small-709.mp4', 'small', coded('yuv420p', 'bt709'), 'u8'],
  ['tall-601.mp4', 'tall', coded('yuv422p', 'bt470bg'), 'u8'],
  ['full-709.webm', 'small', coded('yuv420p', 'bt709', 'pc'), 'u8'],
  ['240m.mov', 'small', '-vf scale=out_color_matrix=smpte240m -pix_fmt yuv444p -colorspace smpte240m', 'u8'],
  ['ycgco.mkv', 'small', coded('yuv444p', 'ycgco', 'pc'), 'u8'],
  ['hlg.mp4', 'small', `${coded('yuv420p10le', 'bt2020nc')} ${HLG}`, 'u16'],
])('%s is decoded as it states', async (clip, from, options, type) => {
  encode(from, options, clip);
  await expectAsFfmpeg(clip, type);
});

test.each([
  ['turned', [0, 1, -1, 0]],
  ['turned-back', [0, -1, 1, 0]],
  ['mirrored', [-1, 0, 0, 1]],
  ['transposed', [0, 1, 1, 0]],
])('a %s HLG video is upright, with all its bits', async (name, [a, b, c, d]) => {
  encode('small', `${coded('yuv420p10le', 'bt2020nc')} ${HLG} -qp 0`, `${name}.mp4`);
  const bytes = readFileSync(join(folder, `${name}.mp4`));
  const matrix = bytes.indexOf('tkhd') + 44;
  [a, b, 0, c, d].forEach((entry, i) => bytes.writeInt32BE(entry << 16, matrix + 4 * i));
  writeFileSync(join(folder, `${name}.mp4`), bytes);
  await expectAsFfmpeg(`${name}.mp4`, 'u16');
});

test("a video that states nothing, and the manual's conversion of it, have their source's colours", async () => {
  encode('tall', '-c:v libx264 -qp 0', 'plain.mp4');
  ffmpeg(VIDEO_CONVERSION.replace('ffmpeg -i IN', '-i plain.mp4').replace('OUT', 'converted'));
  const { data } = await readImage(join(folder, 'tall.png'));
  expect(farthest((await firstFrame('plain.mp4')).data, data)).toBeLessThanOrEqual(2);
  expect(farthest((await firstFrame('converted.mp4')).data, data)).toBeLessThanOrEqual(4);
});

test('a 720p MJPEG camera has its colours, in the page and for the kernel', async () => {
  await app.command('camera.start');
  await screen.caption('before').getByText('1280×720').waitFor();
  const box = await app.page.locator('.panel[data-side=before]').boundingBox();
  const shown = async () => (await screen.read([[box.x + box.width / 2, box.y + box.height / 2 - 10]]))[0];
  await eventually(async () => farthest(await shown(), RED)).toBeLessThanOrEqual(1);
  const at = 3 * (180 * 1280 + 640);
  expect(farthest((await inputFrame('camera')).data.subarray(at), RED)).toBeLessThanOrEqual(1);

  await app.command('camera.full-range');
  await eventually(async () => (await shown())[0]).toBeGreaterThan(208);
});
