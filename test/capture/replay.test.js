import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseBinding } from '../../common/bindings/binding.ts';
import { valueBinding } from '../../common/capture/project/launch-project.ts';
import { planByValue } from '../../common/plan/by-value.ts';
import { planHex } from '../../common/plan/exact-bytes.ts';
import { C_NAMES, layoutOf } from '../../common/plan/layout.ts';
import { Engine } from '../../main/index.ts';
import { scratchFolder } from '../engine/engine.js';
import { compiled, faultsAmong, PYTHON } from './programs.js';

const { folder } = scratchFolder();
const moved = join(folder, 'moved');
const engine = new Engine();
afterAll(() => engine.dispose());

let program, captured;
let printed = '';
beforeAll(async () => {
  program = compiled('arguments.c', folder);
  const output = (text) => (printed += text);
  captured = await engine.capture([program], { folder: join(folder, 'taken'), cwd: folder, output });
  renameSync(join(folder, 'taken'), moved);
});

const projectOf = (number) => join(moved, captured.launches[number - 1].project);
const bindingsOf = (number) =>
  JSON.parse(readFileSync(projectOf(number), 'utf8').replace(/\.\.\/contents\/\w+/g, 'F')).steps[0].bindings;

test('the program computes, prints and ends as it does alone, and draws no warning', () => {
  const alone = spawnSync(program, { cwd: folder, encoding: 'utf8' });
  expect([printed, captured.ending]).toEqual([alone.stdout, { status: 3 }]);
  expect(faultsAmong(captured.findings)).toEqual([]);
});

test('every launch gives the same bytes from the moved folder alone', async () => {
  const { ok, launches, findings } = await engine.replay(moved);
  for (const { number } of launches) expect(Object.values(bindingsOf(number)).join()).toContain('after=');
  expect(findings).toEqual([]);
  expect(launches.map(({ kernel, identical }) => identical && kernel)).toEqual(
    'toned shift shift through swap sample shift thirds'.split(' '),
  );
  expect(ok).toBe(true);
});

test('everything is stated, and buffers have the shape of their pictures', () => {
  expect(bindingsOf(1)).toMatchObject({
    from: 'bytes("F.bin", 80, 48)',
    w: '80',
    none: 'null',
    spare: 'local(bytes=7)',
  });
  expect(bindingsOf(2).to).toBe('bytes("F.bin", 80, 48, from=15360, count=15360, after="F.bin")');
  expect(bindingsOf(3).to).toBe('same(from)');
  expect(bindingsOf(4).second).toBe('same(first, from=512, count=1024)');
  expect(bindingsOf(5).from).toBe('bytes("F.bin", 80, 48, rgb, u8)');
  expect(bindingsOf(6)).toMatchObject({
    from: 'bytes("F.bin", 30, 20, format="RGBA SNORM_INT8")',
    sampler: 'sampler(nearest, repeat, normalized)',
  });
});

test('a project gives the launch’s picture, and another width changes no byte', async () => {
  const result = await engine.run(projectOf(7));
  expect(result.picture()).toMatchObject({
    width: 80,
    height: 48,
    data: Float32Array.from({ length: 3840 }, (_, i) => (i % 199) + 1.5),
  });
  const { to } = JSON.parse(readFileSync(projectOf(7), 'utf8')).steps[0].bindings;
  const wider = await engine.run(projectOf(7), undefined, {
    args: { to: to.replace('80, 48', '100').replaceAll('..', moved) },
  });
  expect(wider.picture()).toMatchObject({ width: 100, height: 38 });
  expect(wider.findings.map(({ code }) => code)).toContain('expectation-met');
});

test('an edited header shows in the launches that use it, by how much, unless that is tolerated', async () => {
  const edited = join(folder, 'edited');
  cpSync(moved, edited, { recursive: true });
  writeFileSync(join(edited, 'sources/1/gain.h'), '#define GAIN 2.01f\n');
  const { ok, launches, findings } = await engine.replay(edited, { launches: [[1, 2]] });
  expect([ok, ...launches.map(({ identical }) => identical)]).toEqual([false, false, true]);
  expect(launches[0].differences).toEqual([{ argument: 'to', values: 3820, largest: expect.closeTo(0.198, 3) }]);
  expect(findings).toMatchObject([{ severity: 'error', code: 'replay-differs', argument: 'to' }]);
  expect((await engine.replay(edited, { kernels: ['ton*'], tolerance: 0.2 })).ok).toBe(true);
});

test.each([
  ['bytes("F", 1000, 1000)', 'there are 15360'],
  ['bytes("F", from=15360)', 'no part of 15360'],
  ['bytes("missing.bin")', 'no such file'],
  ['bytes(3)', 'a path in quotes'],
  ['same(from, from=4, count=8)', 'not aligned'],
  ['hex("00")', 'cannot take the bytes of a value'],
])('%s is refused', async (binding, words) => {
  const [, file] = /"\.\.(.*?)"/.exec(JSON.parse(readFileSync(projectOf(7), 'utf8')).steps[0].bindings.from);
  await expect(
    engine.run(projectOf(7), undefined, { args: { to: binding.replace('F', moved + file) } }),
  ).rejects.toThrow(words);
});

test('an image format that the driver refuses is named, with those that it has', async () => {
  const { from } = JSON.parse(readFileSync(projectOf(6), 'utf8')).steps[0].bindings;
  const args = { from: from.replace('RGBA SNORM_INT8', 'RG SNORM_INT16').replace('..', moved) };
  await expect(engine.run(projectOf(6), undefined, { args })).rejects.toThrow('has no RG SNORM_INT16 images');
});

test('any bytes of a scalar come back from its binding', () => {
  const edges = ['00', '80', '7f', 'ff', 'f0', '01'];
  const byte = fc.oneof(
    fc.constantFrom(...edges),
    fc.nat(255).map((each) => each.toString(16).padStart(2, '0')),
  );
  const property = fc.property(
    fc.constantFrom(...Object.values(C_NAMES)),
    fc.array(byte, { minLength: 8, maxLength: 8 }),
    (scalar, bytes) => {
      const type = { kind: 'scalar', scalar };
      const layout = layoutOf(type);
      const value = bytes.slice(0, layout.size).join('');
      const text = valueBinding(value, type);
      const { digits, expression } = parseBinding(text);
      const scope = { value: () => undefined, aside: (work) => work() };
      const planned = digits
        ? planHex(digits, layout)
        : planByValue({ name: 'x', chosen: { text }, layout }, expression, scope);
      expect(Buffer.from(planned.bytes).toString('hex')).toBe(value);
    },
  );
  fc.assert(property, { seed: 17, numRuns: 3000 });
});

test('OpenCV’s pooled buffers and regions replay, and show at the width of their rows', async () => {
  const script = `
import cv2, numpy as np
whole = cv2.UMat(np.arange(6000, dtype="u1").reshape(60, 100))
cv2.threshold(cv2.UMat(whole, (5, 40), (8, 70)), 100, 255, cv2.THRESH_BINARY)[1].get()`;
  const taken = join(folder, 'opencv');
  const env = { ...process.env, OPENCV_OPENCL_DEVICE: ':CPU:' };
  const { launches, findings } = await engine.capture([PYTHON, '-c', script], {
    folder: taken,
    env,
    output: () => undefined,
  });
  expect(faultsAmong(findings)).toEqual([]);
  expect((await engine.replay(taken)).launches).toMatchObject([{ kernel: 'threshold', identical: true }]);
  expect((await engine.run(join(taken, launches[0].project))).picture()).toMatchObject({ width: 62, height: 35 });
});
