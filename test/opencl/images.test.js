import { expect, it } from 'vitest';
import { Image, Program } from '../../main/opencl/index.ts';
import { openPocl } from './fixtures.js';

const context = await openPocl();
const counting = (length) => Float32Array.from({ length }, (_, i) => i);

const SIDES = {
  image1d_t: { width: 24 },
  image1d_buffer_t: { width: 24 },
  image1d_array_t: { width: 6, height: 4 },
  image2d_array_t: { width: 3, height: 4, depth: 2 },
  image3d_t: { width: 3, height: 4, depth: 2 },
};

const PLACES = [
  'get_global_id(0)',
  '(int2)(get_global_id(0), get_global_id(1))',
  '(int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0)',
];

const kernelFor = ([type, sides]) => {
  const place = PLACES[Object.keys(sides).length - 1].replace(/^g/, '(int)g');
  return `kernel void twice_${type}(read_only ${type} src, write_only ${type} dst) {
    write_imagef(dst, ${place}, 2 * read_imagef(src, ${place}));
  }`;
};
const program = await Program.fromSource(Object.entries(SIDES).map(kernelFor).join('\n'), { on: context });

it.each(Object.entries(SIDES))('an %s is written, worked on, copied and filled', async (type, sides) => {
  const src = await context.createImage('rw', { ...sides, data: counting(24) }, type);
  const dst = await context.createImage('rw', { ...sides, type: 'f32' }, type);
  expect(await dst.read()).toEqual(new Float32Array(24));
  await program.createKernel(`twice_${type}`).setArgs(src, dst).run(Object.values(sides));
  await context.queue.copyImage(dst, src);
  expect(await src.read()).toEqual(counting(24).map((value) => 2 * value));
  await src.fill([7], { x: 1, y: 0, width: 2, height: 1, depth: 1 });
  expect([...(await src.read()).subarray(0, 4)]).toEqual([0, 7, 7, 6]);
});

it('a part of a volume is read, and one outside it is refused', async () => {
  const image = await context.createImage('r', { ...SIDES.image3d_t, data: counting(24) }, 'image3d_t');
  const rect = { x: 1, y: 2, z: 1, width: 2, height: 2 };
  expect([...(await image.read({ rect }))]).toEqual([19, 20, 22, 23]);
  await expect(image.read({ rect: { ...rect, depth: 2 } })).rejects.toThrow('2 slices from 1 on are not a part');
  expect(() => program.createKernel('twice_image2d_array_t').set('src', image)).toThrow(
    /image2d_array_t, not an image3d_t/,
  );
});

it('an image1d_buffer_t shares the bytes of its buffer', async () => {
  const buffer = await context.createBuffer('rw', counting(4));
  const image = new Image(context, 'image1d_buffer_t', buffer, { order: 'R', type: 'FLOAT' });
  await buffer.write(Float32Array.of(9), 4);
  expect([...(await image.read())]).toEqual([0, 9, 2, 3]);
});
