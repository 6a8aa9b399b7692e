// The command and the library, installed in an empty folder as their users install them.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { readImage, writeImage } from '../../dist/index.js';
import { root } from '../../scripts/setup/paths.js';
import { compiled } from '../capture/programs.js';
import { picture, scratchFolder } from '../engine/engine.js';

const { folder } = scratchFolder();
const electronCache = join(folder, 'electron-cache');

/** Without what `npm test` has told its children about this project. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|lifecycle|config_(local_prefix|allow))/.test(name)),
  ),
  electron_config_cache: electronCache,
};
const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd, env })).stdout;

async function tarball() {
  const [{ filename }] = Object.values(
    JSON.parse(await run(root, 'npm', 'pack', '--json', '--pack-destination', folder)),
  );
  return join(folder, filename);
}

/** A repository of the files as they are now, committed or not. */
async function gitUrl() {
  const repository = join(folder, 'kernelscope.git');
  const git = (...args) => run(root, 'git', `--git-dir=${repository}`, `--work-tree=${root}`, ...args);
  await run(folder, 'git', 'init', '--bare', repository);
  await git('add', '--all');
  await git('-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '--no-gpg-sign', '-m', 'Test');
  return `git+${pathToFileURL(repository).href}`;
}

describe.each([
  ['the tarball', tarball],
  ['a git URL', gitUrl],
])('installed from %s', (name, source) => {
  const user = join(folder, `user of ${name}`);

  beforeAll(async () => {
    mkdirSync(user);
    await run(user, 'npm', 'install', '--prefix', user, '--prefer-offline', '--no-audit', '--no-fund', await source());
  }, 900_000);

  test('kernelscope run median takes the speck out of a picture', async () => {
    const speckled = picture(9, 7, { valueAt: (x, y) => (x === 4 && y === 3 ? 255 : 40) });
    await writeImage(join(user, 'in.png'), speckled);
    await run(user, join(user, 'node_modules/.bin/kernelscope'), 'run', 'median', '-i', 'in.png', '-o', 'out.png');
    expect([...(await readImage(join(user, 'out.png'))).data]).toEqual(Array(63).fill(40));
  });

  test('kernelscope capture records a program, and replay runs it again', async () => {
    const command = join(user, 'node_modules/.bin/kernelscope');
    await run(user, command, 'capture', '-o', 'taken', '--launches', '1', '--', compiled('loop.c', user));
    expect(await run(user, command, 'replay', 'taken')).toContain('1 of 1 launches are identical');
  });

  test('the library can be imported, and has its types', async () => {
    await writeImage(join(user, 'ramp.tif'), picture(3, 1, { type: 'u16' }));
    const script = "import { readImage } from 'kernelscope'; console.log((await readImage('ramp.tif')).data.join());";
    writeFileSync(join(user, 'use.mjs'), script);
    expect(await run(user, process.execPath, 'use.mjs')).toBe('0,1,2\n');
    expect(existsSync(join(user, 'node_modules/kernelscope/dist/types/main/index.d.ts'))).toBe(true);
  });

  test('Electron was neither installed nor downloaded', () => {
    const files = readdirSync(join(user, 'node_modules'), { recursive: true });
    expect(files.filter((file) => /(^|\/)(electron|renderer)$/.test(file))).toEqual([]);
    expect(existsSync(electronCache)).toBe(false);
  });
});
