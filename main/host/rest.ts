/** A host that is left alone gives the system back what it kept for speed. */
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { dropSpares } from './pixels/spare.js';
import type { HostStore } from './store.js';

const REST_MS = 15_000;

/** V8 collects only as a program allocates, so an idle one keeps its dead pictures. */
function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
}

/** In a long run V8 would let garbage pile up to four times what is in use. It sets its next limit when it collects. */
export function keepHeapSmall(): void {
  setFlagsFromString('--heap-growing-percent=25');
  collectGarbage();
}

/** Returns the function that puts it off. */
export function restWhenIdle(store: HostStore): () => void {
  const timer = setTimeout(() => {
    store.trim();
    dropSpares();
    collectGarbage();
  }, REST_MS).unref();
  return () => void timer.refresh();
}
