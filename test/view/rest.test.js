import { expect, onTestFinished, test, vi } from 'vitest';
import { borrow, giveBack } from '../../main/host/pixels/spare.ts';
import { restWhenIdle } from '../../main/host/rest.ts';
import { HostStore } from '../../main/host/store.ts';

test('spare pixel memory is kept while there is work, and goes after each pause', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const work = restWhenIdle(new HostStore());
  function isKeptFor(ms) {
    work();
    const buffer = borrow(1 << 20);
    giveBack(new Uint8Array(buffer));
    vi.advanceTimersByTime(ms);
    return borrow(1 << 20) === buffer;
  }
  expect([10_000, 10_000, 20_000, 10_000, 20_000].map(isKeptFor)).toEqual([true, true, false, true, false]);
});
