import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { compilerOf } from '../../main/opencl/compiler.ts';
import { Program } from '../../main/opencl/index.ts';
import { expectRefusal, openPocl, runScript } from './fixtures.js';

const context = await openPocl();
const folder = mkdtempSync(join(tmpdir(), 'kernelscope-compiler-'));
afterAll(() => rmSync(folder, { recursive: true }));
const OCLGRIND = { KERNELSCOPE_OPENCL_LIBRARY: '/usr/lib/oclgrind/liboclgrind-rt.so' };

function write(name, contents) {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

/** The build, and how often the driver was put to work for it. */
async function build(text, more) {
  const timed = vi.fn((work) => work());
  const request = { text, defines: {}, options: [], includeFolders: [folder], ...more };
  return [await compilerOf(context).build(request, timed), timed.mock.calls.length];
}

/** A kernel for each condition that holds. */
const kernelsIf = (...conditions) =>
  conditions.map((condition, i) => `#if ${condition}\nkernel void k${i}() {}\n#endif\n`).join('');
const namesRead = ({ source }) => source.kernels.map(({ name }) => name);

describe('the compiler’s macros', () => {
  it('are asked for under the build’s options, once', async () => {
    const text = `#define FAST defined(__FAST_RELAXED_MATH__)\n${kernelsIf(
      'FAST',
      '__clang_major__ > 3 && !defined __CUDACC__',
      '__OPENCL_C_VERSION__ >= 200 && __opencl_c_fp64',
      '__has_builtin(__builtin_expect) && !__has_builtin(nonesuch)',
    )}`;
    const [plain, plainWorks] = await build(text);
    const [fast] = await build(text, { options: ['-cl-std=CL3.0', '-cl-fast-relaxed-math'] });
    expect([namesRead(plain), namesRead(fast)]).toEqual([
      ['k1', 'k3'],
      ['k0', 'k1', 'k2', 'k3'],
    ]);
    expect(plain.executable.kernelNames).toEqual(['k1', 'k3']);
    expect([plainWorks, (await build(`${text}// edited`))[1], (await build(text))[1]]).toEqual([2, 1, 0]);
  });

  it('are found out whatever their names, and in code too', async () => {
    const conditions = kernelsIf('defined clamp', 'FP_ILOGB0 != 0', 'RADIUS');
    const [corrected, works] = await build(conditions);
    expect([namesRead(corrected), corrected.executable.kernelNames, works]).toEqual([['k0', 'k1'], ['k0', 'k1'], 3]);
    const [built] = await build(`${conditions}
      kernel void typed(__UINT16_TYPE__ a, global int *b) { *b = clamp(*b, 0, 1); }`);
    expect(namesRead(built)).toEqual(['k0', 'k1', 'typed']);
    expect(built.executable.kernelNames).toEqual(['k0', 'k1', 'typed']);
    expect(built.source.kernels[2]).toMatchObject({ parameters: [{ type: { scalar: 'ushort' } }, {}] });
    expect(built.source.kernels[2].builtins).toHaveProperty('clamp');
  });

  it('put right the readings that guessed wrongly, and keep the others', async () => {
    const read = (text) => compilerOf(context).read({ text, defines: {}, options: [], includeFolders: [] });
    const texts = [kernelsIf('defined mix'), kernelsIf('!defined WIDE')];
    const [wrong, right] = [await read(texts[0]), await read(texts[1])];
    await read(kernelsIf('defined __AMD__ + defined mix + defined WIDE'));
    expect([namesRead(wrong), namesRead(await read(texts[0]))]).toEqual([[], ['k0']]);
    expect(await read(texts[1])).toBe(right);
  });

  it('cost an ordinary source no build of their own', async () => {
    const conditions = kernelsIf('defined cl_khr_fp64 && defined M_PI', 'SIZE > 2', 'defined cl_amd_printf');
    const [built, works] = await build(`#ifndef __A_H__\n#define __A_H__\n#endif\n${conditions}`);
    expect([namesRead(built), built.failed, works]).toEqual([['k0'], false, 1]);
  });

  it('are Oclgrind’s on Oclgrind', () => {
    const source = `#if __clang_major__ && !defined POCL_DEVICE_ADDRESS_BITS
      typedef float real;\n#else\ntypedef int real;\n#endif\nkernel void k(real a, global float *b) { *b = a; }`;
    const script = `const program = await library.Program.fromSource(${JSON.stringify(source)}, { on: 'oclgrind' });
      const out = await program.context.createBuffer('w', 4);
      await program.createKernel('k').setArgs(0.5, out).run(1);
      console.log(...(await out.read(Float32Array)));`;
    expect(runScript(script, { env: OCLGRIND })).toMatchObject({ stdout: '0.5\n', stderr: '' });
  });
});

describe('sources and headers', () => {
  it('reach the compiler byte for byte, and include the library’s headers', async () => {
    write('bytes.h', Buffer.from('// \x82\xcc\x95\\\r\n#define TEXT "\xe9"\r\n', 'latin1'));
    const text = `#include "bytes.h"\n#define T uchar\n#include "library/sample.h"
      kernel void k(global uchar *out) { out[0] = TEXT[0]; out[1] = sizeof TEXT; }`;
    const program = await Program.fromSource(text, { on: context, includeFolders: [folder] });
    const out = await context.createBuffer('w', 2);
    await program.createKernel('k').setArgs(out).run(1);
    expect([...(await out.read(Uint8Array))]).toEqual([0xe9, 2]);
  });

  it('are refused in UTF-16, unless their branch is skipped', async () => {
    const wide = write('wide.h', Buffer.from('\ufeffint a;', 'utf16le'));
    const options = { on: context, includeFolders: [folder] };
    await expectRefusal(() => Program.fromFile(wide, options), 'file-unreadable', /wide\.h.*UTF-16/);
    await expectRefusal(() => Program.fromSource('#include "wide.h"', options), 'file-unreadable', /wide\.h.*UTF-16/);
    expect((await build('#if 0\n#include "wide.h"\n#endif'))[0].failed).toBe(false);
  });

  it('are read again when one changes, or appears earlier on the path', async () => {
    mkdirSync(join(folder, 'near'));
    const request = { text: '#include "a.h"', file: join(folder, 'near/k.cl'), defines: {}, options: [] };
    const read = () => compilerOf(context).read({ ...request, includeFolders: [folder] });
    for (const [header, name] of Object.entries({ 'a.h': 'a', './a.h': 'b', 'near/a.h': 'c' })) {
      const path = write(header, `kernel void ${name}() {}`);
      const reading = await read();
      expect([namesRead(reading), reading.headers.stamps]).toMatchObject([[name], [{ path }]]);
    }
  });
});

it('keeps a build that is held, however many others follow', async () => {
  const [first] = await build('kernel void held() {}');
  const compiler = compilerOf(context);
  for (let i = 0; i < 70; i++) {
    await compiler.read({ text: `// ${i}`, defines: {}, options: [], includeFolders: [] });
    await compiler.buildText({ text: '', defines: {}, options: [`-refused-at-once-${i}`] });
  }
  const [again, works] = await build('kernel void held() {}');
  expect([again === first, works, first.kernel('held').disposed]).toEqual([true, 0, false]);
});

it('profiles a pipeline of more builds than the cache holds', () => {
  const script = `const steps = Array.from({ length: 66 }, (_, i) => ({
      name: 's' + i,
      source: 'kernel void k(global const float *src, global float *dst) { *dst = *src + ' + i + '; }',
    }));
    const input = { width: 1, height: 1, channels: 1, type: 'f32', data: Float32Array.of(0) };
    const { ok, profile } = await library.profile(steps, input, { device: 'oclgrind', seconds: 0.01 });
    console.log(ok, profile.passes.length);`;
  expect(runScript(script, { env: OCLGRIND })).toMatchObject({ stdout: 'true 66\n', stderr: '' });
});

it('thins out its own part of PoCL’s cache, and nothing else', () => {
  const [cache, own] = [join(folder, 'cache'), join(folder, 'cache/kernelscope/ZZ')];
  const names = Array.from({ length: 1050 }, (_, i) => `${i}`.replace(/\d/g, (digit) => 'ABCDEFGHIJ'[digit]));
  for (const [age, path] of [...names.map((name) => join(own, name)), join(cache, 'ZZ/THEIRS')].entries()) {
    mkdirSync(path, { recursive: true });
    writeFileSync(join(path, 'last_accessed'), '');
    utimesSync(join(path, 'last_accessed'), 1e6 - age, 1e6 - age);
  }
  write('cache/kernelscope/builds', '.'.repeat(98));
  const script = `await library.Program.fromSource('kernel void k() {}', { on: 'pocl' });
    console.log(process.env.POCL_CACHE_DIR);`;
  // The hundredth build sweeps, and the program itself is one of the thousand that stay.
  for (const left of [1050, 999]) {
    expect(runScript(script, { env: { POCL_CACHE_DIR: cache } }).stdout).toBe(`${cache}\n`);
    expect(readdirSync(own).sort()).toEqual(names.slice(0, left).sort());
  }
  expect([readdirSync(cache).sort(), existsSync(join(cache, 'ZZ/THEIRS'))]).toEqual([['ZZ', 'kernelscope'], true]);
});
