/** Keeps what the planner gave for each pass, for as long as nothing that it was worked out from changes. */
import { isDeepStrictEqual } from 'node:util';
import type { Upstream } from '../../../common/plan/upstream.js';

export interface Grounds {
  /** Objects that stay the same while their contents do. */
  objects: unknown[];
  data: unknown;
  upstream: Upstream;
}

interface Kept {
  objects: unknown[];
  data: unknown;
  /** Each thing that the planner asked about earlier passes. */
  questions: { ask(upstream: Upstream): unknown; answer: unknown }[];
  value: unknown;
}

function holds({ questions }: Kept, upstream: Upstream): boolean {
  try {
    return questions.every((each) => isDeepStrictEqual(each.ask(upstream), each.answer));
  } catch {
    // The planner meets the same failure, and explains it.
    return false;
  }
}

export class KeptPlans {
  private last = new Map<string, Kept>();
  private current = new Map<string, Kept>();

  /** Lets go of what the run before the last has left. */
  startRun(): void {
    [this.last, this.current] = [this.current, new Map()];
  }

  get<T>(key: string, { objects, data: own, upstream }: Grounds, plan: (upstream: Upstream) => T): T {
    const data = [own, upstream.fed, upstream.original, upstream.before, upstream.lastPicture];
    const known = this.last.get(key);
    const isKept = known?.objects.every((each, i) => each === objects[i]) && isDeepStrictEqual(known.data, data);
    if (known && isKept && holds(known, upstream)) {
      this.current.set(key, known);
      return known.value as T;
    }
    const questions: Kept['questions'] = [];
    const noted = <Answer>(ask: (upstream: Upstream) => Answer): Answer => {
      // A question that fails has an answer that none equals.
      const question = { ask, answer: Symbol() as unknown };
      questions.push(question);
      return (question.answer = ask(upstream));
    };
    const value = plan({
      ...upstream,
      output: (name) => noted((each) => each.output(name)),
      element: (...place) => noted((each) => each.element(...place)),
    });
    this.current.set(key, { objects, data, questions, value });
    return value;
  }
}
