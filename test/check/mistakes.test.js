import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { scratchFolder } from '../engine/engine.js';
import { alarmsIn, judge, startChecker } from './checker.js';
import { LOOK_ALIKES } from './look-alikes.js';
import { MISTAKES } from './mistakes/index.js';
import { bytes } from './sources.js';
import { UNUSUAL } from './unusual.js';

const { folder } = scratchFolder();
const [quick, native] = ['oclgrind', 'pocl'].map((device) => startChecker(device, folder));
afterAll(() => Promise.all([quick.dispose(), native.dispose()]));

describe('is explained at its place, and its mended twin is not', () => {
  test.each(MISTAKES)('%s: %s', async (...mistake) => {
    expect(await judge(mistake[3]?.endless ? native : quick, mistake)).toEqual([]);
  });
});

describe('draws no warning', () => {
  test.each(UNUSUAL)('%s', async (...[, source, options]) => {
    const alarms = alarmsIn(await (options?.native ? native : quick).check(source, options));
    expect(alarms).toEqual(options?.isSkipped ? [expect.stringMatching(/^note.*simulator failed while/)] : []);
  });
});

describe('is not taken for a mistake', () => {
  test.each(LOOK_ALIKES)('%s: %s', async (...[code, , source, options]) => {
    const findings = await quick.check(source, options);
    expect([...alarmsIn(findings), ...findings.filter((finding) => finding.code === code)]).toEqual([]);
  });
});

// These differ most in how they work; `npm run bench -- checks --library` checks them all, on a real device.
test.each(['gaussian', 'canny', 'histogram', 'flat-field', 'connected-components'])(
  'the library’s %s draws no warning, and no note about its working buffers',
  async (name) => {
    const file = resolve('kernels', `${name}.cl`);
    const findings = await quick.check(readFileSync(file, 'utf8'), { file });
    expect([...alarmsIn(findings), ...findings.filter(({ code }) => code.startsWith('output-'))]).toEqual([]);
  },
);

test('a black result keeps the note about the pass in which it went black', async () => {
  const step = (name, value) => bytes(`dst[i] = ${value};`).replace(' k(', ` ${name}(`);
  const passesOf = async (last) => {
    const source = `// @pass a first\n// @pass b second\n${step('first', 'src[i] / 256')}\n${step('second', last)}`;
    return (await quick.check(source)).filter(({ code }) => code === 'output-all-zero').map(({ pass }) => pass);
  };
  expect([await passesOf('src[i] * 2'), await passesOf('src[i] + i / 2')]).toEqual([['a', 'b'], []]);
});
