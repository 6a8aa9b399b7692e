import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fileBinding } from '../../common/bindings/binding.ts';
import { writeImage } from '../../main/images/index.ts';
import { picture } from '../engine/engine.js';
import { runIn, startExporter, TARGETS } from './programs.js';

const { exported, expectSameAsRun, run, write, folder } = startExporter();

const noise = (width, height, channels) =>
  picture(width, height, {
    channels,
    valueAt: (x, y, channel) => (channel > 2 ? 255 : (x * 89 + y * y * 53 + channel * 101) % 256),
  });

/** Two pixels, 0 and 1, in implicit little-endian DICOM with a slope of 2 and an intercept of -1024. */
function dicom() {
  const words = (...values) => Buffer.from(Uint16Array.from(values).buffer);
  const element = (group, number, value) => [words(group, number, value.length, 0), Buffer.from(value)];
  const sizes = { 0x10: 1, 0x11: 2, 0x100: 16, 0x101: 16, 0x103: 0 };
  return Buffer.concat([
    ...[Buffer.alloc(128), Buffer.from('DICM'), words(2, 0x10), Buffer.from('UI\x12\x001.2.840.10008.1.2\0')],
    ...element(0x28, 4, 'MONOCHROME2 '),
    ...Object.entries(sizes).flatMap(([number, value]) => element(0x28, number, words(value))),
    ...[...element(0x28, 0x1052, '-1024 '), ...element(0x28, 0x1053, '2 '), ...element(0x7fe0, 0x10, words(0, 1))],
  ]);
}

/** Runs again what `run.sh` has built. */
const again = (to) => (['c', 'opencv'].includes(to) ? ['./program'] : ['sh', 'run.sh']);

describe.each(TARGETS)('a program for %s', (to) => {
  it('gives the bytes of run for every kind of argument and of pass, also on a picture of another size', async () => {
    const file = join(import.meta.dirname, 'everything.cl');
    const source = readFileSync(file, 'utf8');
    const options = { file, input: noise(12, 10, 3) };
    const program = await exported(to, source, options);
    expect(program.outputs).toHaveLength(16);
    await expectSameAsRun(program, source, options);

    const larger = { file, input: noise(17, 14, 3) };
    const replaceInput = async (width, height) => {
      const { data, ...shape } = noise(width, height, 3);
      const blueFirst = data.map((_, i) => data[i + 2 - 2 * (i % 3)]);
      await writeImage(join(program.folder, 'input/src.npy'), noise(width, height, 4));
      await writeImage(join(program.folder, 'input/src_2.npy'), { ...shape, data: blueFirst });
    };
    await replaceInput(17, 14);
    await expectSameAsRun(program, source, larger, again(to));

    await replaceInput(22, 14);
    expect(runIn(program.folder, ...again(to))).toMatchObject({
      status: 1,
      stderr: 'This cannot run: it takes narrow pictures.\n',
    });

    await writeImage(join(program.folder, 'input/src.npy'), noise(4, 4, 1));
    expect(runIn(program.folder, ...again(to))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('input/src.npy must hold rows of pixels of 4 x'),
    });
  });

  it("passes OpenCV's matrices, keeps hostile names and paths as text, and prints the log of a failed build", async () => {
    const header = write('it\'s "$(touch owned)" */ ??/\n%s%n/näme.h', '#define PLUS(a, b) ((a) + (b))\n');
    const maskPath = join(folder, '`touch owned`\\\n#error .npy');
    await writeImage(maskPath, noise(9, 5, 1));
    const source = `#include "näme.h"
      typedef struct { int class, new; } FILE_t;
      kernel void main_(global const uchar *lambda, int lambda_step, int lambda_offset,
                        global uchar *dst, int dst_step, int dst_offset, int dst_rows, int dst_cols,
                        global const uchar *np, int errno, float EOF, FILE_t device, int größe, int exp_) {
        const int x = get_global_id(0), y = get_global_id(1);
        if (x >= dst_cols || y >= dst_rows) return;
        dst[y * dst_step + dst_offset + x] = PLUS(lambda[y * lambda_step + lambda_offset + x], np[y * dst_cols + x])
          + errno * EOF + device.class - device.new + größe + exp_ + sizeof(TEXT) + TEXT[2] + TWICE(1);
      }`;
    const bindings = {
      lambda: 'input',
      np: fileBinding(maskPath),
      errno: '2',
      EOF: 'errno * 1.5',
      device: '[errno, 1]',
      größe: '1 +\n2',
      exp_: 'round(exp(EOF))',
    };
    const defines = { TEXT: String.raw`"a\"\\%n{0}é$(touch owned)"`, 'TWICE(x)': '(2 * x)' };
    const step = { source, file: join(header, '../"; touch owned; ".cl'), bindings, defines };
    const steps = [
      { ...step, name: 'über' },
      { ...step, name: 'off', enabled: false },
    ];
    const options = { input: noise(9, 5, 1) };
    const program = await exported(to, steps, options, join(folder, `$(touch owned) '${to}" ;`));
    await expectSameAsRun(program, steps, options);
    expect(program.outputs).toEqual([{ name: 'über.dst', file: 'über.dst.npy' }]);
    expect(runIn(folder, 'find', '.', '-name', 'owned').stdout).toBe('');
    expect(program.code).toContain('The pass off is left out');
    if (to === 'opencv') {
      expect(program.code).toMatch(/KernelArg::ReadOnlyNoSize\(my_lambda\),\s+KernelArg::WriteOnly\(dst\),\s+Kernel/);
      expect(program.code).toContain('kernel.run(2, global_size, nullptr, true)');
    }

    const kernelFile = program.files.find((file) => file.endsWith('.cl'));
    copyFileSync(write('broken.cl', '\nkernel void main_() { undeclared = 1; }'), join(program.folder, kernelFile));
    const failed = runIn(program.folder, ...again(to));
    expect(failed.status).toBe(1);
    expect(failed.stderr).toMatch(/build.* failed[^]*\.cl:2:\d+.*undeclared/);
    expect(runIn(program.folder, ...again(to), 'no such card').stderr).toContain('device named no such card');
  });
});

it('follows a setting that is changed in the program, through definitions, weights and sizes', async () => {
  const file = join(import.meta.dirname, '../../kernels/gaussian.cl');
  const source = readFileSync(file, 'utf8');
  const input = noise(21, 11, 3);
  const program = await exported('c', source, { file, input, bindings: { sigma: '3' } });
  expect(program.code.match(/sigma = 3\.0;/g)).toHaveLength(1);
  writeFileSync(program.main, program.code.replace('sigma = 3.0;', 'sigma = 0.5;'));
  await expectSameAsRun(program, source, { file, input, bindings: { sigma: '0.5' } });
});

it('refuses a setting that would change what was worked out at export', async () => {
  const source = `// @let a = 1
    // @let b = 2
    // @let c = 3
    // @let d = 255
    // @let e = 1
    // @arg scale = exp(a)
    // @arg weights = gaussian(b, 1)
    // @arg pairs = array(c, [i, c])
    // @arg src = input(range(0, d))
    // @pass all all
    // @when e
    kernel void all(global const float *src, global double *dst, double scale, constant double *weights, constant int2 *pairs) {
      dst[get_global_id(0)] = src[get_global_id(0)] * scale * weights[1] * pairs[2].y;
    }`;
  const options = { input: noise(4, 4, 1) };
  const program = await exported('pyopencl', source, options);
  await expectSameAsRun(program, source, options);
  const refusals = [...'abcde'].map((name) => {
    writeFileSync(program.main, program.code.replace(new RegExp(`^    ${name} = .*`, 'm'), `    ${name} = 0`));
    return runIn(program.folder, ...again('pyopencl')).stderr;
  });
  expect(refusals.map((text) => /^.*?(?= was| no longer)/.exec(text)?.[0])).toEqual([
    'scale',
    'weights',
    'pairs',
    'src',
    'The @when of run_all',
  ]);
  expect(refusals[1]).toBe('weights was worked out with b = 2. For another value, export again.\n');
});

it("gives a DICOM file's rescaled values, from the file and from an earlier pass", async () => {
  const source = `// @pass copy copy
    // @arg dst = output(stored)
    kernel void copy(global const ushort *src, global ushort *dst) { dst[get_global_id(0)] = src[get_global_id(0)]; }
    // @pass units units
    // @arg first = original(rescaled)
    // @arg second = copy.dst(rescaled)
    // @arg stored = copy.dst
    // @arg by = [slope(stored), intercept(stored)]
    // @arg dst = output(rgb)
    kernel void units(global const float *first, global const short *second, global const ushort *stored, float2 by, global float *dst) {
      const int i = get_global_id(0);
      vstore3((float3)(first[i], second[i], stored[i] * by.x + by.y), i, dst);
    }`;
  const options = { input: write('ct.dcm', dicom()) };
  await expectSameAsRun(await exported('c', source, options), source, options);
  expect(await (await run(source, options)).values()).toEqual([-1024, -1024, -1024, -1022, -1022, -1022]);
});

it('takes what the earlier pages of a stack have left as an input', async () => {
  const source = `// @arg before = previous(dst, input)
    kernel void sum(global const float *src, global const float *before, global float *dst) {
      dst[get_global_id(0)] = before[get_global_id(0)] + src[get_global_id(0)];
    }`;
  const stack = join(folder, 'stack.npy');
  runIn(
    folder,
    '/usr/bin/python3',
    '-c',
    'import numpy; numpy.save("stack.npy", numpy.arange(18, dtype="u1").reshape(3, 2, 3, 1))',
  );
  const options = { input: { kind: 'file', path: stack, page: 2 } };
  const program = await exported('c', source, options);
  expect(program.files).toContain('input/before.npy');
  await expectSameAsRun(program, source, options);
});
