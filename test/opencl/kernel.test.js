import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { LocalMemory, Matrix, Program } from '../../main/opencl/index.ts';
import { expectRefusal, openPocl, thrownBy } from './fixtures.js';

const context = await openPocl();
const program = await Program.fromSource(
  `typedef float real;
   typedef enum { OFF, ON } Switch;
   typedef struct { uchar flag; float3 tint; short taps[2]; } Tone;
   typedef struct __attribute__((packed)) { uchar tag; int count; } Tight;
   kernel void values(global double *out, uchar byte, long big, real gain, int3 v, Switch on, Tone tone, Tight tight) {
     double all[] = { byte, big % 1000, gain, v.z, on, tone.flag, tone.tint.z, tone.taps[1], tight.count };
     for (int i = 0; i < 9; i++) out[i] = all[i];
   }
   typedef struct { int all[301]; } Long;
   kernel void ends(Long first, global int *out, char last) { out[0] = first.all[0]; out[1] = first.all[300]; out[2] = last; }
   kernel void sizes(global int *out) {
     out[0] = get_work_dim();
     for (int d = 0; d < 3; d++) out[1 + d] = get_global_size(d);
   }
   __attribute__((reqd_work_group_size(4, 2, 1))) kernel void fixed(global int *out) { *out = get_global_size(0); }
   kernel void memory(global int *in, global int *out, local int *tile, write_only image2d_t image) { *out = *in; }
   kernel void twice(global const uchar *src, int src_step, int src_offset,
                     global uchar *dst, int dst_step, int dst_offset, int rows, int cols) {
     int x = get_global_id(0), y = get_global_id(1);
     if (x >= cols || y >= rows) return;
     ((global short *)(dst + dst_offset + y * dst_step))[x] = 2 * ((global const short *)(src + src_offset + y * src_step))[x];
   }`,
  { on: context },
);

describe('arguments', async () => {
  const out = await context.createBuffer('w', 72);
  const tone = { taps: [1, -2], flag: true, tint: [0, 0, 0.25] };
  const named = { out, byte: 255, big: 2n ** 60n, gain: 0.5, v: [1, 2, -3], on: 1, tone, tight: [1, 77] };
  const EXPECTED = [255, 976, 0.5, -3, 1, 1, 0.25, -2, 77];
  const results = async (kernel) => (await kernel.runTask(), [...(await out.read(Float64Array))]);

  it('converts values set in order, by name or by index to the types of the signature', async () => {
    expect(await results(program.createKernel('values').setArgs(...Object.values(named)))).toEqual(EXPECTED);
    const kernel = program.createKernel('values').setNamed(named);
    expect(await results(kernel)).toEqual(EXPECTED);
    const gain = Float32Array.of(8);
    expect([kernel.set(3, gain), kernel.set('v', 6)]).toEqual([4, 5]);
    gain[0] = 0;
    expect(await results(kernel)).toEqual(EXPECTED.with(2, 8).with(3, 6));
  });

  it.each([
    [{ byte: 256 }, /uchar byte .*0 to 255/],
    [{ byte: 1.5 }, /not a whole number/],
    [{ byte: '1' }, /takes a number, not the text "1"/],
    [{ byte: undefined }, /not undefined/],
    [{ gain: out }, /real gain takes a number, not a Buffer/],
    [{ gain: Float64Array.of(1) }, /takes 4 bytes/],
    [{ gain: Int32Array.of(1) }, /not an Int32Array/],
    [{ v: [1, 2] }, /takes 3 numbers/],
    [{ tone: { flag: 1 } }, /fields flag, tint, taps, not flag/],
    [{ out: 0 }, /takes a Buffer, not 0/],
    [{ nonesuch: 1 }, /no parameter "nonesuch".*out, byte/],
  ])('refuses %o and changes nothing', async (wrong, words) => {
    const kernel = program.createKernel('values').setNamed(named);
    await expectRefusal(() => kernel.setNamed({ on: 0, ...wrong }), 'driver-refused-argument', words);
    expect(await results(kernel)).toEqual(EXPECTED);
  });

  it('checks the number, kind and access of memory', async () => {
    const kernel = program.createKernel('memory');
    const [readOnly, image] = [
      await context.createBuffer('r', 4),
      await context.createImage('r', { width: 1, height: 1 }),
    ];
    const refused = (work, words) => expectRefusal(work, 'driver-refused-argument', words);
    await refused(() => kernel.setArgs(readOnly, out, new LocalMemory(4)), /takes 4 arguments, not 3/);
    await refused(() => kernel.set('in', out), /in is read, but was given write-only/);
    await refused(() => kernel.set('out', readOnly), /out is written, but was given read-only/);
    await refused(() => kernel.set('image', image), /image is written/);
    await refused(() => kernel.set('image', out), /takes an Image2D/);
    await refused(() => kernel.set('tile', 64), /takes a LocalMemory/);
    await refused(() => kernel.set(4, 0), /no parameter 4/);
    await refused(() => kernel.setNamed({ in: readOnly, out }).runTask(), /tile has not been set/);
  });
});

describe('matrices', () => {
  it('passes regions by step and offset, with the columns scaled', async () => {
    const data = Int16Array.from({ length: 24 }, (_, i) => i);
    const source = await context.createMatrix({ width: 4, height: 3, channels: 2, data });
    const target = await context.createMatrix({ width: 3, height: 2, channels: 2, depth: 1 });
    const [from, to] = [
      source.region({ x: 2, y: 1, width: 2, height: 2 }),
      target.region({ x: 1, y: 0, width: 2, height: 2 }),
    ];
    const kernel = program
      .createKernel('twice')
      .setArgs(from.readOnly({ parts: 'no-size' }), to.writeOnly({ wscale: 2 }));
    await kernel.run([4, 2], { round: 'opencv' });
    expect([...(await target.read())]).toEqual([0, 0, 24, 26, 28, 30, 0, 0, 40, 42, 44, 46]);

    await from.write(new Int16Array(8).fill(-1));
    expect(kernel.set('dst', to)).toBe(8);
    await kernel.run([4, 2]);
    expect([...(await to.read())]).toEqual([-2, -2, 28, 30, -2, -2, 44, 46]);
    from.dispose();
    expect(source.buffer.disposed).toBe(false);
  });

  it('refuses a matrix that does not suit the parameters or its buffer', async () => {
    const matrix = await context.createMatrix({ width: 2, height: 2 });
    const kernel = program.createKernel('twice');
    await expectRefusal(() => kernel.setArgs(matrix, matrix), 'driver-refused-argument', /src .*4 integers.*no-size/);
    await expectRefusal(
      () => kernel.set('src', matrix.writeOnly({ parts: 'pointer' })),
      'driver-refused-argument',
      /is read/,
    );
    const tall = { rows: 3, cols: 2, channels: 1, type: 'u8' };
    await expectRefusal(() => new Matrix(matrix.buffer, tall), 'driver-refused-transfer', /buffer of 4 bytes/);
  });
});

describe("ICL's images", () => {
  it.each([Uint8Array, Int16Array, Int32Array, Float32Array].map((type, depth) => [depth, type]))(
    'holds depth %i in 1 and 4 channels',
    async (depth, Samples) => {
      for (const channels of [1, 4]) {
        const data = Samples.from({ length: 2 * channels }, (_, i) => i - 1.5);
        expect(await (await context.createImage('r', { width: 2, height: 1, depth, channels, data })).read()).toEqual(
          data,
        );
      }
    },
  );

  it.each([
    [{ depth: 4 }, 'driver-refused-image', /no images of f64/],
    [{ depth: 5 }, 'object-misused', /no depth "5"/],
    [{ channels: 3 }, 'driver-refused-image', /3 channels/],
    [{ depth: 3, data: new Int32Array(1) }, 'driver-refused-transfer', /Float32Array of 1/],
    [{ data: new Uint8Array(4) }, 'driver-refused-transfer', /take 1 bytes/],
  ])('refuses %o', (pixels, code, words) =>
    expectRefusal(() => context.createImage('r', { width: 1, height: 1, ...pixels }), code, words),
  );
});

describe('running', async () => {
  const out = await context.createBuffer('rw', 16);
  const kernel = program.createKernel('sizes').setArgs(out);
  const seen = async (run) => (await run, [...(await out.read(Int32Array))]);

  it.each([
    [65, {}, [1, 65, 1, 1]],
    [65, { round: 'local' }, [1, 65, 1, 1]],
    [65, { round: 'opencv' }, [1, 128, 1, 1]],
    [[257, 9], { round: 'opencv' }, [2, 512, 16, 1]],
    [[9, 1, 5], { round: 'opencv' }, [3, 16, 1, 8]],
    [[9, 1], { round: 'opencv', local: [4, 2] }, [2, 12, 2, 1]],
  ])('launches %j with %j as %j', async (global, options, expected) => {
    expect(await seen(kernel.run(global, options))).toEqual(expected);
  });

  it('rounds up to the least multiple of the local size', async () => {
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 999 }), fc.constantFrom(1, 7), async (size, local) => {
      const [, global] = await seen(kernel.run(size, { local: [local], round: 'local' }));
      return global % local === 0 && global >= size && global < size + local;
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it("reads ICL's zeros as fewer dimensions, and runs a task on a chosen queue", async () => {
    expect(await seen(kernel.apply(5, 3, 0))).toEqual([2, 5, 3, 1]);
    const queue = context.createQueue();
    const task = kernel.runTask(queue);
    expect(await seen(queue.finish())).toEqual([1, 1, 1, 1]);
    expect((await task).ms).toBeGreaterThan(0);
    queue.dispose();
  });

  it('honours a required size, and gives the numbers when a local size is refused', async () => {
    const fixed = program.createKernel('fixed').setArgs(out);
    expect((await seen(fixed.run([5, 2], { round: 'local' })))[0]).toBe(8);
    const refused = (work, words) => expectRefusal(work, 'driver-refused-launch', words);
    await refused(() => fixed.run([8, 8], { local: [8, 8] }), /is not the 4 × 2 × 1/);
    await refused(() => kernel.run([10, 4], { local: [4, 4] }), /4 × 4 does not divide the global size 10 × 4/);
    await refused(() => kernel.run([512, 512], { local: [512, 512] }), /work-items/);
  });
});

describe('programs', () => {
  const SOURCE = '#include "a.h"\n#include <b.h>\nkernel void k(global T *out) { *out = A + B + C; }';

  function project() {
    const folder = mkdtempSync(join(tmpdir(), 'kernelscope with spaces '));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    mkdirSync(join(folder, 'more'));
    const write = (name, text) => writeFileSync(join(folder, name), text);
    write('k.cl', `\ufeff${SOURCE.replaceAll('\n', '\r\n')}`);
    write('a.h', '#define A 100');
    write('more/b.h', '#define B 20');
    const options = { on: program, defines: { T: 'unsigned int' }, options: `-D C=3 -I "${join(folder, 'more')}"` };
    return { write, build: (more) => Program.fromFile(join(folder, 'k.cl'), { ...options, ...more }) };
  }

  it("builds a file on a parent's memory, and builds again only when something in it changed", async () => {
    const { write, build } = project();
    const out = await context.createBuffer('w', 4);
    const outcome = async (building) => {
      const built = await building;
      await built.createKernel('k').setArgs(out).runTask();
      built.dispose();
      return [(await out.read(Uint32Array))[0], built.cached];
    };
    expect(await outcome(build())).toEqual([123, false]);
    expect(await outcome(build())).toEqual([123, true]);
    write('a.h', '#define A 200');
    expect(await outcome(build())).toEqual([223, false]);
    expect(await outcome(build({ defines: { T: 'uint', C: 4 } }))).toEqual([224, false]);
  });

  it("reports errors on the file's own lines, and files that are missing", async () => {
    const { build } = project();
    expect((await thrownBy(() => build({ defines: {} }))).log).toMatch(/k\.cl:3:.*'T'/);
    expect((await thrownBy(() => build({ options: '' }))).findings).toMatchObject([{ line: 2 }]);
    await expectRefusal(() => Program.fromFile('nonesuch.cl'), 'file-unreadable', /nonesuch\.cl/);
  });
});

it('passes a struct of over a kilobyte, and what follows it, to the bit', async () => {
  // Taken two at a time, these are signalling NaNs.
  const all = Array(301).fill(0x7ff00001);
  const out = await context.createBuffer('w', 12);
  await program.createKernel('ends').setArgs({ all }, out, -7).runTask();
  expect([...(await out.read(Int32Array))]).toEqual([0x7ff00001, 0x7ff00001, -7]);
});
