import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Context, Program } from '../../main/opencl/index.ts';
import { expectRefusal, runScript } from './fixtures.js';

const COUNT = 'kernel void count(global volatile uint *a, uint n) { while (n--) a[0] += 1; }';
const PRELUDE = `
  const program = await library.Program.fromSource(${JSON.stringify(COUNT)}, { on: 'pocl' });
  const { context } = program;
  const [kernel, buffer] = [program.createKernel('count'), await context.createBuffer('rw', 4)];`;

/** `launch(1)` never ends. `begun()` waits for the device to take it up. */
const SPIN = `
  const source = 'kernel void spin(global volatile int *a, int stuck) { while (stuck && !*a); }';
  const spin = (await library.Program.fromSource(source, { on: program })).createKernel('spin');
  const launch = (stuck) => spin.setArgs(buffer, stuck).runTask();
  const turn = () => new Promise(setImmediate);
  async function begun() {
    do await turn();
    while (context.queue.waitingCommand);
  }`;
const END = `process.stdout.write('turning', () => process.kill(process.pid, 'SIGKILL'));`;

describe('disposal', () => {
  it('lets queued work end, and refuses every later use', async () => {
    const context = await Context.create('pocl');
    const program = await Program.fromSource(COUNT, { on: context });
    const [kernel, buffer] = [program.createKernel('count'), await context.createBuffer('rw', 4)];
    const [image, queue] = [await context.createImage('r', { width: 1, height: 1 }), context.createQueue()];
    const work = Promise.all([kernel.setArgs(buffer, 1e6).runTask(), buffer.read(Uint32Array)]);

    buffer.dispose();
    await expectRefusal(() => kernel.runTask(), 'object-misused', /This buffer has been disposed of/);
    for (const [object, use, noun] of [
      [image, () => image.read(), 'image'],
      [queue, () => queue.finish(), 'queue'],
      [kernel, () => kernel.set(1, 1), 'kernel'],
      [program, () => program.createKernel('count'), 'program'],
      [context, () => Program.fromSource(COUNT, { on: context }), 'context'],
    ]) {
      object[Symbol.dispose]();
      object.dispose();
      await expectRefusal(use, 'object-misused', `This ${noun} has been disposed of`);
    }
    expect((await work)[1][0]).toBe(1e6);
  });

  it('keeps alive what a command uses, though nothing else refers to it', () => {
    const script = `${PRELUDE}
      const big = new library.Buffer(context, 64 << 20);
      const work = [kernel.setArgs(buffer, 2e8).runTask(), big.write(new Uint8Array(64 << 20).fill(7))];
      await null;
      gc();
      await Promise.all(work);
      console.log((await big.read(Uint8Array)).every((value) => value === 7));`;
    expect(runScript(script, { flags: ['--expose-gc'] })).toMatchObject({ status: 0, stdout: 'true\n' });
  });
});

describe('the process', () => {
  it('stays for work under way, and then ends though nothing was disposed of', () => {
    const script = `${PRELUDE}
      await context.pin(new Uint8Array(4096));
      kernel.setArgs(buffer, 5e7).runTask();
      buffer.read(Uint32Array).then(([count]) => console.log(String(count)));`;
    expect(runScript(script)).toMatchObject({ status: 0, stdout: '50000000\n' });
  });

  it('turns its event loop while every kind of command waits behind an endless kernel', () => {
    const script = `${PRELUDE}
      ${SPIN}
      launch(1);
      await begun();
      for (const command of [() => buffer.read(Uint8Array), () => context.queue.finish(), () => context.dispose()]) {
        command();
        await turn();
      }
      ${END}`;
    expect(runScript(script).stdout).toBe('turning');
  });

  it('turns its event loop during a loop of quick launches, and when one of them never ends', () => {
    const script = `${PRELUDE}
      ${SPIN}
      for (let i = 0; i < 200; i++) await launch(0);
      for (let turns = 0; turns < 20; ) {
        const timer = setImmediate(() => turns++);
        while (timer.hasRef()) await launch(0);
      }
      launch(1);
      await begun();
      ${END}`;
    expect(runScript(script).stdout).toBe('turning');
  });

  it('survives a worker thread that is terminated in the middle of a kernel', () => {
    const inWorker = `import('kernelscope').then(async (library) => { ${PRELUDE}
      kernel.setArgs(buffer, 2e8).runTask();
      buffer.read(Uint8Array);
      await null;
      (await import('node:worker_threads')).parentPort.postMessage('running'); })`;
    const script = `
      import { Worker } from 'node:worker_threads';
      const worker = new Worker(${JSON.stringify(inWorker)}, { eval: true });
      worker.on('message', () => worker.terminate().then(() => console.log('survived')));`;
    expect(runScript(script)).toMatchObject({ status: 0, stdout: 'survived\n' });
  });

  it('dies with its parent, even when it runs no more JavaScript', async () => {
    const child = `require('#addon').dieWithParent(); require('fs').writeSync(1, String(process.pid)); for (;;);`;
    const parent = spawn('sh', ['-c', '"$0" -e "$1" & wait', process.execPath, child]);
    const pid = Number(await once(parent.stdout, 'data'));
    let ended = false;
    onTestFinished(() => ended || process.kill(pid, 'SIGKILL'));
    parent.kill('SIGKILL');
    // The pipe ends only when the child, which shares it, is gone.
    await once(parent.stdout, 'end');
    ended = true;
    expect(parent.stdout.readableEnded).toBe(true);
  });
});
