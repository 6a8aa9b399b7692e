// Check's watched copies cost a build on PoCL for each pass, so one entry gets those, and all get the simulator.
import { afterAll, expect, test } from 'vitest';
import { simulationJob } from '../../main/engine/check.ts';
import { forkLauncher } from '../../main/engine/fork-launcher.ts';
import { Host } from '../../main/engine/host.ts';
import { libraryEntry, listLibrary } from '../../main/engine/library.ts';
import { findOclgrind, simulatorEnvironment } from '../../main/engine/oclgrind.ts';
import { picture, scratchFolder, startEngine } from '../engine/engine.js';

const { check } = startEngine();
const simulator = new Host(
  forkLauncher,
  'aside',
  simulatorEnvironment(findOclgrind(), scratchFolder().write('log', '')),
);
afterAll(() => simulator.kill());

const valueAt = (x, y, channel) => Math.max(0, 255 * Math.sin(x / 2 + channel) * Math.cos(y / 2));
const input = picture(19, 5, { channels: 3, valueAt });
const held = { kind: 'held', id: 0 };
void simulator.calls.put.asEvent(held, { kind: 'picture', picture: input, pages: 1 });

const SMALL = { radius: '1', sigma: '0.3' };
const remarksOf = ({ findings }) =>
  findings.filter(({ severity, message }) => severity !== 'note' || message.includes('not looked for'));

async function simulate(source, run, step) {
  const bindings = Object.fromEntries(Object.entries(SMALL).filter(([name]) => source.includes(`@let ${name} `)));
  return simulator.perform(simulationJob({ run, request: { passes: [{ source, bindings, ...step }], input: held } }));
}

test.each(listLibrary().map(({ name, source }, i) => [name, source, i + 1]))(
  '%s is clean in the simulator',
  async (_, source, run) => expect(remarksOf(await simulate(source, run))).toEqual([]),
);

// The simulator counts as a CPU, and only a GPU's work-items share tiles and histograms.
test.each([
  ['gaussian', { sigma: '0.3', sigma_x: '2' }],
  ['gaussian', { sigma: '1', radius: '3' }],
  ['bilateral', {}],
  ['canny', {}],
  ['erode', { radius_x: '7' }],
  ['median', { radius_x: '9' }],
  ['connected-components', {}],
  ['distance-transform', {}],
  ['spectrum', {}],
  ['hysteresis-threshold', {}],
])('%s with %j is clean as a GPU runs it', async (name, bindings) => {
  const step = { bindings, defines: { GPU: '1' } };
  expect(remarksOf(await simulate(libraryEntry(name).source, 500, step))).toEqual([]);
});

test('a Fourier transform of a large prime length is clean as a GPU runs it', async () => {
  const source = `#include "library/fourier.h"
// @pass complex make_complex
// @arg src = input(grey)
// @arg dst = output(67 * height)
#define PAD_X + 67 - width
#define STAGE transform
#define FROM complex.dst
#include "library/fourier-passes.h"`;
  expect(remarksOf(await simulate(source, 501, { defines: { GPU: '1' } }))).toEqual([]);
});

test('the simulator sees an entry that has lost its barrier', async () => {
  const source = `#define barrier(flags)\n${libraryEntry('row-projection').source}`;
  expect(remarksOf(await simulate(source, 1000)).map(({ code }) => code)).toContain('data-race');
});

// A GPU's Fourier transform has several loops with barriers, which PoCL is slow to compile.
test.each([
  ['gaussian', { bindings: SMALL }],
  ['spectrum', { defines: { GPU: '1' } }],
])('%s is clean under the whole of Check', async (name, step) => {
  expect(remarksOf(await check(libraryEntry(name).source, { input, ...step }))).toEqual([]);
});
