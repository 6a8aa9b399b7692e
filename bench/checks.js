// What the checks cost on a 1080p RGBA 3×3 convolution: those of every run beside the kernel, and Check.
// Options: --device, and --library, which also checks each entry of the library and takes some minutes.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import { check } from 'kernelscope';
import { projectCache, root } from '../scripts/setup/paths.js';
import { newSource, stripedPicture } from './support/convolution.js';
import { median } from './support/median.js';

const ROUNDS = 200;
const { device, library } = parseArgs({ options: { device: { type: 'string' }, library: { type: 'boolean' } } }).values;

// The checks take microseconds, which would drown in the noise of two whole runs, so the host's parts are timed here.
const PARTS = {
  'common/checks/before-launch': 'checkBeforeLaunch',
  'main/host/check/coverage': 'checkSuspectCoverage',
  'main/host/check/outputs': 'checkOutputs',
  'main/host/run/bench': 'Benches',
  'main/host/run/launch': 'launchPass',
  'main/host/run/prepare': 'preparePass',
  'main/host/run/results': 'resultsOf',
  'main/host/run/work': 'Work',
  'main/host/store': 'HostStore',
};
const contents = Object.entries(PARTS).map(([file, name]) => `export { ${name} } from './${file}.ts';`);
const outfile = join(projectCache, 'bench-checks.js');
const stdin = { contents: contents.join('\n'), resolveDir: root };
buildSync({ stdin, outfile, bundle: true, platform: 'node', target: 'node20', format: 'esm', packages: 'external' });
const host = await import(pathToFileURL(outfile));

const picture = stripedPicture();
const step = { source: newSource(), bindings: { gain: '0.1', mask: 'array(9, 1)' } };
const input = { ref: { kind: 'held', id: 0 }, shape: { ...picture, data: undefined } };
const store = new host.HostStore();
store.put(input.ref, { kind: 'picture', picture, pages: 1 });
const bench = await new host.Benches().choose(device);

async function round(run) {
  const work = new host.Work({ kind: 'run', run, request: { passes: [step], input: input.ref } }, store, () => {});
  const pass = await host.preparePass({ work, bench, request: step, input, original: input, report: { name: 'pass' } });
  const start = performance.now();
  const before = host.checkBeforeLaunch(pass);
  const beforeMs = performance.now() - start;
  const launched = await host.launchPass(pass);
  const results = host.resultsOf(pass, launched);
  const ended = performance.now();
  const after = [await host.checkSuspectCoverage(pass, results), await host.checkOutputs(pass, results, new Set())];
  const checksMs = beforeMs + performance.now() - ended;
  if ([before, ...after].flat().length) throw new Error(JSON.stringify([before, after]));
  return { kernelMs: launched.kernelMs, checksMs };
}

const rounds = [];
for (let run = 0; run < ROUNDS; run++) rounds.push(await round(run));
const typical = (key) => median(rounds.map((each) => each[key]));
const rounded = (value) => Number(value.toPrecision(3));

const started = performance.now();
const checked = await check(newSource(), picture, { args: step.bindings, device });
if (!checked.ok) throw new Error(JSON.stringify(checked.findings));
const checkMs = performance.now() - started;

console.log(bench.device.name);
console.table({
  Kernel: { ms: rounded(typical('kernelMs')) },
  'Checks of every run': {
    ms: rounded(typical('checksMs')),
    '% of the kernel': rounded((100 * typical('checksMs')) / typical('kernelMs')),
    goal: 'under 2% on PoCL',
  },
  'The same in the first run': { ms: rounded(rounds[0].checksMs) },
  'Check, with its builds': { ms: Math.round(checkMs), goal: 'seconds' },
});
console.log(checked.findings.map(({ message }) => message).join('\n'));

if (library) {
  const rows = {};
  for (const file of readdirSync(join(root, 'kernels')).filter((name) => name.endsWith('.cl'))) {
    const start = performance.now();
    const { findings } = await check(basename(file, '.cl'), join(root, 'examples/projects/coins.png'), { device });
    const warnings = findings.filter(({ severity }) => severity !== 'note').map(({ code }) => code);
    rows[file] = { seconds: rounded((performance.now() - start) / 1000), warnings: warnings.join(' '), goal: 'none' };
    if (warnings.length) process.exitCode = 1;
  }
  console.table(rows);
}
