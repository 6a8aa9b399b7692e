// What goes wrong around a run: processes that are killed, disks that refuse, odd paths and no OpenCL.
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readImage, writeImage } from '../../dist/index.js';
import { findOclgrind } from '../../main/engine/oclgrind.ts';
import { answerOf, startCommand } from '../cli/command.js';
import { picture, scratchFolder, startEngine } from '../engine/engine.js';
import { hostsOf, survivorsOf } from './processes.js';
import { crashAndHang, FAULTY } from './trials.js';

const { folder: cwd, write } = scratchFolder();
const input = picture(2, 1);
const RUN = ['run', 'faulty.cl', '-i', 'in.npy', '--device', 'cpu', '--timeout', '100'];
const eventually = (read) => expect.poll(read, { timeout: 60_000 });

beforeAll(async () => {
  write('faulty.cl', FAULTY);
  await writeImage(join(cwd, 'in.npy'), input);
});

test('crashes and hangs in a row cost one error each, and leave no process or open file', async () => {
  const [before, after] = await crashAndHang(4);
  expect(after).toBe(before);
});

describe('a host that is killed', () => {
  const { engine, run } = startEngine();
  const killHost = () => process.kill(hostsOf(process.pid)[0].pid, 'SIGKILL');
  const expectRecovery = async (held) =>
    expect(await (await run(FAULTY, { input: held, bindings: { bias: '7' } })).values()).toEqual([7, 8]);

  test('in mid-run costs that run, and not the ones that wait or a picture without a file', async () => {
    const held = engine.holdPixels(input);
    await expectRecovery(held);
    const [stuck, waiting] = [run(FAULTY, { input: held, bindings: { fault: '2' } }), expectRecovery(held)];
    await engine.devices();
    killHost();
    expect((await stuck).findings).toMatchObject([{ severity: 'error', message: expect.stringContaining('SIGKILL') }]);
    await waiting;
  });
});

test.each(['SIGKILL', 'SIGINT'])('a host that is stuck in a kernel ends when the command gets %s', async (signal) => {
  const { child, ended } = startCommand([...RUN, '--arg', 'fault=2'], { cwd });
  // PoCL loads a kernel's code, as a library of its name, to launch it.
  const isInKernel = ({ pid }) => readFileSync(`/proc/${pid}/maps`, 'utf8').includes('/faulty.so');
  await eventually(() => hostsOf(child.pid).some(isInKernel)).toBe(true);
  const hosts = hostsOf(child.pid);
  child.kill(signal);
  await ended;
  expect(await survivorsOf(hosts)).toEqual([]);
});

describe('a save that fails leaves the old file, and says why', () => {
  async function save(name, under) {
    const large = ['--arg', 'dst=output(4000, 4000, fill=1)'];
    const answer = await answerOf([...RUN, ...large, '-o', `${name}/old.npy`], { cwd, under });
    expect(answer).toMatchObject({ ok: false, written: [] });
    expect(readFileSync(join(cwd, name, 'old.npy'), 'utf8')).toBe('old');
    return answer.findings.find(({ severity }) => severity === 'error');
  }

  test('when the size of files is limited', async () => {
    write('killed/old.npy', 'old');
    expect((await save('killed', ['sh', '-c', 'ulimit -f 8192 && exec "$@"', 'sh'])).message).toContain('ulimit -f');
  });

  test('when the folder is read-only', async () => {
    write('locked/old.npy', 'old');
    chmodSync(join(cwd, 'locked'), 0o555);
    onTestFinished(() => chmodSync(join(cwd, 'locked'), 0o755));
    // Root may write anywhere unless it gives that up.
    const finding = await save('locked', process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : []);
    expect(finding).toMatchObject({ code: 'file-unwritable', message: expect.stringMatching(/old\.npy: .*permi/i) });
    expect(readdirSync(join(cwd, 'locked'))).toEqual(['old.npy']);
  });
});

test('a command that is killed just before its save is complete leaves the old file', async () => {
  const path = write('interrupted/old.npy', 'old');
  const env = { NODE_OPTIONS: `--import=${new URL('die-at-rename.js', import.meta.url)}`, DIE_AT_RENAME: 'old.npy' };
  const { child, ended } = startCommand([...RUN, '-o', path], { cwd, env });
  await ended;
  expect([child.signalCode, readFileSync(path, 'utf8')]).toEqual(['SIGKILL', 'old']);
});

test('paths may hold spaces, quotes, shell characters and other scripts', async () => {
  const place = `мои ядра (2)/写真 'a' "b" $HOME & 100% é`;
  write(`${place}/مرشح [1].cl`, `#include "見出し 1.h"\n${FAULTY.replace('+ bias', '+ BIAS')}`);
  write(`${place}/見出し 1.h`, '#define BIAS 40');
  await writeImage(join(cwd, place, '🙂 in.png'), input);
  const args = ['run', `${place}/مرشح [1].cl`, '-i', `${place}/🙂 in.png`, '-o', `${place}/έξοδος=1.tif`];
  expect(await answerOf(args, { cwd, env: { LC_ALL: 'C' } })).toMatchObject({ status: 0, codes: [] });
  expect([...(await readImage(join(cwd, place, 'έξοδος=1.tif'))).data]).toEqual([40, 41]);
});

test.each([
  ['a driver', () => ({ OCL_ICD_VENDORS: mkdirSync(join(cwd, 'no drivers'), { recursive: true }) }), 'no-device'],
  ['the loader', () => ({ KERNELSCOPE_OPENCL_LIBRARY: join(cwd, 'absent.so') }), 'opencl-missing'],
])('without %s a run says what to install', async (_, environment, code) => {
  const answer = await answerOf(RUN, { cwd, env: environment() });
  expect(answer).toMatchObject({ status: 1, codes: [code], findings: [{ fix: expect.stringMatching(/install/i) }] });
});

test('a private array of many megabytes runs where the loader has a second driver', async () => {
  write('two drivers/0.icd', 'libpocl.so.2\n');
  write('two drivers/1.icd', `${findOclgrind()}\n`);
  write(
    'deep.cl',
    `kernel void deep(global const uchar *src, global uchar *dst) {
      int own[2000000];
      for (int i = 0; i < 2000000; i += 1024) own[i] = i / 1024;
      dst[get_global_id(0)] = own[src[get_global_id(0)] * 1024];
    }`,
  );
  const env = { OCL_ICD_VENDORS: join(cwd, 'two drivers') };
  expect(await answerOf([...RUN.with(1, 'deep.cl'), '--local', '2'], { cwd, env })).toMatchObject({ status: 0 });
});

test('a limit on the size of files is named, and the driver is not blamed', () => {
  const command = [process.execPath, join(import.meta.dirname, '../../dist/cli.js'), ...RUN, '--json'];
  const env = { ...process.env, POCL_CACHE_DIR: join(cwd, 'empty cache') };
  const { stdout } = spawnSync('sh', ['-c', 'ulimit -f 200 && exec "$@"', 'sh', ...command], { cwd, env });
  expect(JSON.parse(stdout).findings).toMatchObject([{ message: expect.stringContaining('size of files is limited') }]);
});
