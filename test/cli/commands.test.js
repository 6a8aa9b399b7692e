import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { targetRequest } from '../../main/engine/target.ts';
import { readImage, writeImage } from '../../dist/index.js';
import { picture, scratchFolder } from '../engine/engine.js';
import { answerOf, kernelscope } from './command.js';

const { folder: cwd, write } = scratchFolder();
const words = (line) => line.split(' ').filter(Boolean);
const samplesOf = async (name) => [...(await readImage(join(cwd, name))).data];

beforeAll(async () => {
  await writeImage(join(cwd, 'in.npy'), picture(4, 2));
  write('include/bias.h', '#define BIAS 100');
  write(
    'two.cl',
    `#include "bias.h"
kernel void idle(void) {}
kernel void scale(global const uchar *src, global uchar *dst, global uint *count, int width, float gain) {
  int i = get_global_id(1) * width + get_global_id(0);
  dst[i] = src[i] * gain + BIAS + MORE;
  if (atomic_inc(count) == 0) printf("<group of %d>\\033[2J\\n", (int)get_local_size(0));
}`,
  );
  const project = { version: 1, input: { file: 'in.npy' }, steps: [{ name: 'a', library: 'threshold' }] };
  write('own.kernelscope.json', JSON.stringify(project));
  write('broken.cl', 'kernel void broken(global int *out) {\n  *out = 1\n}');
});

const SCALE = 'two.cl -i in.npy --kernel scale -I include -D MORE=1 --arg count=output(1)';

describe('run', () => {
  test('takes every option of the launch and the build, and saves each output', async () => {
    const line = `run ${SCALE} --arg gain=2 --global 2,2 --local 2,1 --offset 2,0 --round exact --device cpu --timeout 60`;
    const { status, stdout } = await kernelscope(words(`${line} -o out/dst.npy -o count=count.npy`), { cwd });
    expect(status).toBe(0);
    expect(await samplesOf('out/dst.npy')).toEqual([0, 0, 105, 107, 0, 0, 113, 115]);
    expect(await samplesOf('count.npy')).toEqual([4]);
    expect(stdout).toMatch(/^<group of 2>\uFFFD\[2J\nscale ran in [\d.]+ ms on .+\n +dst +4×2.* → out\/dst\.npy\n/);
  });

  test('with --json prints one object, whatever the kernel prints', async () => {
    const answer = await answerOf(words(`run ${SCALE} --arg gain=0.5f`), { cwd });
    expect(answer).toMatchObject({ ok: true, status: 0, stderr: '', codes: [] });
    expect(answer.printed).toContain('<group of');
    expect(answer.timing.kernelMs.median).toBeGreaterThan(0);
    expect(answer.arguments.map(({ name, type, binding }) => [name, type, binding])).toEqual([
      ['src', 'global const uchar *', 'input'],
      ['dst', 'global uchar *', 'output'],
      ['count', 'global uint *', 'output(1)'],
      ['width', 'int', 'width'],
      ['gain', 'float', '0.5f'],
    ]);
  });

  test('a bare --arg reaches each step that has it, also from a header', async () => {
    const steps = ['gaussian', 'unsharp-mask', 'watershed'].map((library, i) => ({ name: `s${i}`, library }));
    write('three.kernelscope.json', JSON.stringify({ version: 2, steps }));
    const { passes } = await targetRequest(join(cwd, 'three.kernelscope.json'), { bindings: { sigma_z: '3' } });
    expect(passes.map(({ bindings }) => bindings)).toEqual([{ sigma_z: '3' }, { sigma_z: '3' }, {}]);
  });

  test('a pipeline that fails on the way saves no earlier output as its result', async () => {
    const steps = [
      { name: 'a', library: 'threshold' },
      { name: 'b', library: 'median', bindings: { shape: 'disk' } },
    ];
    write('cut.kernelscope.json', JSON.stringify({ version: 2, steps }));
    const line = 'run cut.kernelscope.json -i in.npy -o cut.npy -o a.dst=first.npy -o b.dst=second.npy';
    const answer = await answerOf(words(line), { cwd });
    expect(answer.findings).toMatchObject([{ message: 'shape cannot be `disk`.', fix: 'Use one of SQUARE, DISC.' }]);
    expect(['cut', 'first', 'second'].filter((name) => existsSync(join(cwd, `${name}.npy`)))).toEqual(['first']);
  });

  test('words an error as a compiler would, and writes nothing', async () => {
    const { status, stdout, stderr } = await kernelscope(words('run broken.cl -i in.npy -o never.npy'), { cwd });
    expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
    expect(stderr).toMatch(/^broken\.cl:2:\d+: error: .*;.*\n {2}fix: .+\n$/);
    expect(existsSync(join(cwd, 'never.npy'))).toBe(false);
  });
});

test('args shows what is inferred and what is missing, without running', async () => {
  const { status, stdout, stderr } = await kernelscope(words(`args ${SCALE}`), { cwd });
  expect(stdout).toMatch(/^kernel scale\n +src +global const uchar \* +input +inferred +4×2 grey u8\n/);
  expect(stdout).toMatch(/gain +float +\? +unbound\n +global size .* 4×2\n/);
  expect(stderr).toMatch(/^two\.cl:3: error: gain .*\[argument-unbound]/);
  expect(status).toBe(1);
});

test('devices lists limits and image formats, and marks the default', async () => {
  const env = { POCL_DEVICES: 'basic pthread' };
  const [{ stdout }, { devices, preferred }] = await Promise.all([
    kernelscope(['devices', '--formats'], { env }),
    answerOf(['devices'], { env }),
  ]);
  expect(devices.filter(({ platform }) => /Portable/.test(platform.name))).toHaveLength(2);
  for (const { index, name } of devices) expect(stdout).toContain(`${index}: ${name} (`);
  expect(stdout).toContain(`${devices[preferred].name} (${devices[preferred].type}, the default)`);
  expect(stdout).toContain(`${devices[0].limits.workGroupSize} work-items`);
  expect(stdout).toMatch(/RGBA: .*UNORM_INT8/);
});

test.each([
  ['', 2, 'usage'],
  ['rnu two.cl', 2, 'usage'],
  ['run', 2, 'usage'],
  ['run two.cl --arg gain', 2, 'usage'],
  ['run two.cl --timeout 0', 2, 'usage'],
  ['run two.cl --round up', 2, 'usage'],
  ['run two.cl -i in.npy -o in.npy', 2, 'usage'],
  ['run own.kernelscope.json -o in.npy', 2, 'usage'],
  ['run two.cl --arg gain=file("other.npy") -o other.npy', 2, 'usage'],
  ['check two.cl -i in.npy -i other.npy', 2, 'usage'],
  ['args two.cl -i in.npy -i other.npy', 2, 'usage'],
  ['profile two.cl -i in.npy other.npy', 2, 'usage'],
  ['tune two.cl -i in.npy --input=other.npy', 2, 'usage'],
  ['export two.cl -i in.npy --to c -o one -o two', 2, 'usage'],
  ['run two.cl --arg gain=1 --arg gain=2', 2, 'usage'],
  ['run two.cl -i in.npy --tolerance 1', 2, 'usage'],
  ['run two.cl -i in.npy -o out.doc', 2, 'format-unwritable'],
  ['run absent.cl -i in.npy', 2, 'file-unreadable'],
  ['run in.npy', 2, 'file-unreadable'],
  ['run two.cl -i absent.png', 2, 'file-unreadable'],
  ['run two.cl -i in.npy --device abacus', 1, 'device-not-found'],
  ['run two.cl -i in.npy', 1, 'include-not-found'],
])('`%s --json` ends with %i and one object that says why', async (line, status, code) => {
  const answer = await answerOf(words(line), { cwd });
  expect(answer).toMatchObject({ ok: false, status, codes: [code], arguments: [] });
  expect(answer.findings[0].fix).toMatch(/\w/);
});

test('--help lists the commands and exit statuses, and each command has its own', async () => {
  const [all, run] = await Promise.all([kernelscope(['--help']), kernelscope(['run', '--help'])]);
  expect([all.status, run.status]).toEqual([0, 0]);
  expect(all.stdout).toMatch(/devices[^]*args[^]*run[^]*Exit status: 0/);
  const options =
    '--kernel --arg --global --local --offset --round -D -I --device --timeout --expect --tolerance --json';
  for (const option of words(options)) expect(run.stdout).toMatch(new RegExp(`^ +${option}\\b`, 'm'));
  expect(run.stdout).toContain('sampler(linear');
});

test.runIf(existsSync('/dev/full'))('an answer that a full disk has not taken is a failure', async () => {
  const { status, stderr } = await kernelscope(['list', '--json'], { under: ['sh', '-c', '"$@" > /dev/full', 'sh'] });
  expect([status, stderr]).toEqual([1, expect.stringContaining('no space left')]);
});
