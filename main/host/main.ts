/** The host process, where kernels run. It is started by Node's `fork` or as an Electron utility process. */
import { createBirpc, type BirpcReturn } from 'birpc';
import { attempt } from '../../common/findings/failure.js';
import type { HostApi, SupervisorApi } from '../../common/run/host-protocol.js';
import { listDevicesAfter } from '../opencl/device.js';
import { dieWithParent } from '../opencl/process.js';
import { restWhenIdle } from './rest.js';
import { createService } from './service.js';
import { HostStore } from './store.js';
import type { UtilityPort } from './view/serve.js';

interface Channel {
  post: (message: unknown) => void;
  on: (receive: (message: unknown) => void) => void;
}

/** The part of a utility process's `parentPort` that is used. */
interface ParentPort {
  postMessage(message: unknown): void;
  on(event: 'message', listener: (event: { data: unknown; ports: UtilityPort[] }) => void): void;
}

const store = new HostStore();
let afterRun: (() => void) | undefined;

/** For `start.ts`, which is loading the drivers and may keep the bytecode that a run has needed. */
export function started(loading: Promise<unknown>, onRun: () => void): void {
  listDevicesAfter(loading);
  afterRun = onRun;
}

function utilityChannel(parent: ParentPort): Channel {
  parent.on('message', restWhenIdle(store));
  return {
    post: (message) => parent.postMessage(message),
    on: (receive) =>
      parent.on('message', ({ data, ports: [questions, replies] }) => {
        if (!questions || !replies) receive(data);
        else void import('./view/serve.js').then(({ serveViews }) => serveViews(questions, replies, store));
      }),
  };
}

function forkedChannel(): Channel {
  // An ordinary exit would wait for a kernel that never ends.
  const die = () => process.kill(process.pid, 'SIGKILL');
  process.on('disconnect', die);
  // A missing addon is reported by the first job that needs it.
  void attempt(dieWithParent);
  return {
    post: (message) => void process.send?.(message, (failure: Error | null) => failure && die()),
    on: (receive) => process.on('message', receive),
  };
}

const { parentPort } = process as { parentPort?: ParentPort };
const supervisor: BirpcReturn<SupervisorApi, HostApi> = createBirpc<SupervisorApi, HostApi>(
  createService(
    store,
    {
      enter: (...news) => void supervisor.enter.asEvent(...news),
      progress: (...news) => void supervisor.progress.asEvent(...news),
      renewDeadline: () => void supervisor.renewDeadline.asEvent(),
    },
    () => afterRun?.(),
  ),
  { ...(parentPort ? utilityChannel(parentPort) : forkedChannel()), timeout: -1 },
);
