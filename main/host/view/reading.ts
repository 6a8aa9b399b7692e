/** Long loops over pixels run in slices, so that views and runs go on between them. */
import { setImmediate } from 'node:timers/promises';
import { fail } from '../../../common/findings/failure.js';
import type { Table } from '../../../common/picture.js';
import type { PictureRef } from '../../../common/references.js';
import type { HostStore, Stored, StoredPicture } from '../store.js';

/** A computation that yields wherever it may be paused. */
export type Pausable<T> = Generator<void, T, void>;

const SLICE_MS = 4;

export function finish<T>(steps: Pausable<T>): T {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

function interrupt(): never {
  fail('view-interrupted', { message: 'The picture changed while it was being read.' });
}

/** One question's use of the store. */
export class Reading {
  private readonly used = new Map<PictureRef, Stored>();
  withdrawn = false;

  constructor(readonly store: HostStore) {}

  async picture(ref: PictureRef): Promise<StoredPicture> {
    const stored = await this.get(ref);
    if (stored.kind === 'picture') return stored;
    fail('view-refused', { message: 'A table cannot be shown as a picture.', fix: 'Choose a 2-D output.' });
  }

  async table(ref: PictureRef): Promise<Table> {
    const stored = await this.get(ref);
    if (stored.kind === 'table') return stored.table;
    fail('view-refused', { message: 'A picture cannot be shown as a table.', fix: 'Choose a 1-D output.' });
  }

  endIfWithdrawn(): void {
    if (this.withdrawn) interrupt();
  }

  /** Fails if the question is withdrawn, or if a later run takes the memory of a picture that it reads. */
  async inSlices<T>(steps: Pausable<T>): Promise<T> {
    for (;;) {
      const end = performance.now() + SLICE_MS;
      do {
        const step = steps.next();
        if (step.done) return step.value;
      } while (performance.now() < end);
      await setImmediate();
      this.endIfWithdrawn();
      for (const [ref, stored] of this.used) if ((await this.store.get(ref)) !== stored) interrupt();
    }
  }

  private async get(ref: PictureRef): Promise<Stored> {
    const stored = await this.store.get(ref);
    this.used.set(ref, stored);
    return stored;
  }
}
