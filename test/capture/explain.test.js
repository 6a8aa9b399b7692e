import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { explainCapture } from '../../common/capture/explain/explain.ts';
import { readCapture } from '../../main/engine/capture/folder.ts';
import { DEFAULT_FILTERS, record } from '../../main/engine/capture/record.ts';
import { scratchFolder } from '../engine/engine.js';
import { announcedIn, beside, compiled, faultsAmong, PYTHON } from './programs.js';

const { folder } = scratchFolder();
let count = 0;

async function faultsOf(command, filters) {
  const options = { filters: { ...DEFAULT_FILTERS, ...filters }, guardsReads: true, output: () => undefined };
  const taken = join(folder, `capture${count++}`);
  await record(command, taken, options);
  const capture = await readCapture(taken);
  expect(capture.ending).toEqual({ status: 0 });
  return faultsAmong(explainCapture(capture));
}

describe.each([
  ['mistakes.c', () => [compiled('mistakes.c', folder, '-g')]],
  ['mistakes.py', () => [PYTHON, beside('mistakes.py')]],
])('%s', (name, prepare) => {
  const announced = announcedIn(name);
  let command, faults;
  beforeAll(async () => {
    command = prepare();
    faults = await faultsOf([...command, 'broken']);
  });

  test.each(announced)('line $line: $code, $words', ({ line, code, words }) => {
    const there = faults.filter((each) => each.file === beside(name) && each.line === line && each.code === code);
    expect(there.map(({ message, fix }) => `${message} ${fix}`).join('\n')).toContain(words);
  });

  test('no other line is blamed', () => {
    expect(faults.filter((fault) => !announced.some(({ line }) => line === fault.line))).toEqual([]);
  });

  test('the correct twin draws no warning', async () => {
    expect(await faultsOf(command)).toEqual([]);
  });

  if (!name.endsWith('.c')) return;
  test('the same is found without any contents', async () => {
    const brief = (all) => all.map(({ line, code }) => [line, code]);
    expect(brief(await faultsOf([...command, 'broken'], { launchBytes: 0 }))).toEqual(brief(faults));
  });
});

test('a call that is made in a header has that header’s name', async () => {
  const taken = join(folder, 'header');
  await record([compiled('mirror.c', folder, '-g')], taken, { filters: DEFAULT_FILTERS, output: () => undefined });
  const frames = (await readCapture(taken)).stacks.flat().filter((frame) => frame.function === 'open_device');
  expect(new Set(frames.map(({ file }) => file))).toEqual(new Set([beside('setting.h')]));
});
