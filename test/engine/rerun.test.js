// A program's call that only turns a dial takes a short way, and must give what a whole job gives.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { forkLauncher } from '../../main/engine/fork-launcher.ts';
import { stateOf } from '../../main/files/stamp.ts';
import { writeImage } from '../../main/images/index.ts';
import { SEED } from '../bindings/samples.js';
import { picture, scratchFolder, startEngine } from './engine.js';

const calls = [];
const launcher = (options) => {
  const host = forkLauncher(options);
  return { ...host, send: (message) => (message.m === 'put' || calls.push(message.m), host.send(message)) };
};
const { engine, requestOf } = startEngine({ launcher });
const { folder, write } = scratchFolder();

async function call(source, options) {
  const { ok, findings, passes, printed, results } = await engine.runAndDeliver(requestOf(source, options), {}, []);
  const data = results?.get('dst')?.picture.data;
  const told = findings.map(({ code, message }) => ({ code, message }));
  return { isShort: calls.at(-1) === 'rerun', seen: { ok, told, rows: passes[0]?.arguments, printed, data } };
}

/** A file counts as unchanged only once its times could tell of a change. */
const settled = (...paths) => expect.poll(() => paths.every((path) => stateOf(path).isSettled)).toBe(true);

test('whichever numbers change, and whatever follows from them', async () => {
  const source = `
    // @arg twice = 2 * followed
    // @arg hidden = DEFINED
    // @when switching < 3
    kernel void sum(global const float *src, global float *dst, float gain, float limit, float followed, float twice,
                    float defining, float hidden, float switching, int whole) {
      int i = get_global_id(1) * 2 + get_global_id(0);
      if (i < limit) dst[i] = gain * (src[i] + twice + hidden + whole);
      if (!i) printf("%d\\n", (int)gain);
    }`;
  const names = ['gain', 'limit', 'followed', 'defining', 'switching', 'whole'];
  const name = fc.oneof(fc.constantFrom('gain', 'limit'), fc.constantFrom(...names));
  const text = fc.constantFrom('0', '1', '2', '4', '0', '1', '2', '4', '0.5f', '1e99', 'width');
  const options = { input: engine.holdPixels(picture(2, 2, { type: 'f32' })), defines: { DEFINED: 'defining' } };
  const usual = Object.fromEntries(names.map((each) => [each, '2']));
  let short = 0;
  for (const changes of fc.sample(fc.array(fc.tuple(name, text), { maxLength: 3 }), { seed: SEED, numRuns: 40 })) {
    const series = [0, 1, 2, 3].map((count) => ({ ...usual, ...Object.fromEntries(changes.slice(0, count)) }));
    const turned = [];
    for (const bindings of series) turned.push(await call(source, { ...options, bindings }));
    short += turned.filter(({ isShort }) => isShort).length;
    for (const [index, bindings] of series.entries()) {
      await call([{ source, enabled: false }], {});
      expect(turned[index].seen, JSON.stringify(bindings)).toEqual((await call(source, { ...options, bindings })).seen);
    }
  }
  expect(short).toBeGreaterThan(60);
});

test('a change to anything but a dial takes a whole job', async () => {
  const source = 'kernel void flat(global uchar *dst, float k) { dst[get_global_id(0)] = k; }';
  const usual = { bindings: { dst: 'output(2, 1)', k: '1' } };
  for (const change of [
    { bindings: { dst: 'output(2, 1)' } },
    { bindings: { ...usual.bindings, constructor: '1' } },
    { source: `${source} ` },
    { launch: { global: '1' } },
    { defines: { UNUSED: '1' } },
    { timeoutSeconds: 61 },
  ]) {
    await call(source, usual);
    expect((await call(source, usual)).isShort).toBe(true);
    expect((await call(source, { ...usual, ...change })).isShort, JSON.stringify(change)).toBe(false);
  }
});

test('a file that changes, appears or goes is noticed', async () => {
  const source = `#include "step.h"
    kernel void add(global const uchar *src, global uchar *dst, float k) { dst[get_global_id(0)] = src[get_global_id(0)] + STEP + k; }`;
  const input = join(folder, 'in.npy');
  const put = (value) => writeImage(input, picture(2, 1, { valueAt: (x) => value + x }));
  const add = (k) => call(source, { input, folder, includeFolders: ['near', 'far'], bindings: { k: `${k}` } });
  for (const [change, first] of [
    [() => (write('far/step.h', '#define STEP 10'), put(1)), 11],
    [() => put(2), 12],
    [() => write('far/step.h', '#define STEP 20'), 22],
    [() => write('near/step.h', '#define STEP 30'), 32],
  ]) {
    await change();
    expect((await add(0)).seen.data[0]).toBe(first);
    await settled(input, join(folder, 'far/step.h'), join(folder, 'near/step.h'));
    await add(1);
    expect(await add(2)).toMatchObject({ isShort: true, seen: { data: Uint8Array.of(first + 2, first + 3) } });
  }
  rmSync(input);
  expect((await add(3)).seen.told).toMatchObject([{ code: 'file-unreadable' }]);
});

const WILD = `kernel void wild(global uchar *dst, float value, float at, float spins) {
  dst[get_global_id(0)] = value + get_global_id(0) % 2;
  if (get_global_id(0)) return;
  dst[(long)at] = value;
  for (volatile float left = spins; left > 0; left--);
}`;
const wild = (bindings) =>
  call(WILD, {
    bindings: { dst: 'output(1024, 1024)', value: '9', at: '0', spins: '0', ...bindings },
    launch: { global: '1024 * 1024' },
  });
const isAll = (value, { seen: { data } }) => data.every((each, i) => each === value + (i % 2));

test('a write past the end is told of, and a far one costs its call and reaches no earlier result', async () => {
  const earlier = [await wild({ value: '1' }), await wild({ value: '2' })];
  expect((await wild({ at: '1048580' })).seen.told).toMatchObject([{ code: 'write-past-end' }]);
  expect(await wild({ at: '-4194304' })).toMatchObject({ isShort: true, seen: { told: [{ code: 'kernel-crashed' }] } });
  const after = await wild({ value: '4' });
  expect([isAll(1, earlier[0]), isAll(2, earlier[1]), isAll(4, after), after.seen.told]).toEqual([
    true,
    true,
    true,
    [],
  ]);
});

test('the short way has the deadline too', async () => {
  await wild({});
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const sent = calls.length;
  const endless = wild({ spins: '1e9' });
  await vi.waitUntil(() => calls.length > sent, { timeout: 50_000 });
  vi.advanceTimersByTime(60_000);
  expect(await endless).toMatchObject({ isShort: true, seen: { told: [{ code: 'kernel-timeout' }] } });
});
