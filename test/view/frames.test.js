import fc from 'fast-check';
import { expect, test } from 'vitest';
import { drawFrame } from '../../common/view/draw-frame.ts';
import { yuvFormatOf } from '../../common/view/frame.ts';
import { upright } from '../../common/view/upright.ts';
import { toDevice } from '../../main/host/pixels/to-device.ts';
import { SEED, startHost } from './host.js';

/** The standards' own rounded coefficients: red from V, green from U and V, blue from U. */
const COEFFICIENTS = {
  bt601: [1.402, 0.344136, 0.714136, 1.772],
  bt709: [1.5748, 0.187324, 0.468124, 1.8556],
  bt2020: [1.4746, 0.164553, 0.571353, 1.8814],
};
const SUBSAMPLING = { I420: [2, 2], NV12: [2, 2], I422: [2, 1], I444: [1, 1], I420P10: [2, 2], I444P12: [1, 1] };
const PADDING = 6;

function toRgb([y, u, v], { matrix, fullRange }, bits) {
  const [step, most] = [2 ** (bits - 8), 2 ** bits - 1];
  const luma = fullRange ? y / most : (y / step - 16) / 219;
  const [cb, cr] = [u, v].map((code) => (code - 128 * step) / (fullRange ? most : 224 * step));
  const [rv, gu, gv, bu] = COEFFICIENTS[matrix];
  return [luma + rv * cr, luma - gu * cb - gv * cr, luma + bu * cb].map((value) => Math.min(Math.max(value, 0), 1));
}

/** `planes` are lists of rows of samples. */
function pack(planes, size) {
  const bytes = [];
  const layout = planes.map((rows) => {
    const offset = bytes.length;
    for (const row of rows)
      bytes.push(...row.flatMap((code) => [code & 255, code >> 8].slice(0, size)), ...Array(PADDING).fill(0));
    return { offset, stride: rows[0].length * size + PADDING };
  });
  return { planes: layout, data: Uint8Array.from(bytes) };
}

const grid = (width, height, at) =>
  Array.from({ length: Math.ceil(height) }, (_, y) => Array.from({ length: Math.ceil(width) }, (_, x) => at(x, y)));

test("YUV frames of any size convert with the frame's own matrix and range", async () => {
  const { ask, frames } = startHost();
  const side = fc.integer({ min: 1, max: 7 });
  const described = fc.record({
    width: side,
    height: side,
    format: fc.constantFrom(...Object.keys(SUBSAMPLING)),
    matrix: fc.constantFrom(...Object.keys(COEFFICIENTS)),
    fullRange: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(described, fc.nat(4095), async (frame, salt) => {
      const { width, height, format } = frame;
      const bits = Number(format.split('P')[1] ?? 8);
      const [across, down] = SUBSAMPLING[format];
      const code = (plane) => (x, y) => (salt * (plane + 1) + 613 * x + 1499 * y + 811 * plane) % 2 ** bits;
      const [us, vs] = [1, 2].map((plane) => grid(width / across, height / down, code(plane)));
      const chroma = format === 'NV12' ? [us.map((row, y) => row.flatMap((u, x) => [u, vs[y][x]]))] : [us, vs];
      await ask('frame', { number: 1, ...frame, ...pack([grid(width, height, code(0)), ...chroma], bits > 8 ? 2 : 1) });

      const asGrey = { order: 'grey', channels: 1, stride: 1, sample: bits > 8 ? 'u16' : 'u8' };
      const grey = () => [...toDevice(frames.get(1), asGrey, { scale: 1, offset: 0 }, 'src')];
      const early = grey();
      const { data, type } = frames.get(1);
      expect(grey(), 'grey is the same whether or not RGB has been made').toEqual(early);
      expect(type).toBe(bits > 8 ? 'u16' : 'u8');
      const near = (plane, x, y) => plane[Math.floor(y / down)][Math.floor(x / across)];
      const expected = grid(width, height, (x, y) =>
        toRgb([code(0)(x, y), near(us, x, y), near(vs, x, y)], frame, bits),
      ).flat(2);
      expect(data).toHaveLength(expected.length);
      expected.forEach((value, i) => expect(Math.abs(data[i] - value * (bits > 8 ? 65535 : 255))).toBeLessThan(0.55));
    }),
    SEED,
  );
});

test("the page's own view of a frame is the host's, to within rounding", async () => {
  const { ask, frames, tile } = startHost();
  const described = fc.record({
    width: fc.integer({ min: 5, max: 70 }),
    height: fc.integer({ min: 5, max: 9 }),
    format: fc.constantFrom('I420', 'NV12', 'I422', 'I444'),
    matrix: fc.constantFrom(...Object.keys(COEFFICIENTS), 'gbr', 'ycgco'),
    fullRange: fc.boolean(),
  });
  await fc.assert(
    fc.asyncProperty(described, fc.nat(2), async (described, less) => {
      const { width, height } = described;
      const planes = [1, 2, 3].map((k) => grid(width + 1, height, (x, y) => (97 * k * x + 59 * y + 31 * k) % 256));
      const frame = { number: 1, ...described, ...pack(planes, 1) };
      const rect = { x: 1, y: 1, width: width - 2, height: height - 1 };
      const shape = { rect, width: rect.width - less, height: rect.height - less };
      await ask('frame', frame);
      const { rgba } = await tile(frames.get(1), {}, { ...shape, quality: 'draft' });
      const words = new Uint32Array(rgba.length);
      drawFrame(frame, yuvFormatOf(frame), shape, words);
      const differences = rgba.flat().map((value, i) => Math.abs(value - new Uint8Array(words.buffer)[i]));
      expect(Math.max(...differences)).toBeLessThanOrEqual(1);
      expect(differences.filter(Boolean).length).toBeLessThan(1 + differences.length / 200);
    }),
    SEED,
  );
});

test('a frame that is set upright has the same pixels, turned and mirrored', async () => {
  const { ask, frames } = startHost();
  const side = fc.constantFrom(2, 4, 6);
  const described = fc.record({ width: side, height: side, format: fc.constantFrom(...Object.keys(SUBSAMPLING)) });
  const orientations = fc.record({ rotation: fc.constantFrom(0, 90, 180, 270), flip: fc.boolean() });
  async function rowsOf(frame) {
    await ask('frame', frame);
    const { width, height, data } = frames.get(1);
    return grid(width, height, (x, y) => data.subarray(3 * (y * width + x)).slice(0, 3));
  }
  await fc.assert(
    fc.asyncProperty(described, orientations, async (described, orientation) => {
      const { width, height, format } = described;
      const planes = [1, 2, 3].map((k) => grid(width, height, (x, y) => (37 * k * x + 59 * y + 31 * k) % 256));
      const bytes = pack(planes.slice(format === 'NV12' ? 1 : 0), format.includes('P') ? 2 : 1);
      const frame = { number: 1, ...described, matrix: 'bt709', fullRange: true, ...bytes };
      let wanted = await rowsOf(frame);
      for (let turned = 0; turned < orientation.rotation; turned += 90)
        wanted = wanted[0].map((_, x) => wanted.map((row) => row[x]).reverse());
      if (orientation.flip) wanted.forEach((row) => row.reverse());
      expect(await rowsOf(upright(frame, orientation))).toEqual(wanted);
    }),
    SEED,
  );
});

const packed = {
  number: 2,
  width: 1,
  height: 2,
  matrix: 'bt709',
  fullRange: true,
  ...pack(
    [
      [
        [1, 2, 3, 4],
        [5, 6, 7, 8],
      ],
    ],
    1,
  ),
};

test.each([
  ['RGBA', [1, 2, 3, 5, 6, 7]],
  ['BGRX', [3, 2, 1, 7, 6, 5]],
])('%s frames become RGB', async (format, rgb) => {
  const { ask, frames } = startHost();
  await ask('frame', { ...packed, format });
  expect([...frames.get(2).data]).toEqual(rgb);
});

test('a frame with too few bytes or planes is refused', async () => {
  const { ask, frames } = startHost();
  await expect(ask('frame', { ...packed, format: 'RGBA', height: 3 })).rejects.toThrow('20 bytes do not hold plane 0');
  await expect(ask('frame', { ...packed, format: 'I420' })).rejects.toThrow('do not hold plane 1');
  expect(frames.size).toBe(0);
});
