import type { FindingCode } from './catalogue.js';
import { error, type Finding, type FindingDetails } from './finding.js';

/** Carries findings up a call stack. It does not survive a process boundary: an `Outcome` does. */
export class Failure extends Error {
  override readonly name: string = 'Failure';

  constructor(readonly findings: Finding[]) {
    super(findings.map((finding) => `${finding.message} ${finding.fix}`).join('\n'));
  }
}

export function fail(code: FindingCode, details: FindingDetails): never {
  throw new Failure([error(code, details)]);
}

export function findingsOf(thrown: unknown): Finding[] {
  if (thrown instanceof Failure) return thrown.findings;
  return [
    error('internal-error', { message: `Kernelscope failed in a way that it does not expect: ${String(thrown)}` }),
  ];
}

export type Outcome<T> = { ok: true; value: T } | { ok: false; findings: Finding[] };

export async function attempt<T>(work: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { ok: true, value: await work() };
  } catch (thrown) {
    return { ok: false, findings: findingsOf(thrown) };
  }
}

export function unwrap<T>(outcome: Outcome<T>): T {
  if (!outcome.ok) throw new Failure(outcome.findings);
  return outcome.value;
}

/** For input that is refused elsewhere, or need not be understood. Any other error passes on. */
export function unlessRefused<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof Failure) return undefined;
    throw thrown;
  }
}

/** For work whose failure needs no explaining. */
export function tried<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
