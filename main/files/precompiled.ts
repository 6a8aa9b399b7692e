/** Loads a CommonJS bundle from V8's bytecode, which is kept beside it. Compiling would be a quarter of a short command. */
import { accessSync, constants, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type * as V8 from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

type Body = (module: { exports: unknown }, require: NodeJS.Require, filename: string) => void;

/** Left to itself, V8 compiles each function at its first call, and none of them would be kept. */
function compileWhole(source: string, filename: string): Buffer {
  const { setFlagsFromString } = createRequire(filename)('node:v8') as typeof V8;
  setFlagsFromString('--no-lazy');
  // The offset keeps V8 from answering with the script that it has just compiled.
  const script = new Script(source, { filename, columnOffset: 1 });
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

function readOrNothing(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/** It is only a cache, so a folder that is read-only or full goes without. */
function keep(path: string, make: () => Uint8Array): void {
  const draft = `${path}.${process.pid}`;
  try {
    accessSync(dirname(path), constants.W_OK);
    writeFileSync(draft, make(), { flag: 'wx', flush: true });
    renameSync(draft, path);
  } catch {
    if (existsSync(draft)) rmSync(draft);
  }
}

export function requirePrecompiled(filename: string): unknown {
  const [text, path] = [readFileSync(filename), `${filename}.bytecode`];
  const source = Buffer.concat([
    Buffer.from('(function (module, require, __filename) {'),
    text,
    Buffer.from('\n})'),
  ]).toString();
  // V8 refuses the bytecode of another version, but of the source and its name it compares only the length.
  // It would copy bytecode that starts at no multiple of 8.
  const checksum = Buffer.from(Uint32Array.of(crc32(text), crc32(filename)).buffer);
  const kept = readOrNothing(path);
  const cachedData = kept?.subarray(0, checksum.length).equals(checksum) ? kept.subarray(checksum.length) : undefined;
  const script = new Script(source, { filename, cachedData });
  if (script.cachedDataRejected ?? true) keep(path, () => Buffer.concat([checksum, compileWhole(source, filename)]));
  const module = { exports: {} };
  (script.runInThisContext() as Body)(module, createRequire(filename), filename);
  return module.exports;
}
