// Small files of each format, built here from their specifications, with the picture that each holds.
import { crc32, deflateSync } from 'node:zlib';

const text = (string) => Buffer.from(string, 'latin1');
const bytes = (...values) => Buffer.from(values);
const u16 = (...values) => Buffer.from(Uint16Array.from(values).buffer);
const i32 = (...values) => Buffer.from(Int32Array.from(values).buffer);
const f32 = (...values) => Buffer.from(Float32Array.from(values).buffer);
const join = (...parts) => Buffer.concat(parts.map((part) => (typeof part === 'string' ? text(part) : part)));

const sample = (file, [width, height, channels], type, data, more) => ({
  file,
  picture: { width, height, channels, type, data, pages: 1, ...more },
});

export function npy(descr, shape, data, order = 'False') {
  const header = `{'descr': '${descr}', 'fortran_order': ${order}, 'shape': (${shape}), }\n`;
  return join('\x93NUMPY\x01\0', u16(header.length), header, data);
}

/** `tags` maps a tag's number to its values, or to text. The data starts at byte 8. */
export function tiff(tags, data) {
  const entries = Object.entries({ 273: [8], 279: [data.length], ...tags });
  let end = 8 + data.length + 2 + entries.length * 12 + 4;
  const long = [];
  const directory = entries.map(([tag, values]) => {
    const isText = typeof values === 'string';
    const value = isText ? text(values) : i32(...values);
    const head = join(u16(Number(tag), isText ? 2 : 4), i32(values.length));
    if (value.length <= 4) return Buffer.concat([head, value], 12);
    long.push(value);
    return join(head, i32((end += value.length) - value.length));
  });
  return join('II*\0', i32(8 + data.length), data, u16(entries.length), ...directory, i32(0), ...long);
}

export const greyTags = (width, height, bits) => ({ 256: [width], 257: [height], 258: [bits], 262: [1] });

function png(width, height, bits, colour, rows, palette) {
  const chunk = (name, data) => join(i32(data.length).swap32(), name, data, i32(crc32(join(name, data))).swap32());
  const header = chunk('IHDR', join(i32(width, height).swap32(), bytes(bits, colour, 0, 0, 0)));
  const data = deflateSync(rows);
  const parts = [data.subarray(0, 5), data.subarray(5)].map((part) => chunk('IDAT', part));
  return join('\x89PNG\r\n\x1a\n', header, palette ? chunk('PLTE', palette) : '', ...parts, chunk('IEND', bytes()));
}

export function bmp(width, height, bits, compression, table, data) {
  const header = join(i32(40, width, height), u16(1, bits), i32(compression, data.length, 0, 0, 0, 0));
  return join('BM', i32(0, 0, 54 + table.length), header, table, data);
}

export function exr(width, height, channels, compression, blocks) {
  const attribute = (name, type, value) => join(`${name}\0${type}\0`, i32(value.length), value);
  const list = Object.entries(channels).map(([name, type]) => join(`${name}\0`, i32(type, 0, 1, 1)));
  const header = join(
    'v/1\x01',
    i32(2),
    attribute('channels', 'chlist', join(...list, '\0')),
    attribute('compression', 'compression', bytes(compression)),
    attribute('dataWindow', 'box2i', i32(0, -3, width - 1, height - 4)),
    '\0',
  );
  let end = header.length + 8 * blocks.length;
  const table = blocks.map((block) => i32((end += 8 + block.length) - 8 - block.length, 0));
  return join(header, ...table, ...blocks.map((block, y) => join(i32(y - 3, block.length), block)));
}

const element = (group, number, kind, value) => join(u16(group, number), kind, u16(value.length), value);

function dicom(syntax, pixels, ...more) {
  const sequence = join(u16(8, 0x1140), 'SQ\0\0', i32(-1), u16(0xfffe, 0xe000), i32(-1));
  return join(
    Buffer.alloc(128),
    'DICM',
    element(2, 0x10, 'UI', syntax),
    join(sequence, element(0x28, 0x10, 'US', u16(99)), u16(0xfffe, 0xe00d), i32(0), u16(0xfffe, 0xe0dd), i32(0)),
    element(0x28, 4, 'CS', 'MONOCHROME2 '),
    element(0x28, 0x10, 'US', u16(1)),
    element(0x28, 0x11, 'US', u16(2)),
    element(0x28, 0x100, 'US', u16(16)),
    element(0x28, 0x101, 'US', u16(12)),
    element(0x28, 0x103, 'US', u16(1)),
    ...more,
    join(u16(0x7fe0, 0x10), 'OW\0\0', pixels),
  );
}

/** Two pixels side by side. */
export function rescaledDicom(values, slope, intercept) {
  const texts = { 0x1052: intercept, 0x1053: slope };
  const elements = Object.entries(texts).map(([number, value]) => element(0x28, number, 'DS', `${value}`.padEnd(8)));
  return dicom('1.2.840.10008.1.2.1\0', join(i32(4), u16(...values)), ...elements, element(0x28, 0x1054, 'LO', 'HU'));
}

const item = (value) => join(u16(0xfffe, 0xe000), i32(value.length), value);
const dicomRuns = join(Buffer.concat([i32(2, 64, 67)], 64), bytes(1, 0x0f, 0, 1, 0xff, 5));
const redThenBlue = bytes(0, 0, 255, 0, 255, 0, 0, 0);

// prettier-ignore
export const SAMPLES = {
  'npy of big-endian i16': sample(npy('>i2', '1, 2', bytes(255, 254, 1, 0)), [2, 1, 1], 'i16', [-2, 256]),
  'npy of one dimension': sample(npy('|b1', '3,', bytes(1, 0, 1)), [3, 1, 1], 'u8', [1, 0, 1]),
  'npy in Fortran order': sample(npy('<f2', '2, 2', u16(0x3c00, 0x4000, 0xc200, 0), 'True'), [2, 2, 1], 'f32', [1, -3, 2, 0]),
  'npy of i64': sample(npy('<i8', '1,', i32(0, -2)), [1, 1, 1], 'f64', [-(2 ** 33)]),
  'plain PBM': sample(text('P1 3 1\n01 0'), [3, 1, 1], 'u8', [255, 0, 255]),
  'plain PGM as an editor saves it': sample(text('\xef\xbb\xbfP2\r\n# a\r\n2 1 # b\r\n4095\r\n7\t4095 \r\n\r\n'), [2, 1, 1], 'u16', [7, 4095]),
  'binary PBM': sample(text('P4 2 2\n\x80\x40'), [2, 2, 1], 'u8', [0, 255, 255, 0]),
  'PGM that starts with a line feed': sample(text('P5 2 1 255\r\n\n'), [2, 1, 1], 'u8', [10, 10]),
  'PGM with CR LF after its header': sample(text('P5\r\n2 1\r\n255\r\n\x01\x02'), [2, 1, 1], 'u8', [1, 2]),
  PAM: sample(text('P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 1023\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n\x01\0\0\x09'), [1, 1, 2], 'u16', [256, 9]),
  PFM: sample(join('Pf\n1 2\n-2.5\n', f32(1, -0.5)), [1, 2, 1], 'f32', [-0.5, 1]),
  'Radiance, bottom row first': sample(join('#?RADIANCE\n\n+Y 2 +X 1\n', bytes(128, 64, 0, 129, 9, 9, 9, 0)), [1, 2, 3], 'f32', [0, 0, 0, 1, 0.5, 0]),
  'Radiance with runs': sample(join('#?RGBE\n\n-Y 1 +X 2\n', bytes(2, 2, 0, 2, 2, 1, 2, 130, 3, 130, 4, 130, 136)), [2, 1, 3], 'f32', [1, 3, 4, 2, 3, 4]),
  'Radiance with old runs': sample(join('#?RGBE\n\n-Y 1 +X 3\n', bytes(5, 6, 7, 136, 1, 1, 1, 2)), [3, 1, 3], 'f32', [5, 6, 7, 5, 6, 7, 5, 6, 7]),
  'BMP of 24 bits': sample(bmp(1, 2, 24, 0, bytes(), bytes(1, 2, 3, 0, 4, 5, 6, 0)), [1, 2, 3], 'u8', [6, 5, 4, 3, 2, 1]),
  'BMP with 10-bit fields': sample(bmp(1, -1, 32, 3, i32(0x3ff00000, 0xffc00, 0x3ff), i32(0x3ff00402)), [1, 1, 3], 'u16', [1023, 1, 2]),
  'BMP with 4-bit runs': sample(bmp(3, 1, 4, 2, redThenBlue, bytes(3, 0x10, 0, 1)), [3, 1, 3], 'u8', [0, 0, 255, 255, 0, 0, 0, 0, 255]),
  'TIFF of 12 bits': sample(tiff(greyTags(2, 1, 12), bytes(0xab, 0xc1, 0x23)), [2, 1, 1], 'u16', [0xabc, 0x123]),
  'TIFF of 2 bits, min-is-white': sample(tiff({ ...greyTags(2, 1, 2), 262: [0] }, bytes(0x10)), [2, 1, 1], 'u8', [255, 170]),
  'TIFF with a palette': sample(tiff({ ...greyTags(2, 1, 1), 262: [3], 320: [256, 512, 768, 1024, 0, 65535] }, bytes(0x80)), [2, 1, 3], 'u8', [2, 4, 255, 1, 3, 0]),
  'TIFF of YCbCr': sample(tiff({ ...greyTags(1, 1, 8), 262: [6], 277: [3], 530: [1, 1] }, bytes(76, 85, 255)), [1, 1, 3], 'u8', [254, 0, 0]),
  'TIFF stack with one directory': sample(tiff({ ...greyTags(2, 1, 8), 270: '{"truncated": true, "shape": [2, 1, 2]}', 279: [2] }, bytes(1, 2, 3, 4)), [2, 1, 1], 'u8', [1, 2], { pages: 2 }),
  'PNG with every filter': sample(png(2, 5, 8, 0, bytes(0, 9, 20, 1, 7, 250, 2, 1, 2, 3, 10, 1, 4, 1, 1)), [2, 5, 1], 'u8', [9, 20, 7, 1, 8, 3, 14, 9, 15, 10]),
  'PNG of 2 bits': sample(png(5, 1, 2, 0, bytes(1, 0x1b, 0x25)), [5, 1, 1], 'u8', [0, 85, 170, 255, 85]),
  'PNG with a palette': sample(png(2, 1, 1, 3, bytes(0, 0x80), bytes(1, 2, 3, 4, 5, 6)), [2, 1, 3], 'u8', [4, 5, 6, 1, 2, 3]),
  'TIFF with LZW': sample(tiff({ ...greyTags(3, 1, 8), 259: [5] }, bytes(0x80, 0x01, 0xe0, 0x50, 0x10)), [3, 1, 1], 'u8', [7, 7, 7]),
  'TIFF with deflate and differences': sample(tiff({ ...greyTags(2, 1, 16), 259: [8], 317: [2], 339: [2] }, deflateSync(u16(5, -9))), [2, 1, 1], 'i16', [5, -4]),
  'TIFF with float prediction': sample(tiff({ ...greyTags(1, 1, 32), 259: [8], 317: [3], 339: [3] }, deflateSync(bytes(0x3f, 0x81, 0x40, 0))), [1, 1, 1], 'f32', [1.5]),
  'TIFF with PackBits': sample(tiff({ ...greyTags(4, 1, 8), 259: [32773] }, bytes(254, 9, 0, 1)), [4, 1, 1], 'u8', [9, 9, 9, 1]),
  'TIFF in planes of tiles, one sparse': sample(tiff({ ...greyTags(3, 1, 8), 277: [2], 284: [2], 322: [2], 323: [1], 324: [8, 10, 0, 12], 325: [2, 2, 0, 2] }, bytes(1, 2, 3, 0, 4, 0)), [3, 1, 2], 'u8', [1, 0, 2, 0, 3, 4]),
  'TIFF turned, with a resolution': sample(tiff({ ...greyTags(2, 2, 8), 274: [6], 282: [10], 283: [20], 296: [3] }, bytes(1, 2, 3, 4)), [2, 2, 1], 'u8', [3, 1, 4, 2], { spacing: { x: 0.5, y: 1, unit: 'mm' } }),
  'OpenEXR of mixed types': sample(exr(1, 2, { A: 1, Y: 2 }, 0, [join(u16(0x3c00), f32(7)), join(u16(0), f32(-8))]), [1, 2, 2], 'f32', [7, 1, -8, 0]),
  'OpenEXR with runs': sample(exr(4, 1, { id: 0 }, 1, [bytes(255, 0, 14, 128)]), [4, 1, 1], 'f64', [0, 0, 0, 0]),
  DICOM: sample(dicom('1.2.840.10008.1.2.1\0', join(i32(4), u16(0x0fff, 0x1005))), [2, 1, 1], 'i16', [-1, 5]),
  'DICOM with runs': sample(dicom('1.2.840.10008.1.2.5\0', join(i32(-1), item(bytes()), item(dicomRuns))), [2, 1, 1], 'i16', [-1, 5]),
};
