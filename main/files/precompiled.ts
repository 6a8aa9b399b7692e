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

function canWrite(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** It is only a cache, so a folder that is read-only or full goes without. */
function keep(path: string, make: () => Uint8Array): void {
  const draft = `${path}.${process.pid}`;
  try {
    if (!canWrite(dirname(path))) return;
    writeFileSync(draft, make(), { flag: 'wx', flush: true });
    renameSync(draft, path);
  } catch {
    if (existsSync(draft)) rmSync(draft);
  }
}

/**
 * A plain run calls a third of the functions, and V8 takes its time over each that it loads. So with `isLean` only those
 * are kept that have been called when `afterRun` first is. Any others are compiled as they are needed.
 */
export function requirePrecompiled(filename: string, isLean = false): { exports: unknown; afterRun: () => void } {
  isLean &&= canWrite(dirname(filename));
  const [text, path] = [readFileSync(filename), `${filename}${isLean ? '.lean' : ''}.bytecode`];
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
  let isKept = script.cachedDataRejected === false;
  const keepOnce = () => {
    if (!isKept)
      keep(path, () => Buffer.concat([checksum, isLean ? script.createCachedData() : compileWhole(source, filename)]));
    isKept = true;
  };
  if (!isLean) keepOnce();
  const module = { exports: {} };
  (script.runInThisContext() as Body)(module, createRequire(filename), filename);
  return { exports: module.exports, afterRun: keepOnce };
}
