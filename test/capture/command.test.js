import { once } from 'node:events';
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { parseCall } from '../../common/capture/format/parse.ts';
import { captureJsonSchema } from '../../common/capture/format/schema.ts';
import { historiesOf } from '../../common/capture/views/history.ts';
import { examine } from '../../main/engine/capture/examine.ts';
import { checkContents, readCapture } from '../../main/engine/capture/folder.ts';
import { DEFAULT_FILTERS, record } from '../../main/engine/capture/record.ts';
import { capturePage } from '../../main/export/report/capture.ts';
import { answerOf, kernelscope, startCommand } from '../cli/command.js';
import { scratchFolder } from '../engine/engine.js';
import { announcedIn, beside, compiled } from './programs.js';

const { folder: cwd, write } = scratchFolder();
let loop;
beforeAll(() => void (loop = compiled('loop.c', cwd, '-g')));

const capture = (name, ...args) => answerOf(['capture', '-o', name, ...args], { cwd });
const messagesOf = ({ findings }) => findings.map(({ message }) => message).join('\n');

async function examined(name, command, filters) {
  const folder = join(cwd, name);
  return examine(
    folder,
    await record(command, folder, { filters: { ...DEFAULT_FILTERS, ...filters }, output: () => undefined }),
  );
}

test('docs/capture.schema.json is current (vitest --update writes it)', () =>
  expect(`${JSON.stringify(captureJsonSchema(), undefined, 1)}\n`).toMatchFileSnapshot(
    '../../docs/capture.schema.json',
  ));

test('the program keeps its output, its options and its status, and is told why nothing was captured', async () => {
  const { status, stdout, stderr } = await kernelscope(
    ['capture', '-o', 'plain', '--', 'sh', '-c', 'echo $0; exit 7', '--json'],
    { cwd },
  );
  expect([status, stdout]).toEqual([7, '--json\n']);
  expect(stderr).toContain('sh never asked the OpenCL loader for a platform');
  expect((await capture('missing', './no-such-program')).codes).toEqual(['capture-unavailable']);
});

test('a folder is written over only on request, and only if it is a capture', async () => {
  write('own/sources/main.c', 'mine');
  expect(await capture('own', '--overwrite', 'true')).toMatchObject({ status: 2, codes: ['output-in-the-way'] });
  expect(readdirSync(join(cwd, 'own/sources'))).toEqual(['main.c']);
  write('twice/notes.txt', 'mine');
  await capture('twice', 'true');
  expect((await capture('twice', 'true')).status).toBe(2);
  expect((await capture('twice', '--overwrite', 'true')).status).toBe(0);
  expect(readdirSync(join(cwd, 'twice'))).toContain('notes.txt');
});

test('equal contents are stored once, filters say what they leave out, and no variable is stored', async () => {
  const env = { A_SECRET: 'hunter2' };
  const answer = await answerOf(['capture', '-o', 'some', '--launches', '2-3,10', '--kernel', 'l*', loop], {
    cwd,
    env,
  });
  expect(answer.launches.flatMap(({ number, project }) => (project ? number : []))).toEqual([2, 3, 10]);
  expect(messagesOf(answer)).toContain('7 of 10 launches have no project, since the launch is not among 2-3, 10');
  // The input, and the sum before and after launches 2, 3 and 10.
  expect(readdirSync(join(cwd, 'some/contents'))).toHaveLength(1 + 3 + 2);
  for (const name of ['capture.json', 'calls.jsonl'])
    expect(readFileSync(join(cwd, 'some', name), 'utf8')).not.toContain('hunter2');
  expect(messagesOf(await examined('large', [loop], { launchBytes: 20_000 }))).toContain(
    '10 of 10 launches have no project, since the memory is over',
  );
  expect(messagesOf(await examined('full', [loop], { totalBytes: 100_000 }))).toContain(
    '8 of 10 launches have no project, since the capture would pass',
  );
});

test('a kernel that kills the program leaves its launch, in which Check finds the fault', async () => {
  const { status, ending, launches, findings } = await capture('crash', '--check', loop, 'stray');
  expect([status, ending, launches.length]).toEqual([1, { signal: 'SIGSEGV' }, 11]);
  expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
    { code: 'program-ended-early', message: expect.stringContaining('the launch of stray') },
    { code: 'buffer-write-out-of-bounds', line: 6, calls: [{ file: beside('loop.c') }] },
  ]);
});

test('a program that hangs leaves its calls when it is stopped', async () => {
  const { child, ended } = startCommand(['capture', '--json', '-o', 'hang', loop, 'hang'], { cwd });
  await once(child.stderr, 'readable');
  const log = () => readdirSync(join(cwd, 'hang/.recording')).find((name) => name.endsWith('.log'));
  await expect.poll(() => readFileSync(join(cwd, 'hang/.recording', log()), 'latin1').includes('clFinish')).toBe(true);
  child.kill('SIGTERM');
  const { status, stdout } = await ended;
  expect(status).toBe(130);
  expect(messagesOf(JSON.parse(stdout))).toContain('stopped in clFinish, behind a user event that it never sets');
});

test('a program that starts another has both recorded', async () => {
  const { capture, launches } = await examined('both', [loop, 'again']);
  expect(launches.map(({ call }) => capture.calls[call].process).join('')).toBe('0'.repeat(10) + '1'.repeat(10));
});

describe('a wasteful loop', () => {
  let wasteful;
  beforeAll(async () => void (wasteful = await examined('waste', [loop, 'waste', '<script>'])));

  test.each(announcedIn('loop.c'))('line $line: $words', ({ line, code, words }) => {
    expect(wasteful.findings).toContainEqual(
      expect.objectContaining({ line, code, message: expect.stringContaining(words) }),
    );
  });

  test('a memory’s history says who wrote it and who read it', () => {
    const { events } = historiesOf(wasteful.capture).find(({ name }) => name === 'from');
    expect(events.map(({ action }) => action[0]).join('')).toBe(`cw${'wr'.repeat(10)}`);
    expect(events.at(-1)).toMatchObject({
      parameter: 'from',
      from: 0,
      to: 15360,
    });
  });

  test('the time adds up, and the trace has each command on its queue', async () => {
    const { ms, shares } = wasteful.timeline;
    expect(Object.values(shares).reduce((a, b) => a + b)).toBeCloseTo(ms);
    expect(
      (await answerOf(['explain', 'waste', '--report', 'a.trace.json', '--report', 'a.html'], { cwd })).status,
    ).toBe(0);
    const { traceEvents } = JSON.parse(readFileSync(join(cwd, 'a.trace.json'), 'utf8'));
    const count = (category) => traceEvents.filter(({ cat, dur }) => cat === category && dur >= 0).length;
    expect(['kernel', 'transfer', 'build'].map(count)).toEqual([10, 11, 11]);
    expect(readFileSync(join(cwd, 'a.html'), 'utf8')).toContain('waste &#60;script&#62; ended with status 0');
  });

  const edit = (path, from, to) => writeFileSync(path, readFileSync(path, 'utf8').replace(from, to));
  const firstContents = (copy) => join(copy, 'contents', readdirSync(join(copy, 'contents'))[0]);

  test.each([
    ['of version 2', (copy) => edit(join(copy, 'capture.json'), '"version": 1', '"version": 2')],
    ['capture.json is not JSON', (copy) => truncateSync(join(copy, 'capture.json'), 50)],
    ['line 1 is not JSON', (copy) => truncateSync(join(copy, 'calls.jsonl'), 50)],
    ['calls.jsonl has been changed', (copy) => edit(join(copy, 'calls.jsonl'), /.*\n$/, '')],
    ['plain path inside the capture', (copy) => edit(join(copy, 'calls.jsonl'), '"sources/', '"../')],
    ['program.cl cannot be read', (copy) => rmSync(join(copy, 'sources'), { recursive: true })],
    ['has 15361 bytes, and had 15360', (copy) => appendFileSync(firstContents(copy), 'x')],
    ['.bin has been changed', (copy) => writeFileSync(firstContents(copy), Buffer.alloc(15360, 1))],
  ])('a copy is refused: %s', async (words, damage) => {
    const copy = join(cwd, words.replace(/\W/g, ''));
    cpSync(wasteful.folder, copy, { recursive: true });
    damage(copy);
    await expect(readCapture(copy).then((read) => checkContents(copy, read, true))).rejects.toThrow(words);
  });

  test('any part of its calls, with any of them failed, can be explained and shown', () => {
    const { calls } = wasteful.capture;
    const failures = fc.array(fc.tuple(fc.nat(calls.length), fc.constantFrom(-4, -5, -30, -38, -52, undefined)));
    const property = fc.property(fc.subarray(calls), failures, (some, failed) => {
      const statuses = new Map(failed);
      const part = {
        ...wasteful.capture,
        calls: some.map((call, i) => (statuses.has(i) ? { ...call, status: statuses.get(i) } : call)),
      };
      const { findings } = examine('', part);
      for (const { message, fix } of findings) expect(`${message} ${fix}`).not.toMatch(/undefined|NaN/);
      expect(capturePage(part, findings)).not.toContain('NaN');
    });
    fc.assert(property, { seed: 17, numRuns: 100 });
  });
});

test('a buffer of a negative size, which NVIDIA’s driver accepts, is no damage', () => {
  const call = {
    name: 'clCreateBuffer',
    process: 0,
    thread: 0,
    start: 0,
    stack: 0,
    size: 2 ** 64,
    storage: { bytes: 2 ** 64, flags: 1 },
  };
  expect(parseCall(JSON.stringify(call), 0)).toEqual(call);
});

test('a capture of version 1 opens, and replays', async () => {
  const { status, launches } = await answerOf(['replay', beside('version-1')], { cwd });
  expect([status, launches]).toMatchObject([0, [{ kernel: 'lift', identical: true }]]);
});

test('a capture whose text files have been through Git or an editor on Windows is the same', async () => {
  const folder = join(cwd, 'sent');
  cpSync(beside('version-1'), folder, { recursive: true });
  const { calls } = await readCapture(folder);
  for (const path of ['capture.json', 'calls.jsonl'].map((name) => join(folder, name)))
    writeFileSync(path, `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}\r\n`);
  expect((await readCapture(folder)).calls).toEqual(calls);
});
