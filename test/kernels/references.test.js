import { Engine } from 'kernelscope';
import { afterAll, expect, test } from 'vitest';
import { listLibrary } from '../../main/engine/library.ts';
import { scratchFolder } from '../engine/engine.js';
import { faultsOf, makeCases } from './compare.js';

const cases = makeCases(scratchFolder().folder);
const engine = new Engine();
afterAll(() => engine.dispose());

const isFirst = (each) => cases.find(({ entry }) => entry === each.entry) === each;
const chosen = process.env.ONE_CASE_EACH ? cases.filter(isFirst) : cases;

test.each(chosen.map((each) => [each.title, each]))('%s', async (_, each) => {
  expect(await faultsOf(engine, each, { device: 'pocl' })).toEqual([]);
});

test.each(['', 'with NaN'])('every entry that works on a single picture has a reference %s', (remark) => {
  const tested = cases.filter(({ title }) => title.endsWith('with NaN') === Boolean(remark));
  const untested = listLibrary().filter(({ name }) => !tested.some(({ entry }) => entry === name));
  expect(
    untested.map(({ name }) => name),
    'add a case to references.py',
  ).toEqual(['background-subtraction']);
});
