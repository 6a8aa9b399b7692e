import { expect, onTestFinished, test, vi } from 'vitest';
import { forkLauncher } from '../../main/engine/fork-launcher.ts';
import { startEngine } from './engine.js';

let onRenewal;
function launcher(options) {
  const host = forkLauncher(options);
  const onMessage = (receive) =>
    host.onMessage(async (message) => {
      await receive(message);
      if (message.m === 'renewDeadline') onRenewal();
    });
  return { ...host, onMessage };
}
const { run } = startEngine({ launcher });

test('what PoCL compiles at the first launch does not count against the deadline', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  // Each time that the host says it is still compiling, most of the deadline goes by. A quick machine needs a longer kernel.
  let renewals = 0;
  onRenewal = () => (renewals++, vi.advanceTimersByTime(900));
  for (let length = 300; renewals < 2; length *= 2) {
    renewals = 0;
    const steps = 'v = sin(v) + pow(v, 1.5f); if (v > dst[0]) dst[1] = v;\n'.repeat(length);
    // The number keeps it out of PoCL's cache.
    const source = `kernel void long_one(global float *dst) { float v = ${Date.now()}e-13f; ${steps} dst[2] = 7; }`;
    const result = await run(source, { bindings: { dst: 'output(3)' }, launch: { global: '1' }, timeoutSeconds: 1 });
    expect((await result.values())[2]).toBe(7);
  }
});
