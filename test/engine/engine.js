// One real engine for the length of a test file: a source and a picture go in, the report and its samples come out.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { unwrap } from '../../common/findings/failure.ts';
import { SAMPLE_ARRAYS } from '../../common/picture.ts';
import { DeviceManager } from '../../main/engine/device-manager.ts';

/** `valueAt` takes x, y, the channel and z. By default the samples count up from 0. */
export function picture(width, height, { depth, spacing, channels = 1, type = 'u8', valueAt } = {}) {
  const data = new SAMPLE_ARRAYS[type](width * height * (depth ?? 1) * channels).map((_, i) => {
    const row = Math.floor(i / channels / width);
    return valueAt
      ? valueAt(Math.floor(i / channels) % width, row % height, i % channels, Math.floor(row / height))
      : i;
  });
  return { width, height, ...(depth && { depth }), ...(spacing && { spacing }), channels, type, data };
}

/** A folder that goes when the test file ends. `write` makes a file in it, and gives its path. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'kernelscope-test-'));
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  function write(name, contents) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contents);
    return path;
  }
  return { folder, write };
}

const numbersOf = (stored) =>
  stored.kind === 'picture'
    ? Array.from(stored.picture.data)
    : Array.from({ length: stored.table.rows }, (_, row) => stored.table.columns.map(({ data }) => data[row])).flat();

/**
 * Call it at the top of a test file. `run`, `plan` and `check` take a source, or a list of steps, and options:
 * `input` (a picture, a path or a reference), the members of a step (`bindings`, `kernel`, `launch`, ...) and
 * those of a request (`region`, `preview`, ...). They give the report, with these beside its own members:
 *
 * - `codes`: the codes of the errors and warnings
 * - `bound`: each argument's binding by its name, for the last pass
 * - `read(name?)`: an output, by default the result, as a picture or a table
 * - `values(name?)`: its numbers as a plain array, a table's row by row
 */
export function startEngine(options) {
  const engine = new DeviceManager(options);
  afterAll(() => engine.dispose());

  function refOf(input) {
    if (typeof input === 'string') return { kind: 'file', path: input };
    return input?.data ? engine.holdPixels(input) : input;
  }

  function requestOf(
    source,
    { input, region, device = 'pocl', timeoutSeconds = 60, folder, preview, focus, planes, probe, printAt, ...step },
  ) {
    const passes = typeof source === 'string' ? [{ source, ...step }] : source;
    return {
      passes,
      input: refOf(input),
      region,
      device,
      timeoutSeconds,
      folder,
      preview,
      focus,
      planes,
      probe,
      printAt,
    };
  }

  function describe(report) {
    async function stored(name = report.result) {
      const output = report.outputs.find((each) => each.name === name);
      expect(output, `no output ${name}: ${JSON.stringify(report.findings)}`).toBeDefined();
      return unwrap(await engine.read(output.ref));
    }
    return {
      ...report,
      codes: report.findings.filter(({ severity }) => severity !== 'note').map(({ code }) => code),
      bound: Object.fromEntries((report.passes.at(-1)?.arguments ?? []).map(({ name, binding }) => [name, binding])),
      read: (name) => stored(name).then((each) => each.picture ?? each.table),
      values: (name) => stored(name).then(numbersOf),
    };
  }

  const job =
    (method) =>
    async (source, { expect: expectation, ...rest } = {}) =>
      describe(await engine[method](requestOf(source, rest), expectation && { expect: expectation }));

  return { engine, requestOf, run: job('run'), plan: job('plan'), check: job('check') };
}
