import { fail, Failure, unlessRefused } from '../findings/failure.js';
import type { Finding } from '../findings/finding.js';

export type FindingPlace = Pick<Finding, 'argument' | 'launch' | 'line'>;

/**
 * Works each thing out once, when first needed, so that bindings may refer to each other in any order.
 * What depends on a failure fails with the same object, so a fault is reported once, where it arose.
 */
export class Lazy {
  private readonly settled = new Map<string, { value: unknown } | { failure: Failure }>();
  private readonly working: string[] = [];
  private readonly failures = new Set<Failure>();

  /** While work is done aside: the names that have failed in it. */
  private failedAside: string[] | undefined;

  get findings(): Finding[] {
    return [...this.failures].flatMap((failure) => failure.findings);
  }

  /** `name` says what it is to a user. */
  get<T>(name: string, place: FindingPlace, work: () => T): T {
    if (this.working.includes(name)) {
      fail('binding-cycle', {
        message: `${[...this.working.slice(this.working.indexOf(name)), name].join(' needs ')}.`,
      });
    }
    const outcome = this.settled.get(name) ?? this.settle(name, place, work);
    if ('failure' in outcome) throw outcome.failure;
    return outcome.value as T;
  }

  /** Runs work that only reads settled things, and gives undefined where one of them failed. */
  tryTo<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (thrown) {
      if (!(thrown instanceof Failure)) throw thrown;
      this.failures.add(thrown);
      return undefined;
    }
  }

  /** Runs work whose failure is no fault. What fails in it is forgotten afterwards: it may not fail in its own turn. */
  aside<T>(work: () => T): T | undefined {
    const outer = this.failedAside;
    const failed = (this.failedAside ??= []);
    try {
      return unlessRefused(work);
    } finally {
      if (!outer) for (const name of failed) this.settled.delete(name);
      this.failedAside = outer;
    }
  }

  private settle(name: string, place: FindingPlace, work: () => unknown) {
    this.working.push(name);
    try {
      this.settled.set(name, { value: work() });
    } catch (thrown) {
      if (!(thrown instanceof Failure)) throw thrown;
      const failure = this.failures.has(thrown)
        ? thrown
        : new Failure(thrown.findings.map((each) => ({ ...place, ...each })));
      if (this.failedAside) this.failedAside.push(name);
      else this.failures.add(failure);
      this.settled.set(name, { failure });
    } finally {
      this.working.pop();
    }
    return this.settled.get(name)!;
  }
}
