import { appendFileSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { exportHostCode } from 'kernelscope';
import { expect, it } from 'vitest';
import { writeImage } from '../../main/images/index.ts';
import { picture } from '../engine/engine.js';
import { readNpy, runIn, startExporter, TARGETS } from './programs.js';

const { engine, requestOf, exported, write, folder } = startExporter();

const CLI = join(import.meta.dirname, '../../dist/cli.js');
const SOURCE = `kernel void add(global const uchar *src, global uchar *dst, int amount) {
  dst[get_global_id(0)] = src[get_global_id(0)] + amount;
}`;
const options = (amount) => ({ input: picture(3, 2), bindings: { amount } });
const attempt = (path, amount = '1', to = 'c') => engine.exportHostCode(requestOf(SOURCE, options(amount)), to, path);

it('replaces an earlier export, but nothing that the user wrote or changed', async () => {
  const path = join(folder, 'again');
  await exported('c', SOURCE, options('1'), path);
  await exported('pyopencl', SOURCE, options('2'), path);
  const { main, code } = await exported('c', SOURCE, options('3'), path);
  expect(code).toContain('amount = 3;');

  appendFileSync(main, '// Mine.\n');
  const { ok, findings } = await attempt(path, '4');
  expect([ok, findings[0].code]).toEqual([false, 'export-would-overwrite']);
  expect(findings[0].message).toContain('main.c');
  expect(readFileSync(main, 'utf8')).toBe(`${code}// Mine.\n`);
});

it.each(['add.cl', 'run.sh', 'input/src.npy', 'dst.npy'])("leaves a folder with the user's %s alone", async (file) => {
  const name = `own ${file.replace('/', ' ')}`;
  write(join(name, file), 'mine');
  expect((await attempt(join(folder, name))).findings[0].code).toBe('export-would-overwrite');
  expect(readdirSync(join(folder, name))).toEqual([file.split('/')[0]]);
});

it('gives each pipeline a folder of its own, and the same one again', async () => {
  const place = { within: join(folder, 'several'), suffix: '-c' };
  const folders = [];
  for (const name of ['one', 'two', 'one']) {
    const request = requestOf(SOURCE, options(String(folders.length)));
    const { exported } = await engine.exportHostCode(
      { ...request, passes: [{ ...request.passes[0], name }] },
      'c',
      place,
    );
    folders.push(basename(exported.folder));
  }
  expect(folders).toEqual(['add-c', 'add-c-2', 'add-c']);
});

it('writes nothing for a run that fails, and says why a folder cannot be written', async () => {
  expect((await attempt(join(folder, 'none'), '0.5')).findings[0].code).toBe('value-does-not-fit');
  expect(existsSync(join(folder, 'none'))).toBe(false);
  expect((await attempt(write('a file', ''))).findings[0].code).toBe('file-unwritable');
});

it('refuses more channels than an OpenCV matrix has', async () => {
  const bindings = { src: 'input(packed)', amount: '1' };
  const request = requestOf(SOURCE, { input: picture(1, 1, { channels: 513 }), bindings });
  const { findings } = await engine.exportHostCode(request, 'opencv', join(folder, 'bands'));
  expect(findings[0].code).toBe('export-unsupported');
});

it('exports from the command line', async () => {
  write('add.cl', SOURCE);
  await writeImage(join(folder, 'in.png'), picture(3, 2));
  const command = [process.execPath, CLI, 'export', 'add.cl', '-i', 'in.png', '--arg', 'amount=10', '--device', 'pocl'];
  const { status, stdout } = runIn(folder, ...command, '--to', 'c', '-o', 'made/here', '--json');
  expect([status, JSON.parse(stdout).exported.files]).toEqual([
    0,
    ['add.cl', 'input/src.npy', 'main.c', 'run.sh', 'support.h'],
  ]);
  expect(runIn(folder, 'made/here/run.sh').stdout).toBe('Wrote dst.npy\n');
  expect(readNpy(join(folder, 'made/here/dst.npy')).data).toBe('0a0b0c0d0e0f');
  expect(runIn(folder, ...command, '--to', 'rust', '-o', 'made').status).toBe(2);
});

it('exports from the library', async () => {
  const call = (to) =>
    exportHostCode(SOURCE, picture(3, 2), { to, folder: join(folder, 'called'), args: { amount: 1 }, device: 'pocl' });
  expect(await call('pyopencl')).toMatchObject({ outputs: [{ name: 'dst', file: 'dst.npy' }] });
  expect(existsSync(join(folder, 'called/main.py'))).toBe(true);
  await expect(call('rust')).rejects.toThrow(`one of ${TARGETS.join(', ')}`);
});
