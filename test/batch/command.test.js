import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { ADD_ONE, folderMaker, stack } from './folders.js';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const DIE_AT_STEP = new URL('die-at-step.js', import.meta.url);
const makeFolder = folderMaker();

/** In a process group of its own, as a shell would start it. */
function start({ folder }, line, lastStep) {
  const dying = lastStep && { NODE_OPTIONS: `--import=${DIE_AT_STEP}`, DIE_AT_STEP: lastStep };
  const args = [CLI, 'run', 'k.cl', '--device', 'pocl', '--timeout', '60', ...line.split(' ')];
  const child = spawn(process.execPath, args, { cwd: folder, detached: true, env: { ...process.env, ...dying } });
  onTestFinished(() => void child.kill('SIGKILL'));
  const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  return {
    signal: (name) => child.exitCode === null && process.kill(-child.pid, name),
    ended: ended.then(([[status], out, err]) => ({ status, out, err })),
  };
}

const GAINED = ADD_ONE.replace('*sums)', '*sums, int gain)')
  .replace('+ 1;', '* gain;')
  .replace('+ 1, src[i]', '+ 1, src[i] * gain');

test('random changes and kills end in the same files as a fresh batch', { timeout: 240_000 }, async () => {
  const numbers = fc.sample(fc.noBias(fc.nat(9999)), { seed: 13, numRuns: 1000 });
  const below = (limit) => numbers.pop() % limit;
  const files = await makeFolder({ 'k.cl': GAINED });
  const pages = () => stack(...Array.from({ length: 2 * (1 + below(3)) }, () => below(60)));
  for (let i = 0; i < 8; i++) await files.put(`in/${i}.tif`, pages());
  const anyInput = () => `in/${files.list('in')[below(files.list('in').length)]}`;
  let gain = 2;
  const changes = [
    () => files.put(`in/${below(12)}.tif`, pages()),
    () => files.put(anyInput(), 'damaged'),
    () => (gain = 1 + below(3)),
    async (name = anyInput()) => {
      await files.put(name, pages());
      utimesSync(files.at(name), 1, 1);
    },
    // What was made of an input that is gone stays, so it is removed by hand.
    (name = anyInput()) => {
      const own = files.list('out').filter((each) => parseInt(each) === parseInt(name.slice(3)));
      for (const each of [name, ...own.map((output) => `out/${output}`)]) rmSync(files.at(each));
    },
    () => {
      const [header, ...rows] = files.text('out/all.csv').trim().split('\n');
      return files.put('out/all.csv', `\ufeff${[header, ...rows.reverse()].join('\r\n')}`);
    },
  ];
  const line = (to) =>
    `-i in --page all --arg gain=${gain} -o ${to}/{name}.tif -o ${to}/{name}-{page}.npy -o sums=${to}/all.csv`;
  const contents = (folder) => files.list(folder).map((name) => [name, readFileSync(files.at(`${folder}/${name}`))]);

  await start(files, line('out')).ended;
  for (let round = 0; round < 3; round++) {
    for (let step = 0; step < 3; step++) {
      for (let i = 0; i < 3; i++) await changes[below(changes.length)]();
      const resumes = below(3) > 0;
      const { status } = await start(files, line('out') + (resumes ? ' --resume' : ''), 1 + below(resumes ? 12 : 30))
        .ended;
      // One that resumes may have too little left to do.
      if (!resumes) expect(status).toBeNull();
    }
    const [resumed, fresh] = await Promise.all(
      [`${line('out')} --resume`, line(`fresh${round}`)].map((each) => start(files, each).ended),
    );
    expect(resumed.status, resumed.err).toBe(fresh.status);
    expect(contents('out')).toEqual(contents(`fresh${round}`));
  }
});

test("a shard of a shell's wildcard names its damaged file once, and ends with a summary", async () => {
  const files = await makeFolder({ 'k.cl': ADD_ONE, 'a.png': 1, 'b.png': 'no picture', 'c.png': 3, 'd.png': 4 });
  const { status, out, err } = await start(files, '-i a.png b.png c.png d.png --shard 2/2 -o sums=part{shard}.csv')
    .ended;
  expect([status, out]).toEqual([2, expect.stringMatching(/^1 of 2 done, 1 failed in /)]);
  expect(err.match(/b\.png/g)).toHaveLength(1);
  expect(files.text('part2.csv')).toBe('file,sums\nd.png,4\nd.png,16\n');
});

test('Ctrl+C ends a watch with success', async () => {
  const files = await makeFolder({ 'k.cl': ADD_ONE });
  mkdirSync(files.at('in'));
  const batch = start(files, '-i in --watch -o sums=all.csv');
  await files.put('in/a.png', 2);
  await expect.poll(files.list, { timeout: 60_000 }).toContain('all.csv');
  batch.signal('SIGINT');
  expect(await batch.ended).toMatchObject({ status: 0, out: expect.stringMatching(/^1 of 1 done/) });
  expect(files.list()).toEqual(['all.csv', 'in', 'k.cl']);
});
