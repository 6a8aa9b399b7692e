// The OpenCL objects beside their peers on one device: npm run bench -- objects [--device WHICH]
// The peers need PyOpenCL (in $PYTHON, by default /usr/bin/python3), a C compiler and the OpenCL headers.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Buffer, Image2D, Program } from 'kernelscope';
import { folder } from './support/command-line.js';
import { median } from './support/median.js';
import { PYTHON } from './support/peers.js';

const SOURCE = 'kernel void add(global int *a, int n) { a[get_global_id(0)] = n; }';
const ROUNDS = 5;
const LAUNCHES = 3000;
const FRAME_BYTES = 3840 * 2160 * 4;
const TRANSFERS = 21;
const CYCLES = 100_000;
/** One leaked object of 100 bytes a cycle would pass this. */
const FLAT_MIB = 8;

const { device } = parseArgs({ options: { device: { type: 'string' } } }).values;
const program = await Program.fromSource(SOURCE, { on: device });
const { context } = program;
const deviceName = context.device.info.name;

async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const failedPeers = new Set();

/** The peer's output, or undefined with a line that says why there is none. */
function peer(command, args) {
  if (failedPeers.has(command)) return undefined;
  const done = spawnSync(command, args.map(String), { encoding: 'utf8' });
  if (done.status === 0) return done.stdout;
  console.log(`${command} failed: ${done.error?.message ?? done.stderr.trim().split('\n').at(-1)}`);
  failedPeers.add(command);
  process.exitCode = 1;
}

function row(ours, peerName, theirs, goal) {
  const [a, b] = [median(ours), median(theirs)];
  const ratio = b && { [peerName]: Number(b.toFixed(2)), ratio: Number((a / b).toFixed(2)) };
  return { objects: Number(a.toFixed(2)), ...ratio, ...(goal && { 'goal (at most)': goal }) };
}

// In each comparison the two take turns, so that a change in the machine's load meets both.
async function launches() {
  const [kernel, buffer] = [program.createKernel('add'), await context.createBuffer('w', 256)];
  const launch = (i) => kernel.setArgs(buffer, i).run(64);
  const ways = {
    awaited: async () => {
      for (let i = 0; i < LAUNCHES; i++) await launch(i);
    },
    queued: () => Promise.all(Array.from({ length: LAUNCHES }, (_, i) => launch(i))),
  };
  const [ours, theirs] = [{ awaited: [], queued: [] }, []];
  const script = join(import.meta.dirname, 'objects-launch.py');
  for (let round = 0; round < ROUNDS; round++) {
    for (const [way, work] of Object.entries(ways)) {
      await work();
      ours[way].push(((await milliseconds(work)) * 1000) / LAUNCHES);
    }
    const answer = peer(PYTHON, [script, deviceName, SOURCE, LAUNCHES]);
    if (answer) theirs.push(JSON.parse(answer));
  }
  const rowOf = (way) => [
    way,
    row(
      ours[way],
      'PyOpenCL',
      theirs.map((times) => times[way]),
      1,
    ),
  ];
  console.log(`Microseconds a launch, with its two arguments set: the median of ${ROUNDS} rounds of ${LAUNCHES}`);
  console.table(Object.fromEntries(Object.keys(ways).map(rowOf)));
}

async function transfers() {
  const [source, binary] = [join(import.meta.dirname, 'objects-transfer.c'), join(folder, 'objects-transfer')];
  const isBuilt = peer('cc', ['-O2', source, '-o', binary, '-l:libOpenCL.so.1']) !== undefined;
  const frames = { pinned: new Uint8Array(FRAME_BYTES).fill(1), ordinary: new Uint8Array(FRAME_BYTES).fill(1) };
  const [buffer, pin] = [await context.createBuffer('rw', frames.ordinary), await context.pin(frames.pinned)];
  const pairs = { pinned: [], ordinary: [], c: [] };
  for (let round = 0; round < ROUNDS; round++) {
    const lines = isBuilt ? peer(binary, [deviceName, FRAME_BYTES, TRANSFERS]) : undefined;
    pairs.c.push(...(lines?.trim().split('\n') ?? []).map((line) => line.split(' ').map(Number)));
    for (const [kind, frame] of Object.entries(frames)) {
      for (let i = 0; i < TRANSFERS; i++) {
        pairs[kind].push([await milliseconds(() => buffer.write(frame)), await milliseconds(() => buffer.read(frame))]);
      }
    }
  }
  pin.dispose();
  buffer.dispose();
  const rows = Object.keys(frames).flatMap((kind) =>
    ['upload', 'download'].map((direction, i) => {
      const [ours, theirs] = [pairs[kind], pairs.c].map((all) => all.map((pair) => pair[i]));
      return [`${direction}, ${kind} array`, row(ours, 'C, mapped memory', theirs, kind === 'pinned' && 1.3)];
    }),
  );
  console.log(`Milliseconds for a 4K RGBA frame: the median of ${ROUNDS * TRANSFERS}`);
  console.table(Object.fromEntries(rows));
}

async function cycles() {
  const resident = [];
  for (let cycle = 1; cycle <= CYCLES; cycle++) {
    const [kernel, buffer] = [program.createKernel('add'), new Buffer(context, 65536)];
    const others = [new Image2D(context, 16, 16, { order: 'RGBA', type: 'FLOAT' }), context.createSampler()];
    await kernel.setArgs(buffer, cycle).run(64);
    for (const object of [kernel, buffer, ...others]) object.dispose();
    if (cycle % (CYCLES / 10) === 0) resident.push(Math.round(process.memoryUsage.rss() / 2 ** 20));
  }
  console.log(`Resident MiB after each tenth of ${CYCLES} cycles of create, run and dispose: ${resident.join(' ')}`);
  console.log(`Growth since the second tenth: ${resident.at(-1) - resident[1]} MiB (goal: at most ${FLAT_MIB})`);
}

console.log(deviceName);
await launches();
await transfers();
await cycles();
