/** Waking a process takes as long as a quick run on a GPU, so between such runs both sides poll instead of sleeping. */
import { availableParallelism } from 'node:os';

/** A job counts as quick below this, and nobody polls for longer. */
const QUICK_MS = 4;
/** Without them, whatever else is busy takes a core from a CPU driver or from the program. */
export const hasSpareCores = (): boolean => availableParallelism() >= 4;

export class Vigil {
  private readonly hasCores = hasSpareCores();
  private turn: NodeJS.Immediate | undefined;

  /** Keeps the event loop turning, and so free for other work, if the last job took `lastMs` and that was quick. */
  begin(lastMs: number): void {
    this.end();
    const until = performance.now() + QUICK_MS;
    const poll = () => void (this.turn = performance.now() < until ? setImmediate(poll) : undefined);
    if (this.hasCores && lastMs < QUICK_MS) poll();
  }

  end(): void {
    clearImmediate(this.turn);
  }
}
