// How many samples a slow launch gets, on a clock that only launches move.
import { afterEach, expect, test, vi } from 'vitest';
import { Rounds } from '../../main/host/jobs/measure/rounds.ts';

afterEach(() => vi.restoreAllMocks());

async function sample(launchMs, options) {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const executor = { device: {}, options: { onLaunch: vi.fn() } };
  const pass = { run: { executor }, kernel: { builtins: {} }, plan: { launch: {} } };
  async function launch() {
    const started = BigInt(now * 1e6);
    now += launchMs;
    return [{ started, ended: BigInt(now * 1e6), ms: launchMs }];
  }
  const { rounds, warmUps } = await new Rounds([{ pass, launch }]).sample(0.2, options);
  return { warmUps, samples: rounds.length, ms: now };
}

test.each([
  ['without a cap it is warmed up and sampled three times', 5000, undefined, { warmUps: 1, samples: 3, ms: 20_000 }],
  ['one that passes the cap is its own sample', 5000, 1, { warmUps: 0, samples: 1, ms: 5000 }],
  ['sampling ends with the launch that passes the cap', 400, 1, { warmUps: 1, samples: 2, ms: 1200 }],
  ['a cap that is far off changes nothing', 400, 5, { warmUps: 1, samples: 3, ms: 1600 }],
  ['a cap below the time for sampling does not shorten that', 60, 0.01, { warmUps: 1, samples: 3, ms: 240 }],
])('a slow launch: %s', async (...[, launchMs, mostSeconds, expected]) => {
  expect(await sample(launchMs, { mostSeconds })).toEqual(expected);
});
