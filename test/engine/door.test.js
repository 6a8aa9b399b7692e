// Every writer of the command line and the library, against every file that its request reads.
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Engine } from '../../dist/index.js';
import { kernelscope } from '../cli/command.js';
import { scratchFolder } from './engine.js';
import { projectIn, READ } from './read-files.js';

const { folder: cwd } = scratchFolder();
const engine = new Engine();
afterAll(() => engine.dispose());

let files;
const call = (name, options) => engine[name](files.at('project'), undefined, { device: 'pocl', ...options });
const compared = () => ({ expect: { picture: files.at('reference') } });

beforeAll(async () => {
  files = await projectIn(cwd);
  await call('profile', { seconds: 0.05, report: files.at('baseline') });
});

async function command(name, line, path) {
  const { status, stderr } = await kernelscope([name, READ.project, '--device', 'pocl', ...line.split(' '), path], {
    cwd,
  });
  if (status) throw new Error(stderr);
}

const EXPECT = `--expect ${READ.reference}`;

// Each with the name that it writes, and what it reads besides the project's files.
test.each([
  ['run -o', 'a.npy', ['reference'], (path) => command('run', `${EXPECT} -o`, path)],
  [
    'a batch',
    'in.npy',
    ['reference'],
    (path) => command('run', `${EXPECT} --overwrite -o`, join(path, '../{name}.npy')),
  ],
  [
    'profile --report',
    'a.json',
    ['baseline'],
    (path) => command('profile', `--seconds 0.05 --baseline ${READ.baseline} --report`, path),
  ],
  ['tune --report', 'a.json', [], (path) => command('tune', '--budget 0.1 --try-local none --report', path)],
  ['export -o', 'dst.npy', [], (path) => command('export', '--to c -o', dirname(path))],
  ['result.save', 'a.npy', ['reference'], async (path) => (await call('run', compared())).save(path)],
  [
    'profile()',
    'a.json',
    ['baseline'],
    (report) => call('profile', { seconds: 0.05, baseline: files.at('baseline'), report }),
  ],
  ['tune()', 'a.json', [], (report) => call('tune', { budgetSeconds: 0.1, localSizes: [], report })],
  ['exportHostCode()', 'run.sh', [], (path) => call('exportHostCode', { to: 'c', folder: dirname(path) })],
])('%s spares all that it reads', { timeout: 240_000 }, async (_, name, more, write) => {
  for (const role of ['input', 'bound', 'source', 'header', 'project', ...more]) {
    const before = files.contents(role);
    await expect(write(files.linkTo(role, name)), role).rejects.toThrow('would overwrite');
    expect(files.contents(role), role).toBe(before);
  }
});

test('check -o spares them too', async () => {
  await expect(command('check', '-o', READ.bound)).rejects.toThrow('would overwrite the bound file');
});
