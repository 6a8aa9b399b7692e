import { execFileSync } from 'node:child_process';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { meansUnreadableInput } from '../../common/findings/codes/files.js';
import { readImage, readPage, writeImage } from '../../main/images/index.js';
import { bmp, exr, greyTags, npy, SAMPLES, tiff } from './samples.js';
import { refusalOf, scratchPaths } from './scratch.js';

const at = scratchPaths();
const plain = (picture) => ({ ...picture, data: [...picture.data] });
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

const apart = scratchPaths();
let files = 0;

function decodeImage(bytes, name, options) {
  const path = apart(`${files++} ${name.replaceAll('/', ' ')}`);
  writeFileSync(path, bytes);
  return readPage(path, options);
}

async function encoded(ending) {
  const data = Uint8Array.from({ length: 64 * 32 }, (_, i) => (i * i) % 251);
  await writeImage(at(`noise.${ending}`), { width: 64, height: 32, channels: 1, type: 'u8', data });
  return readFileSync(at(`noise.${ending}`));
}

describe.each(Object.entries(SAMPLES))('%s', (name, { file, picture }) => {
  test('reads exactly', async () => {
    expect(plain(await decodeImage(file, name))).toEqual(picture);
  });

  test('cut short, is refused or loses nothing', async () => {
    // Text that loses the last digit of a number is still a valid file.
    const longest = name.startsWith('plain PGM') ? file.lastIndexOf('4095') : file.length - 1;
    for (let length = 0; length <= longest; length++) {
      await decodeImage(file.subarray(0, length), name).then(
        (read) =>
          expect([read.width, read.height, read.data.length]).toEqual([
            picture.width,
            picture.height,
            picture.data.length,
          ]),
        ({ findings }) => expect(findings[0].code).toSatisfy(meansUnreadableInput),
      );
    }
  });

  test('altered, gives a whole picture or a refusal', () => expectSurvivesEdits(file, 150));
});

function expectSurvivesEdits(file, numRuns) {
  const value = fc.oneof(fc.constantFrom(0, 1, 0x39, 0x7f, 0x80, 0xff), fc.nat(255));
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat(file.length - 1)), value), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(edits, async (changes) => {
    const altered = Buffer.from(file);
    for (const [offset, byte] of changes) altered[offset] = byte;
    await decodeImage(altered, 'altered').then(
      ({ width, height, channels, data }) => expect(data.length).toBe(width * height * channels),
      ({ findings }) => expect(findings[0]).toSatisfy(({ code }) => meansUnreadableInput(code)),
    );
  });
  return fc.assert(property, { seed: 1, numRuns });
}

describe('files from other encoders', () => {
  // Each is 40 × 36, and channel c of a pixel holds x + 2 y + 50 c.
  const ramp = (channels) =>
    Array.from({ length: 40 * 36 * channels }, (_, i) => {
      const pixel = Math.floor(i / channels);
      return (pixel % 40) + 2 * Math.floor(pixel / 40) + 50 * (i % channels);
    });

  test.each([
    ['piz-tiled.exr', 3, 0],
    ['pxr24.exr', 3, 0],
    ['zip.exr', 3, 0],
    ['b44.exr', 3, 4],
    ['dwa-float.exr', 4, 4],
    ['piz-float.exr', 4, 0],
    ['big-endian-zstd.btf', 3, 0],
    ['jpeg.tif', 3, 8],
    ['lossless.webp', 3, 0],
    ['two-frames.gif', 3, 2],
  ])('%s', async (name, channels, tolerance) => {
    const picture = await decodeImage(fixture(name), name);
    expect(picture).toMatchObject({ width: 40, height: 36, channels });
    expect(Math.max(...ramp(channels).map((value, i) => Math.abs(value - picture.data[i])))).toBeLessThanOrEqual(
      tolerance,
    );
    await expectSurvivesEdits(fixture(name), 25);
  });

  test('a later frame of a GIF', async () => {
    const { pages, data } = await decodeImage(fixture('two-frames.gif'), 'gif', { page: 1 });
    expect(pages).toBe(2);
    expect(Math.max(...ramp(3).map((value, i) => Math.abs(255 - value - data[i])))).toBeLessThanOrEqual(2);
  });
});

describe('orientation', () => {
  test.each([
    [1, [1, 2, 3, 4, 5, 6]],
    [2, [3, 2, 1, 6, 5, 4]],
    [3, [6, 5, 4, 3, 2, 1]],
    [4, [4, 5, 6, 1, 2, 3]],
    [5, [1, 4, 2, 5, 3, 6]],
    [6, [4, 1, 5, 2, 6, 3]],
    [7, [6, 3, 5, 2, 4, 1]],
    [8, [3, 6, 2, 5, 1, 4]],
  ])('%i', async (orientation, data) => {
    const file = tiff({ ...greyTags(3, 2, 8), 274: [orientation] }, Buffer.of(1, 2, 3, 4, 5, 6));
    expect(plain(await decodeImage(file, 'turned'))).toMatchObject({ width: orientation < 5 ? 3 : 2, data });
  });
});

describe('pages', () => {
  test('come from an ImageJ stack with one directory', async () => {
    const tags = { ...greyTags(2, 1, 8), 270: 'ImageJ=1.54\nimages=3\nunit=micron\n', 279: [2], 282: [4] };
    const page = await decodeImage(tiff(tags, Buffer.of(1, 2, 3, 4, 5, 6)), 'stack', { page: 2 });
    expect(plain(page)).toMatchObject({ pages: 3, data: [5, 6], spacing: { x: 0.25, y: 0.25, unit: 'µm' } });
  });

  test('are read singly from a stack larger than any buffer', async () => {
    const header = npy('|u1', '100000, 256, 256, 1', Buffer.of());
    writeFileSync(at('stack.npy'), header);
    truncateSync(at('stack.npy'), header.length + 100_000 * 256 * 256);
    expect(await readImage(at('stack.npy'), { page: 99_999 })).toMatchObject({ width: 256, pages: 100_000 });
  });

  test.each([1, -1, 0.5])('that do not exist are refused: %d', async (page) => {
    expect(await refusalOf(decodeImage(SAMPLES.PFM.file, 'one', { page }))).toMatchObject({ code: 'page-missing' });
  });
});

describe('a raw dump', () => {
  const dump = Buffer.of(9, 255, 254, 9, 0, 1, 9, 0, 2, 9, 0, 3);
  const raw = { width: 1, height: 2, channels: 1, type: 'i16', offset: 1, pitch: 3, bigEndian: true };

  test('follows its offset, pitch and byte order, with a page for each frame', async () => {
    expect(plain(await decodeImage(dump, 'dump', { raw }))).toMatchObject({ data: [-2, 1], pages: 2 });
    expect(plain(await decodeImage(dump, 'dump', { raw, page: 1 })).data).toEqual([2, 3]);
  });

  test.each([{ height: 5 }, { pitch: 1 }, { offset: -1 }, { width: 0.5 }, { type: 'u12' }])(
    'refuses %o',
    async (change) => {
      const { code } = await refusalOf(decodeImage(dump, 'dump', { raw: { ...raw, ...change } }));
      expect(code).toBe('raw-layout-does-not-fit');
    },
  );
});

describe('a refusal names the file and the cause', () => {
  test.each([
    ['missing.png', undefined, 'file-unreadable', 'no such file'],
    ['.', undefined, 'file-unreadable', 'a folder'],
    ['empty.png', '', 'picture-damaged', 'empty'],
    ['words.png', 'Some words', 'picture-unsupported', 'no known picture format'],
    ['phone.jpg', '\0\0\0\x18ftypheic', 'picture-unsupported', 'HEIF'],
    ['over.pgm', 'P2 1 1 9 10', 'picture-damaged', 'maximum of 9'],
    ['more.pgm', 'P2 1 1 9 1 2', 'picture-damaged', 'more than the 1 samples'],
    ['complex.npy', npy('<c8', '1,', Buffer.alloc(8)), 'picture-unsupported', '<c8'],
    ['inexact.npy', npy('<u8', '1,', Buffer.alloc(8, 1)), 'picture-unsupported', '72340172838076673'],
    ['lzma.tif', tiff({ ...greyTags(1, 1, 8), 259: [34925] }, Buffer.of(0)), 'picture-unsupported', 'LZMA'],
    ['wide.pgm', 'P5 20001 20000 255\n', 'picture-too-large', '400 megapixels'],
    ['wide.hdr', '#?RGBE\n\n-Y 20001 +X 20000\n', 'picture-too-large', '400 megapixels'],
    ['wide.bmp', bmp(20001, 20000, 24, 0, Buffer.of(), Buffer.of()), 'picture-too-large', '400 megapixels'],
    ['deep.tif', tiff({ ...greyTags(20000, 20000, 16), 277: [3] }, Buffer.of()), 'picture-too-large', '2 GiB'],
    ['deep.exr', exr(20000, 20000, { A: 1, Y: 1 }, 0, []), 'picture-too-large', '2 GiB'],
    ['deep.npy', npy('<f8', '20000, 20000', Buffer.of()), 'picture-too-large', '2 GiB'],
  ])('%s', async (name, content, code, cause) => {
    if (content !== undefined) writeFileSync(at(name), content);
    const finding = await refusalOf(readImage(at(name), { page: 0 }));
    expect(finding).toMatchObject({ code, message: expect.stringContaining(cause) });
    expect(finding.message).toContain(at(name));
  });

  test.each(['png', 'jpg', 'tif', 'npy'])('half of a .%s', async (ending) => {
    const file = await encoded(ending);
    expect((await refusalOf(decodeImage(file.subarray(0, file.length / 2), 'half'))).message).toContain('truncated');
  });

  test('a JPEG with a part missing', async () => {
    const file = await encoded('jpg');
    const holed = Buffer.concat([file.subarray(0, file.length / 2), file.subarray(-2)]);
    expect((await refusalOf(decodeImage(holed, 'holed'))).code).toBe('picture-damaged');
  });

  test('a PNG that states too many pixels', async () => {
    const file = await encoded('png');
    file.writeUInt32BE(20_000_000, 16);
    file.writeUInt32BE(crc32(file.subarray(12, 29)), 29);
    expect((await refusalOf(decodeImage(file, 'wide'))).code).toBe('picture-too-large');
  });
});

test('many pictures at once each get their own answer', async () => {
  const samples = Object.values(SAMPLES);
  const read = await Promise.all(samples.map(({ file }) => decodeImage(file, 'batch')));
  expect(read.map(plain)).toEqual(samples.map(({ picture }) => picture));
});

test('a program that has read a picture ends by itself', async () => {
  await encoded('png');
  const program = `import { readImage } from 'kernelscope'; console.log((await readImage(process.argv[1])).width);`;
  const args = ['--input-type=module', '--eval', program, at('noise.png')];
  expect(execFileSync(process.execPath, args, { encoding: 'utf8', timeout: 60_000 })).toBe('64\n');
});
