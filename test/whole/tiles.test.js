import { existsSync, truncateSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { Engine } from '../../dist/index.js';
import { coreOf, SIDES, tilesOf, volumeOf } from '../../main/host/whole/tiles.ts';
import { readImage } from '../../main/images/index.ts';
import { answerOf } from '../cli/command.js';
import { hyperstack, pictureFolder } from './pictures.js';

const { folder, write, at, put } = pictureFolder();
const library = new Engine();
afterAll(() => library.dispose());
const run = (target, input, options) => library.run(target, input, { device: 'pocl', timeoutSeconds: 60, ...options });

const noise = (sizes, seed = 1) =>
  hyperstack(
    sizes,
    ({ x, y, z, c, t }) => Math.imul(seed + x + 131 * (y + 137 * (z + 139 * (c + 3 * t))), 2654435761) >>> 16,
  );
const between = (min, max) => fc.integer({ min, max });
const extents = (min, max, deepest = max) =>
  fc.record({ x: between(min, max), y: between(min, max), z: between(min, deepest) });

/** Mixes the two farthest corners of its reach, so that a halo one pixel short shows. The local size spares PoCL its builds. */
const REACH = `
// @halo rx, ry, rz
// @arg rx = 1
// @arg ry = 1
// @arg rz = 0
// @global width, height, depth
// @local 1, 1, 1
kernel void reach(global const ushort *src, global ushort *dst, int width, int height, int depth, int rx, int ry, int rz) {
  const int3 at = (int3)(get_global_id(0), get_global_id(1), get_global_id(2)), last = (int3)(width, height, depth) - 1;
  const int3 a = max(at - (int3)(rx, ry, rz), 0), b = min(at + (int3)(rx, ry, rz), last);
  dst[(at.z * height + at.y) * width + at.x] = 3 * src[(a.z * height + a.y) * width + a.x] + src[(b.z * height + b.y) * width + b.x];
}`;

test('two passes in tiles give the bytes of one piece, in 2-D and 3-D', async () => {
  const cases = fc.record({
    sizes: fc.record({ x: between(20, 70), y: between(20, 50), z: fc.constantFrom(1, 7, 9), c: between(1, 2) }),
    tile: fc.record({ width: between(17, 40), height: between(13, 30), depth: between(3, 5) }),
    radii: fc.array(extents(0, 9, 2), { minLength: 2, maxLength: 2 }),
    seed: fc.nat(),
  });
  const property = fc.asyncProperty(cases, async ({ sizes, tile, radii, seed }) => {
    const steps = radii.map(({ x, y, z }) => ({ source: REACH, args: { rx: x, ry: y, rz: z } }));
    const input = noise(sizes, seed);
    expect((await run(steps, input, { tile })).picture()).toEqual((await run(steps, input)).picture());
  });
  await fc.assert(property, { seed: 15, numRuns: 12, endOnFailure: true });
});

test('a halo that is too short shows, so the tiles are real', async () => {
  const [input, source] = [noise({ x: 40, y: 40 }), REACH.replace('@halo rx, ry, rz', '@halo 0')];
  const tiled = await run(source, input, { tile: { width: 16, height: 16 } });
  expect(tiled.picture().data).not.toEqual((await run(source, input)).picture().data);
});

test('tiles of a region go from file to file, with a bound file of the same size', async () => {
  const sizes = { x: 90, y: 70, z: 2, t: 2 };
  const [input, other] = [await put('in.tif', noise(sizes)), await put('other.tif', noise(sizes, 2))];
  const source = `kernel void add(global const ushort *src, global const ushort *other, global ushort *dst) {
    dst[get_global_id(0)] = src[get_global_id(0)] + other[get_global_id(0)]; }`;
  const line =
    'run add.cl -i in.tif --arg other=file("other.tif") --region 3,5,80,60 --tile 48x32 -o out.tif --device pocl --timeout 60';
  write('add.cl', source);
  expect(await answerOf(line.split(' '), { cwd: folder })).toMatchObject({ status: 0, findings: [] });
  const whole = await run(source, input, {
    args: { other: `file("${other}")` },
    region: { x: 3, y: 5, width: 80, height: 60 },
  });
  expect(await readImage(at('out.tif'))).toMatchObject(whole.picture());
});

test.each([
  ['no halo', REACH.replace('// @halo rx, ry, rz', ''), {}, 'reach may read any pixel'],
  ['a radius that follows the size', REACH, { rx: 'width / 10' }, 'rx depends on the size'],
  ['another size', REACH, { dst: 'output(width, 2 * height, depth)' }, 'dst has another size'],
])('with %s, tiles are refused', async (_, source, args, cause) => {
  await expect(run(source, noise({ x: 40, y: 40 }), { args, tile: { width: 16, height: 16 } })).rejects.toThrow(cause);
});

test('a picture wider than the device’s images runs in tiles by itself, or is refused before any launch', async () => {
  const { devices } = await answerOf(['devices']);
  const width = devices.find(({ platform }) => /portable/i.test(platform.name)).limits.imageWidth + 100;
  const input = noise({ x: width, y: 2 });
  const source = `kernel void left(read_only image2d_t src, write_only image2d_t dst) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imageui(dst, at, read_imageui(src, (int2)(max(at.x - 1, 0), at.y))); }`;
  const { data } = (await run(`// @halo 1\n${source}`, input)).picture();
  expect(data).toEqual(input.data.map((value, i) => (i % width ? input.data[i - 1] : value)));
  await put('wide.tif', input);
  const refused = await answerOf(
    ['run', write('left.cl', source), '-i', 'wide.tif', '-o', 'left.tif', '--device', 'pocl'],
    { cwd: folder },
  );
  expect([refused.codes.at(-1), refused.timing, existsSync(at('left.tif'))]).toEqual([
    'tiles-impossible',
    undefined,
    false,
  ]);
});

test('a fault of the kernel is told as that, however large the picture', async () => {
  const side = 30_000;
  truncateSync(write('huge.raw', ''), side * side);
  const raw = { width: side, height: side, channels: 1, type: 'u8' };
  const codesOf = (source) =>
    run(source, at('huge.raw'), { raw }).catch(({ findings }) => findings.map(({ code }) => code));
  const source = 'kernel void k(global const uchar *src, global uchar *dst) { dst[get_global_id(0)] = src[FIRST]; }';
  expect(await codesOf(source)).toEqual(['definition-missing']);
  expect(await codesOf(source.replace('FIRST', '0'))).toEqual(['tiles-impossible']);
});

test('cores cover a picture once, and tiles keep within the longest sides', () => {
  const property = fc.property(
    extents(1, 50_000, 300),
    extents(0, 40),
    between(2 ** 24, 2 ** 26),
    (whole, halo, voxels) => {
      const longest = { x: 8192, y: 8192, z: 256 };
      const tiles = tilesOf(whole, coreOf(whole, halo, voxels, longest), halo);
      expect(tiles.reduce((sum, { core }) => sum + volumeOf(core.sizes), 0)).toBe(volumeOf(whole));
      expect(tiles.every(({ outer }) => SIDES.every((side) => outer.sizes[side] <= longest[side]))).toBe(true);
      expect(tiles.every(({ outer }) => volumeOf(outer.sizes) <= 2 * voxels)).toBe(true);
    },
  );
  fc.assert(property, { seed: 15, numRuns: 40 });
});
