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
  'main/host/execute/open-device': 'OpenDevices',
  'main/host/inspect/coverage': 'checkSuspectCoverage',
  'main/host/inspect/outputs': 'checkOutputs',
  'main/host/inspect/results': 'resultsOf',
  'main/host/pipeline/job-context': 'JobContext',
  'main/host/pipeline/kept-plans': 'KeptPlans',
  'main/host/store': 'HostStore',
};
const contents = Object.entries(PARTS).map(([file, name]) => `export { ${name} } from './${file}.ts';`);
const outfile = join(projectCache, 'bench-checks.js');
const stdin = { contents: contents.join('\n'), resolveDir: root };
buildSync({ stdin, outfile, bundle: true, platform: 'node', target: 'node20', format: 'esm', packages: 'external' });
const host = await import(pathToFileURL(outfile));

const picture = stripedPicture();
const step = { source: newSource(), bindings: { gain: '0.1', mask: 'array(9, 1)' } };
const input = { kind: 'held', id: 0 };
const store = new host.HostStore();
store.put(input, { kind: 'picture', picture, pages: 1 });
const supervisor = { enter() {}, renewDeadline() {} };
const state = { store, devices: new host.OpenDevices(), plans: new host.KeptPlans(), supervisor };

const rounds = [];
async function timeChecks([pass]) {
  const start = performance.now();
  const before = host.checkBeforeLaunch(pass);
  const beforeMs = performance.now() - start;
  const [{ kernelMs }, readbacks] = await pass.run.executor.launch(pass, { read: true });
  const results = host.resultsOf(pass, readbacks);
  const ended = performance.now();
  const after = [await host.checkSuspectCoverage(pass, results), await host.checkOutputs(pass, results, new Set())];
  rounds.push({ kernelMs, checksMs: beforeMs + performance.now() - ended });
  pass.reporter.tell([before, ...after].flat());
}

for (let run = 0; run < ROUNDS; run++) {
  const context = new host.JobContext(state, run);
  const { report } = await context.perform(() => context.takeThrough({ passes: [step], input, device }, timeChecks));
  if (report.findings.length) throw new Error(JSON.stringify(report.findings));
}
const typical = (key) => median(rounds.map((each) => each[key]));
const rounded = (value) => Number(value.toPrecision(3));

const started = performance.now();
const checked = await check(newSource(), picture, { args: step.bindings, device });
if (!checked.ok) throw new Error(JSON.stringify(checked.findings));
const checkMs = performance.now() - started;

console.log(checked.device);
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
