// Holds the library against references.py. As a program it tries every type, channel count and size on any device:
//   node test/kernels/compare.js [--device gpu] [-D NAME=VALUE] [ENTRY...]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { Engine } from 'kernelscope';

export function makeCases(folder, ...options) {
  const script = join(import.meta.dirname, 'references.py');
  const python = process.env.PYTHON ?? '/usr/bin/python3';
  return JSON.parse(execFileSync(python, [script, folder, ...options], { maxBuffer: 1 << 26 }));
}

const TABLES = /histogram|statistics|-projection|measure-objects|find-/;

/** A table's go row by row. */
function valuesOf(entry, result) {
  if (!TABLES.test(entry)) return result.picture().data;
  const { rows, columns } = result.table();
  return Array.from({ length: rows }, (_, row) => columns.map(({ data }) => data[row])).flat();
}

/** One sentence for each size at which the case goes wrong. */
export async function faultsOf(engine, { entry, tolerance, misses, runs, options: own }, options) {
  const faults = [];
  for (const { input, expected: path, args, slices } of runs) {
    const tell = (fault) => faults.push(`${basename(path).split('-')[1]}: ${fault}`);
    const result = await engine
      .run(entry, input, { timeoutSeconds: 60, ...own, ...options, args })
      .catch((error) => error);
    for (const { severity, message, pass = '', line = '' } of result.findings ?? [result]) {
      if (severity !== 'note') tell(`${message} ${pass} ${line}`);
    }
    if (result instanceof Error) continue;
    if (slices && (result.picture().depth ?? 1) !== slices) tell(`${result.picture().depth} slices, not ${slices}`);
    const expected = new Float64Array(new Uint8Array(readFileSync(path)).buffer);
    const values = valuesOf(entry, result);
    const wrong = [...expected.keys()].filter((i) => !isNear(values[i], expected[i], tolerance));
    if (values.length !== expected.length) tell(`${values.length} values, not ${expected.length}`);
    else if (wrong.length > misses * expected.length) {
      tell(`${wrong.length} differ, first [${wrong[0]}] = ${values[wrong[0]]}, not ${expected[wrong[0]]}`);
    }
  }
  return faults;
}

const isNear = (a, b, tolerance) => Object.is(a, b) || Math.abs(a - b) <= tolerance;

async function main() {
  const { values, positionals } = parseArgs({
    options: { device: { type: 'string' }, define: { type: 'string', short: 'D', multiple: true, default: [] } },
    allowPositionals: true,
  });
  const options = { device: values.device, defines: Object.fromEntries(values.define.map((each) => each.split('='))) };
  const folder = mkdtempSync(join(tmpdir(), 'kernelscope-'));
  const engine = new Engine();
  try {
    const cases = makeCases(folder, '--all', ...positionals);
    let failed = 0;
    for (const each of cases) {
      const faults = await faultsOf(engine, each, options);
      if (faults.length) console.log([each.title, ...faults].join('\n  '));
      failed += Math.sign(faults.length);
    }
    console.log(`${cases.length - failed} of ${cases.length} cases agree with their references.`);
    process.exitCode = failed || !cases.length ? 1 : 0;
  } finally {
    await engine.dispose();
    rmSync(folder, { recursive: true });
  }
}

if (process.argv[1] === import.meta.filename) await main();
