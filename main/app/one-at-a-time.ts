import { attempt, fail, type Outcome } from '../../common/findings/failure.js';

/** Work of which the window may have only one under way. `refusal` is what a second is told. */
export class OneAtATime {
  running: AbortController | undefined;

  constructor(private readonly refusal: string) {}

  run<T>(work: (signal: AbortSignal) => Promise<T>): Promise<Outcome<T>> {
    return attempt(() => {
      if (this.running) fail('usage', { message: this.refusal, fix: 'Wait for it, or stop it.' });
      const { signal } = (this.running = new AbortController());
      return Promise.resolve(signal)
        .then(work)
        .finally(() => (this.running = undefined));
    });
  }
}
