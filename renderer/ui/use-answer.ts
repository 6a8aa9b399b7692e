import { useEffect, useState } from 'react';
import type { Outcome } from '../../common/findings/failure.js';
import type { ViewMethod, ViewReplies, ViewRequest } from '../../common/view/protocol.js';
import { getState } from '../model/store.js';
import { askHost } from '../model/view/host.js';
import { useArrangement, useViewer } from './use-view.js';

export interface Answer<M extends ViewMethod> {
  request: ViewRequest<M>;
  outcome: Outcome<ViewReplies[M]>;
}

/** Asks one question at a time, always the newest. */
class Asker<M extends ViewMethod> {
  private next?: ViewRequest<M>;
  private asking?: AbortController;

  constructor(
    private readonly method: M,
    private readonly pauseMs: number,
    private readonly deliver: (answer: Answer<M>) => void,
  ) {}

  want(request?: ViewRequest<M>): void {
    this.next = request;
    // Frames come faster than they are measured, so withdrawing for each would never give an answer.
    if (!request || !getState().streaming) this.asking?.abort();
    if (!this.asking) void this.ask();
  }

  private async ask(): Promise<void> {
    while (this.next) {
      this.asking = new AbortController();
      if (this.pauseMs) await new Promise((resolve) => setTimeout(resolve, this.pauseMs));
      const request = this.take();
      if (!request) break;
      const { signal } = (this.asking = new AbortController());
      const outcome = await askHost(this.method, request, signal);
      if (outcome.ok || !(signal.aborted || this.hasNext())) this.deliver({ request, outcome });
    }
    this.asking = undefined;
  }

  private hasNext(): boolean {
    return this.next !== undefined;
  }

  private take(): ViewRequest<M> | undefined {
    const request = this.next;
    this.next = undefined;
    return request;
  }
}

export interface Answered<M extends ViewMethod> {
  /** The last answer stays until the next one comes, so these two may belong to an earlier request. */
  value?: ViewReplies[M];
  request?: ViewRequest<M>;
  current: boolean;
  /** Why there is no value. */
  problem?: string;
}

/** The host's answer to a request, kept up to date. `pauseMs` spaces out questions that are costly. */
export function useAnswer<M extends ViewMethod>(method: M, request?: ViewRequest<M>, pauseMs = 0): Answered<M> {
  const [answer, setAnswer] = useState<Answer<M>>();
  const [asker] = useState(() => new Asker(method, pauseMs, setAnswer));
  const host = useViewer((viewer) => viewer.host);
  // A file that changes on disk keeps its reference.
  const stamp = useArrangement(({ input }) => input?.info.stamp);
  const key = request && JSON.stringify(request);
  useEffect(() => asker.want(key ? (JSON.parse(key) as ViewRequest<M>) : undefined), [asker, key, host, stamp]);
  useEffect(() => () => asker.want(), [asker]);

  if (!request || !answer) return { current: false };
  const current = JSON.stringify(answer.request) === key;
  return answer.outcome.ok
    ? { value: answer.outcome.value, request: answer.request, current }
    : { current, problem: answer.outcome.findings.map(({ message, fix }) => `${message} ${fix}`).join(' ') };
}
