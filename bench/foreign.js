// Other projects' kernels, unmodified: node bench/foreign.js [--tables PROJECT,...|all] [--device DEVICE]
// It checks results against NumPy and OpenCV, or with --tables every argument table against clGetKernelArgInfo.
// It needs apt-get, and NumPy, OpenCV and PyOpenCL in $PYTHON (by default /usr/bin/python3).
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { Context, Engine, Failure } from 'kernelscope';
import { fetchProjects } from './foreign/projects.js';
import { PYTHON } from './support/peers.js';

const { tables, device } = parseArgs({ options: { tables: { type: 'string' }, device: { type: 'string' } } }).values;
const projects = fetchProjects();
const deviceName = (await Context.shared(device)).device.info.name;
const engine = new Engine();

function python(script, ...args) {
  const command = [join(import.meta.dirname, 'foreign', script), ...args];
  const options = { maxBuffer: 1 << 28, stdio: ['ignore', 'pipe', 'ignore'] };
  return JSON.parse(execFileSync(PYTHON, command, options));
}

function complain(where, what) {
  console.log(`${where}: ${what}`);
  process.exitCode = 1;
}

const faultsIn = ({ findings }) => findings.filter(({ severity }) => severity !== 'note');
const show = (findings) => findings.map(({ code, message }) => `${message} [${code}]`).join('\n  ');

async function verifyResults() {
  const rows = {};
  for (const { project, holds, input, options } of python('cases.py')) {
    const declares = new RegExp(`void\\s+${options.kernel}\\s*\\(`);
    const isIt = (text) => declares.test(text) && text.includes(holds);
    const file = projects[project].find((path) => isIt(readFileSync(path, 'latin1')));
    const result = await engine.run({ file }, input, { ...options, device, timeoutSeconds: 60 }).catch((thrown) => {
      if (thrown instanceof Failure) return thrown;
      throw thrown;
    });
    const row = (rows[project] ??= { cases: 0, right: 0, kernels: new Set(), parameters: 0, stated: 0 });
    row.cases++;
    if (faultsIn(result).length) complain(`${project} ${options.kernel}`, show(faultsIn(result)));
    else {
      row.right++;
      row.kernels.add(options.kernel);
      row.parameters += result.arguments.length;
      row.stated += Object.keys(options.args).length;
    }
  }
  for (const row of Object.values(rows)) row.kernels = row.kernels.size;
  console.log("Results that match the reference, with no warning (goal: 10 of darktable's kernels, 8 of OpenCV's):");
  console.table(rows);
}

const QUALIFIER = /^(__)?(global|local|constant|const|volatile|restrict|read_only|write_only|read_write|struct|enum)$/;

/** `global const unsigned int * const` gives `uint *`. */
function bareType(spelling) {
  const words = spelling.match(/\w+|\*/g).filter((word) => !QUALIFIER.test(word));
  const name = words.filter((word) => /^[a-z_]/i.test(word)).join(' ');
  const short = name
    .replace(/^unsigned$/, 'uint')
    .replace(/^unsigned /, 'u')
    .replace(/^signed /, '');
  return words.includes('*') || spelling.includes('[') ? `${short} *` : short;
}

/** A row of our table as clGetKernelArgInfo would give it. */
function asDriverSees({ name, type }) {
  const isImage = /image\dd/.test(type);
  const space = /\b(global|local|constant)\b/.exec(type)?.[1] ?? (isImage ? 'global' : 'private');
  const access = isImage ? (/write_only|read_write/.exec(type)?.[0] ?? 'read_only') : 'none';
  return { name, type: bareType(type), space, access, isConst: space === 'constant' || /const\b[^*]*[*[]/.test(type) };
}

function differences(ours, theirs) {
  if (ours.length !== theirs.length) return [`${ours.length} rows for ${theirs.length} parameters`];
  return ours.flatMap((row, i) => {
    const { type, isConst, access, space } = theirs[i];
    const isSame = isDeepStrictEqual(asDriverSees(row), { ...theirs[i], type: bareType(type) });
    const isMisbound =
      (row.binding === 'output' && (isConst || access === 'read_only')) ||
      (row.binding === 'input' && (access === 'write_only' || !/global|constant/.test(space)));
    return isSame && !isMisbound ? [] : [`${row.type} ${row.name} = ${row.binding} for ${JSON.stringify(theirs[i])}`];
  });
}

async function verifyTables(project) {
  const picture = { width: 32, height: 16, channels: 4, type: 'u8', data: new Uint8Array(2048) };
  const row = { files: 0, 'built as they are': 0, kernels: 0, 'right tables': 0, parameters: 0, inferred: 0 };
  for (const [file, kernels] of Object.entries(python('signatures.py', deviceName, ...projects[project]))) {
    row.files++;
    if (kernels) row['built as they are']++;
    for (const [kernel, parameters] of Object.entries(kernels ?? {})) {
      const result = await engine.args({ file }, picture, { kernel, device });
      const wrong = differences(result.arguments, parameters);
      if (wrong.length)
        complain(`${basename(file)} ${kernel}`, `${wrong.join('\n  ')}\n  ${show(faultsIn(result).slice(0, 1))}`);
      else row['right tables']++;
      row.kernels++;
      row.parameters += parameters.length;
      row.inferred += result.arguments.filter(({ inferred }) => inferred).length;
    }
  }
  return row;
}

const folder = mkdtempSync(join(tmpdir(), 'kernelscope-bench-'));
process.chdir(folder);
process.on('exit', () => rmSync(folder, { recursive: true }));
console.log(deviceName);
if (tables) {
  const rows = {};
  for (const name of tables === 'all' ? Object.keys(projects) : tables.split(','))
    rows[name] = await verifyTables(name);
  console.log('Argument tables that agree with clGetKernelArgInfo (goal: every kernel):');
  console.table(rows);
} else await verifyResults();
await engine.dispose();
