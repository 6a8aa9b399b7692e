import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spansInColumns } from '../../common/capture/views/columns.js';
import { readOrder } from '../../main/engine/capture/order.js';
import { scratchFolder } from '../engine/engine.js';

const { folder, write } = scratchFolder();
const BLANK = { arguments: '', folder: '', output: '', kernels: '', launches: '', contents: true, check: false };
const read = (typed) => readOrder({ ...BLANK, ...typed }, folder);

test('a command is read as people type it, and by no shell', () => {
  const spaced = write('my blur', '');
  for (const program of [spaced, ` "${spaced}" `, './my blur']) expect(read({ program }).command).toEqual([spaced]);
  const { command } = read({ program: 'python3 blur.py', arguments: `"a b" ~/c '' $HOME >d` });
  expect(command).toEqual(['python3', 'blur.py', 'a b', join(homedir(), 'c'), '', '$HOME', '>d']);
  expect(() => read({ program: 'blur', folder: 'gone' })).toThrow('There is no folder');
});

test('a capture goes to a folder that is not there yet, with the filters typed', () => {
  mkdirSync(join(folder, 'blur.capture'));
  expect(read({ program: 'python3 blur.py', kernels: 'a*, b', launches: '3, 9-20', contents: false })).toMatchObject({
    folder: join(folder, 'blur-2.capture'),
    filters: {
      kernels: ['a*', 'b'],
      launches: [
        [3, 3],
        [9, 20],
      ],
      launchBytes: 0,
    },
  });
});

test('a lane has a few spans for each column, and they cover all that are in view', () => {
  const steps = fc.array(fc.tuple(fc.nat(20), fc.nat(40)), { maxLength: 300, size: 'max' });
  const covers = (lengths, from, length, columns) => {
    let now = 0;
    const spans = lengths.map(([gap, own], call) => ({ call, from: (now += gap), to: (now += own) }));
    const shown = spansInColumns(spans, from, from + length, columns);
    expect(shown.length).toBeLessThanOrEqual(2 * columns + 4);
    const inView = spans.filter((span) => span.to >= from && span.from <= from + length);
    expect(inView.filter((span) => !shown.some((each) => each.from <= span.from && span.to <= each.to))).toEqual([]);
  };
  fc.assert(
    fc.property(steps, fc.nat(500), fc.integer({ min: 1, max: 9000 }), fc.integer({ min: 1, max: 20 }), covers),
    { seed: 1, numRuns: 50 },
  );
});
