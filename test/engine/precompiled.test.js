import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, expect, test } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'kernelscope-bytecode-'));
afterAll(() => rmSync(folder, { recursive: true }));
const loader = join(folder, 'loader.cjs');
buildSync({ entryPoints: ['main/files/precompiled.ts'], outfile: loader, format: 'cjs', platform: 'node' });

function bundleOf(name) {
  mkdirSync(join(folder, name));
  const path = join(folder, name, 'bundle.cjs');
  const code = `require(${JSON.stringify(loader)}).requirePrecompiled(${JSON.stringify(path)}).exports()`;
  return {
    bytecode: `${path}.bytecode`,
    write: (answer) => writeFileSync(path, `module.exports = () => ${answer};`),
    call: (...flags) => execFileSync(process.execPath, [...flags, '-p', code], { encoding: 'utf8' }).trim(),
  };
}

test('bytecode is made once, and again for a source of the same length or another V8', () => {
  const { bytecode, write, call } = bundleOf('changing');
  write(1);
  expect(call()).toBe('1');
  const made = statSync(bytecode).ino;
  expect([call(), statSync(bytecode).ino]).toEqual(['1', made]);
  write(2);
  expect([call(), call()]).toEqual(['2', '2']);
  const before = readFileSync(bytecode);
  expect(call('--max-inlined-bytecode-size=1')).toBe('2');
  expect(readFileSync(bytecode).equals(before)).toBe(false);
});

test('lean bytecode is kept after a run, and serves the functions that it lacks too', () => {
  const path = join(folder, 'two.cjs');
  writeFileSync(path, `module.exports = [() => 1, () => [${'2 * Math.min(1, Date.now()), '.repeat(500)}][0]];`);
  const call = (index, then = '') => {
    const code = `const { exports, afterRun } = require(${JSON.stringify(loader)}).requirePrecompiled(${JSON.stringify(path)}, true);
      console.log(exports[${index}]()); ${then}`;
    return Number(execFileSync(process.execPath, ['-e', code]));
  };
  const lean = () => statSync(`${path}.lean.bytecode`, { throwIfNoEntry: false });
  expect([call(0), lean()]).toEqual([1, undefined]);
  call(0, 'afterRun()');
  const { ino, size } = lean();
  expect(size).toBeLessThan(2000);
  expect([call(1, 'afterRun()'), lean().ino]).toEqual([2, ino]);
});

test('bytecode that is cut short is not used', () => {
  const { bytecode, write, call } = bundleOf('damaged');
  write(3);
  call();
  const whole = readFileSync(bytecode);
  for (const length of [0, 4, whole.length >> 1]) {
    writeFileSync(bytecode, whole.subarray(0, length));
    expect(call()).toBe('3');
  }
});

test('a bundle whose bytecode cannot be kept runs, and leaves nothing', () => {
  const { bytecode, write, call } = bundleOf('blocked');
  write(4);
  mkdirSync(bytecode);
  expect(call()).toBe('4');
  expect(readdirSync(join(folder, 'blocked')).sort()).toEqual(['bundle.cjs', 'bundle.cjs.bytecode']);
});
