/** Keeps what the planner gave for each pass, for as long as nothing that it was worked out from changes. */
import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../../../common/findings/failure.js';
import type { PassOrder } from '../../../common/pipeline/plan-pass.js';
import type { Upstream } from '../../../common/plan/upstream.js';

type Bindings = Record<string, string>;

export interface Grounds<T> {
  /** Objects that stay the same while their contents do. */
  objects: unknown[];
  order: PassOrder;
  upstream: Upstream;
  /** Gives the answer from the last one, where it can, when only the bindings differ. */
  revise?: (last: T, before: Bindings, after: Bindings) => T | undefined;
}

interface Kept {
  objects: unknown[];
  data: unknown;
  bindings: Bindings;
  /** Each thing that the planner asked about earlier passes. */
  questions: { ask(upstream: Upstream): unknown; answer: unknown }[];
  value: unknown;
}

function holds({ questions }: Kept, upstream: Upstream): boolean {
  try {
    return questions.every((each) => isDeepStrictEqual(each.ask(upstream), each.answer));
  } catch (thrown) {
    // The planner meets the same failure, and explains it. A value that is still on the device is fetched and asked for again.
    if (thrown instanceof Failure) return false;
    throw thrown;
  }
}

export class KeptPlans {
  private last = new Map<string, Kept>();
  private current = new Map<string, Kept>();

  /** Lets go of what the run before the last has left. */
  startRun(): void {
    [this.last, this.current] = [this.current, new Map<string, Kept>()];
  }

  get<T>(key: string, { objects, order, upstream, revise }: Grounds<T>, plan: (upstream: Upstream) => T): T {
    const { bindings = {}, ...request } = order.request;
    const { fed, original, before, lastPicture, planes } = upstream;
    const data = [{ ...order, request }, fed, original, before, lastPicture, planes];
    const known = this.last.get(key);
    const isKept = known?.objects.every((each, i) => each === objects[i]) && isDeepStrictEqual(known.data, data);
    if (known && isKept && holds(known, upstream)) {
      const last = known.value as T;
      const isSame = isDeepStrictEqual(known.bindings, bindings);
      const value = isSame ? last : revise?.(last, known.bindings, bindings);
      if (isSame || value) {
        this.current.set(key, { ...known, bindings, value });
        return value as T;
      }
    }
    const questions: Kept['questions'] = [];
    const noted = <Answer>(ask: (upstream: Upstream) => Answer): Answer => {
      // A question that fails has an answer that none equals.
      const question = { ask, answer: Symbol() as unknown };
      questions.push(question);
      return (question.answer = ask(upstream));
    };
    const fresh = plan({
      ...upstream,
      output: (name) => noted((each) => each.output(name)),
      element: (...place) => noted((each) => each.element(...place)),
    });
    // What was worked out from an equal answer then still holds.
    const value = !revise && known && isDeepStrictEqual(known.value, fresh) ? (known.value as T) : fresh;
    this.current.set(key, { objects, data, bindings, questions, value });
    return value;
  }
}
