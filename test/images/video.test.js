// Video as a file with a time axis.
import { execFileSync } from 'node:child_process';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openDataset, readImage, writeImage } from '../../main/images/index.js';
import { refusalOf, scratchPaths } from './scratch.js';

const at = scratchPaths();
const ffmpeg = (line) => execFileSync('ffmpeg', ['-v', 'error', '-y', ...line.split(' ')], { cwd: at('') });

const FRAMES = 40;
/** Frame n is a flat grey of 6 n. */
writeFileSync(
  at('count.raw'),
  Buffer.from(Array.from({ length: FRAMES * 32 * 16 }, (_, i) => 6 * Math.floor(i / 512))),
);
const COUNT = '-f rawvideo -pix_fmt gray -s 32x16 -r 30 -i count.raw';
const numberOf = ({ data }) => Math.round(data[0] / 6);

test.each([
  ['a.mp4', '-pix_fmt yuv420p -g 6 -qp 4 -x264-params open-gop=1:scenecut=0:b-adapt=0', 1 / 30],
  ['late.mkv', '-c:v ffv1 -g 5 -output_ts_offset 3', 1 / 30],
  ['uneven.mkv', '-vf setpts=N*N+N -vsync passthrough -pix_fmt yuv420p -g 6 -qp 4', undefined],
  ['a.avi', '-c:v mpeg4 -q:v 1', 1 / 30],
  ['a.mts', '-pix_fmt yuv420p -g 6 -qp 4', 1 / 30],
])('%s has each frame once, in order and out of it', async (name, options, interval) => {
  ffmpeg(`${COUNT} ${options} ${name}`);
  const dataset = await openDataset(at(name));
  expect(dataset.info.shape).toMatchObject({ width: 32, height: 16, times: FRAMES });
  expect(dataset.info.shape.interval?.toFixed(6)).toBe(interval?.toFixed(6));
  for (const time of [29, 30, 17, ...Array(FRAMES).keys()]) expect(numberOf(await dataset.read({ time }))).toBe(time);
  expect(numberOf(await readImage(at(name), { page: 38 }))).toBe(38);
});

const COLOURS = [200, 40, 40, 40, 200, 40, 40, 40, 200, 230, 200, 30];
const patches = Uint8Array.from({ length: 64 * 16 * 3 }, (_, i) => COLOURS[(Math.floor(i / 48) % 4) * 3 + (i % 3)]);
await writeImage(at('patches.png'), { width: 64, height: 16, channels: 3, type: 'u8', data: patches });

test.each([
  ['bt709', 'tv', 'yuv420p', 1],
  ['bt709', 'pc', 'yuv420p', 1],
  ['smpte170m', 'tv', 'yuv422p', 1],
  ['bt2020nc', 'tv', 'yuv420p10le', 257],
  ['bt709', 'pc', 'yuv444p10le', 257],
])('%s in the %s range, as %s, gives the colours that went in', async (matrix, range, format, scale) => {
  const name = `${matrix}-${range}-${format}.mkv`;
  ffmpeg(
    `-i patches.png -vf zscale=m=${matrix}:r=${range},format=${format} -colorspace ${matrix} -color_range ${range} -c:v ffv1 ${name}`,
  );
  const { data } = await readImage(at(name));
  const errors = COLOURS.map((wanted, i) =>
    Math.abs(data[(8 + 16 * Math.floor(i / 3)) * 3 + (i % 3)] / scale - wanted),
  );
  // Half a 10-bit step in luma and in chroma comes to 0.42 of an 8-bit step.
  expect(Math.max(...errors)).toBeLessThanOrEqual(scale === 1 ? 1 : 0.42);
});

test('a stated rotation is applied, whatever the name of the file', async () => {
  ffmpeg('-i patches.png -c:v libx264rgb -qp 0 level.mp4');
  const bytes = readFileSync(at('level.mp4'));
  // The track's matrix, for a quarter turn clockwise.
  const matrix = bytes.indexOf('tkhd') + 44;
  [0, 1, 0, -1, 0].forEach((value, i) => bytes.writeInt32BE(value * 65536, matrix + 4 * i));
  writeFileSync(at('turned.mp4'), bytes);
  renameSync(at('turned.mp4'), at('-a: 100% b.mp4'));
  const { width, height, data } = await readImage(at('-a: 100% b.mp4'));
  expect([width, height, ...data.subarray(0, 3), ...data.subarray(-3)]).toEqual([16, 64, 200, 40, 40, 230, 200, 30]);
});

test.each(['a.mp4', 'late.mkv'])('half of %s is refused', async (name) => {
  const bytes = readFileSync(at(name));
  writeFileSync(at(`half-${name}`), bytes.subarray(0, bytes.length / 2));
  expect((await refusalOf(readImage(at(`half-${name}`)))).code).toBe('picture-damaged');
});

const program = (code, env) =>
  execFileSync(
    process.execPath,
    ['--input-type=module', '--eval', `import { readImage } from 'kernelscope'; ${code}`, at('long.mkv')],
    { encoding: 'utf8', timeout: 60_000, env },
  );

test('a program that stops in the middle of a video ends by itself, and one without FFmpeg is told', () => {
  ffmpeg(`${COUNT} -s 640x480 -c:v ffv1 long.mkv`);
  expect(program('console.log((await readImage(process.argv[1], { time: 1 })).width)')).toBe('640\n');
  expect(
    program('await readImage(process.argv[1]).catch(({ findings }) => console.log(findings[0].code))', {
      PATH: at(''),
    }),
  ).toBe('ffmpeg-missing\n');
});
