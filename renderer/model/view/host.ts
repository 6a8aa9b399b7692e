/** The page's end of the ports to the host, which are replaced whenever the host is. */
import { createBirpc } from 'birpc';
import type { Outcome } from '../../../common/findings/failure.js';
import { error } from '../../../common/findings/finding.js';
import { VIEW_PORT_CHANNEL } from '../../../common/ipc-channels.js';
import { inParts } from '../../../common/view/parts.js';
import type { ViewMethod, ViewReplies, ViewRequest } from '../../../common/view/protocol.js';
import type { ViewService } from '../../../common/view/service.js';
import { newId } from '../store.js';
import { viewerStore } from './state.js';

const LOST = error('view-interrupted', { message: 'The process that held the pixels has ended.' });

function connectViews(questions: MessagePort, replies: MessagePort, inbox: Worker): void {
  viewerStore.getState().host?.$close();
  const { port1: relayed, port2 } = new MessageChannel();
  inbox.postMessage(null, [replies, port2]);
  const host = createBirpc<ViewService>(
    {},
    {
      post: inParts((message) => questions.postMessage(message)),
      on: (receive) => void (relayed.onmessage = ({ data }) => receive(data)),
      off: () => [questions, relayed].forEach((port) => port.close()),
      timeout: -1,
    },
  );
  questions.addEventListener('close', () => host.$close());
  questions.start();
  viewerStore.setState({ host });
}

/** The preload script posts each new host's ports to the window. */
export function acceptViewPorts(): void {
  const inbox = new Worker('inbox.worker.js');
  addEventListener('message', ({ source, data, ports: [questions, replies] }) => {
    if (source === window && data === VIEW_PORT_CHANNEL && questions && replies)
      connectViews(questions, replies, inbox);
  });
}

/** Always settles: with a failure if there is no host, or if `signal` ends the work early. */
export async function askHost<M extends ViewMethod>(
  method: M,
  request: ViewRequest<M>,
  signal?: AbortSignal,
): Promise<Outcome<ViewReplies[M]>> {
  const { host } = viewerStore.getState();
  if (!host || host.$closed) return { ok: false, findings: [LOST] };
  const question = newId();
  const withdraw = () => void (host.$closed || host.withdraw.asEvent(question));
  signal?.addEventListener('abort', withdraw);
  try {
    return await host.ask<M>(question, method, request);
  } catch {
    return { ok: false, findings: [LOST] };
  } finally {
    signal?.removeEventListener('abort', withdraw);
  }
}
