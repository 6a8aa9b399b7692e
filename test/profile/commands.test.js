import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, test } from 'vitest';
import { writeImage } from '../../dist/index.js';
import { parseBaseline } from '../../main/export/report/index.ts';
import { answerOf, kernelscope } from '../cli/command.js';
import { picture, scratchFolder } from '../engine/engine.js';
import { instant, source } from './kernels.js';

const { folder: cwd, write } = scratchFolder();
const read = (name) => readFileSync(join(cwd, name), 'utf8');
const answer = (line, env) => answerOf(line.split(' '), { cwd, env });
const DEVICES = { POCL_DEVICES: 'basic basic' };
const CHURN = 'k.cl -i in.npy --kernel churn --device pocl --seconds 0.1';

beforeAll(async () => {
  await writeImage(join(cwd, 'in.npy'), picture(96, 64));
  write('k.cl', source());
});

describe('profile', () => {
  let first;
  beforeAll(async () => {
    const reports = '--report base.json --report t.csv --report t.trace.json';
    first = await answer(`profile ${CHURN} --arg steps=1 --all-devices ${reports}`, DEVICES);
  });

  test('prints the times, and writes them to every report', () => {
    expect(first).toMatchObject({ status: 0, ok: true, format: 'kernelscope-report', version: 1 });
    expect(first.arguments.map(({ name }) => name)).toEqual(['src', 'dst', 'steps']);
    const { median } = first.timing.kernelMs;
    expect(JSON.parse(read('base.json'))).toMatchObject({ timing: first.timing, sources: [{ source: source() }] });
    expect(parse(read('t.csv'), { columns: true })[0]).toMatchObject({ name: 'churn', median_ms: `${median}` });
    const { started, ended } = first.profile.timeline[1];
    expect(JSON.parse(read('t.trace.json')).traceEvents).toContainEqual(
      expect.objectContaining({ ph: 'X', name: 'churn', ts: 1000 * started, dur: 1000 * (ended - started) }),
    );
  });

  test('compares the outputs of all devices', () => {
    const [a, b] = first.profile.devices.filter(({ device }) => device.name === first.device.name);
    expect([a.difference, b.difference]).toMatchObject([{ size: 0 }, { size: 0 }]);
    expect(b.kernelMs.median).toBeGreaterThan(0);
  });

  test('ends with 1 on a regression', async () => {
    write('instant.json', JSON.stringify(instant(first)));
    const slower = await answer(`profile ${CHURN} --arg steps=1 --baseline instant.json --max-slowdown 25%`, DEVICES);
    expect(slower.status).toBe(1);
    expect(slower.codes).toContain('slower-than-baseline');
  });

  test.each([
    ['{"format": "kernelscope-report", "version": 1', /not JSON/],
    ['{"version": 1}', /not one of Kernelscope's reports/],
    ['{"format": "kernelscope-report", "version": 2}', /format version is 2/],
    ['{"format": "kernelscope-report", "version": 1}', /no whole profile/],
  ])('%s is no baseline', (text, cause) => {
    expect(() => parseBaseline(text, 'old.json')).toThrow(cause);
  });

  test.each([
    ['--max-slowdown 5', 'usage'],
    ['--baseline base.json --report base.json', 'usage'],
    ['--report times.xlsx', 'format-unwritable'],
  ])('%s is refused before anything runs', async (options, code) => {
    expect(await answer(`profile ${CHURN} ${options}`)).toMatchObject({ status: 2, codes: [code] });
  });
});

test('tune stores the best in a project, and a value stays text in a spreadsheet', async () => {
  write(
    't.cl',
    source('param STEPS = 2000 [2000, +1]', 'arg steps = 0')
      .replace('i < steps', 'i < STEPS')
      .replace('state >> 24', 'src[AT] / 2 + (state == 12345)'),
  );
  write('p.kernelscope.json', JSON.stringify({ version: 1, steps: [{ name: 'a', file: 't.cl', kernel: 'churn' }] }));
  const line =
    'tune p.kernelscope.json -i in.npy --device pocl --timeout 60 --try-local none --apply --report tuned.csv';
  const { status, stdout } = await kernelscope(line.split(' '), { cwd });
  expect(status).toBe(0);
  expect(stdout).toMatch(/Tried all 2 configurations.*Best: STEPS \+1, .* faster than/s);
  expect(Object.values(JSON.parse(read('p.kernelscope.json')).steps[0].tuned)).toEqual([{ defines: { STEPS: '+1' } }]);
  const trials = parse(read('tuned.csv'), { columns: true }).filter(({ kind }) => kind === 'trial');
  expect(trials.map(({ name, STEPS }) => `${name} ${STEPS}`)).toEqual(["best '+1", 'start 2000']);
});

test('tune stores nothing in a project whose kernel has changed meanwhile', async () => {
  const project = JSON.stringify({ version: 1, steps: [{ name: 'a', file: 'changing.cl', kernel: 'churn' }] });
  write('q.kernelscope.json', project);
  write('changing.cl', read('t.cl'));
  const line = 'tune q.kernelscope.json -i in.npy --device pocl --timeout 60 --try-local none --apply';
  const env = { NODE_OPTIONS: `--import=${new URL('edit-at-launch.js', import.meta.url)}`, EDIT: 'changing.cl' };
  const { status, codes } = await answer(line, env);
  expect([status, codes]).toEqual([1, ['tuning-outdated']]);
  expect(read('q.kernelscope.json')).toBe(project);
});
