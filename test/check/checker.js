// Checks the cases of this folder. Two hosts serve them all, since starting one costs more than most checks.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkWith } from '../../main/engine/check.ts';
import { forkLauncher } from '../../main/engine/fork-launcher.ts';
import { Host } from '../../main/engine/host.ts';
import { findOclgrind, simulatorEnvironment } from '../../main/engine/oclgrind.ts';

const [WIDTH, HEIGHT] = [21, 13];
const pictureOf = (channels, depth) => ({
  width: WIDTH,
  height: HEIGHT,
  ...(depth && { depth }),
  channels,
  type: 'u8',
  data: Uint8Array.from({ length: WIDTH * HEIGHT * channels * (depth ?? 1) }, (_, i) => (i + 3) * 37),
});
const PICTURES = { grey: pictureOf(1), rgba: pictureOf(4), volume: pictureOf(1, 3) };
const INPUTS = Object.keys(PICTURES);

/** One twin of a case: 0 is the broken one. An option that comes to nothing is left out. */
export function twinOf(value, twin) {
  if (typeof value === 'string') return value.replace(/«(.*?)¦(.*?)»/gs, (...sides) => sides[twin + 1]);
  if (typeof value !== 'object') return value;
  const entries = Object.entries(value).map(([key, each]) => [key, twinOf(each, twin)]);
  return Object.fromEntries(entries.filter(([, each]) => each !== ''));
}

/** With `oclgrind` as the device a case takes a tenth of the time, as it compiles no machine code. */
export function startChecker(device, folder) {
  const log = join(folder, `${device}.log`);
  writeFileSync(log, '');
  const library = findOclgrind();
  const environments = [
    device === 'oclgrind' ? { ...process.env, OCL_ICD_VENDORS: library } : process.env,
    library && simulatorEnvironment(library, log),
    library && simulatorEnvironment(library, log, false),
  ];
  const hosts = [];
  let run = 0;

  function host(index) {
    if (hosts[index]?.alive) return hosts[index];
    hosts[index] = new Host(forkLauncher, 'aside', environments[index]);
    for (const [id, name] of INPUTS.entries())
      void hosts[index].calls.put.asEvent({ kind: 'held', id }, { kind: 'picture', picture: PICTURES[name], pages: 1 });
    return hosts[index];
  }

  async function check(source, { input = 'grey', job: kind = 'check', ...rest } = {}) {
    const { bindings, launch, defines, kernel, file } = rest;
    const passes = [{ source, bindings, launch, defines, kernel, file }];
    const request = { passes, input: { kind: 'held', id: INPUTS.indexOf(input) }, device, timeoutSeconds: 20 };
    const job = { kind, run: ++run, request };
    if (kind !== 'check') return (await host(0).perform(job)).findings;
    const performIn = (index) => async (each) => ({ report: await host(index).perform(each), results: new Map() });
    const simulate = (each, watchesUnset) => (library ? performIn(watchesUnset ? 1 : 2)(each) : undefined);
    return (await checkWith(job, performIn(0), simulate)).report.findings;
  }

  function dispose() {
    for (const each of hosts) each.kill();
    return Promise.all(hosts.map((each) => each.ended));
  }

  return { check, dispose };
}

const show = (findings) =>
  findings.map(({ severity, code, line, message }) => `${severity} ${code}:${line} ${message}`);

/** What is wrong with the answer for a correct kernel. */
export const alarmsIn = (findings) =>
  show(
    findings.filter(
      ({ severity, code, message }) =>
        severity !== 'note' || (code === 'check-coverage' && /^Bounds|simulator/.test(message)),
    ),
  );

/** What is wrong with the answers for a mistake's twins. */
export async function judge({ check }, [code, , source, options = {}]) {
  const line = source.split('\n').findIndex((text) => text.endsWith('// here')) + 1;
  const [broken, fixed] = [
    await check(twinOf(source, 0), twinOf(options, 0)),
    await check(twinOf(source, 1), twinOf(options, 1)),
  ];
  const isExplained = broken.some(
    (finding) =>
      finding.code === code &&
      (options.note || finding.severity !== 'note') &&
      Object.entries(options.at ?? { line }).every(([key, value]) => finding[key] === value),
  );
  return [
    ...(isExplained ? [] : [`no ${code} at line ${line} among: ${show(broken).join(' | ')}`]),
    ...alarmsIn(fixed),
    ...show(fixed.filter((finding) => finding.code === code && finding.severity === 'note')),
  ];
}
