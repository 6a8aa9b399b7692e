/** Starts hosts as utility processes, and joins the workbench host to the page with ports of their own. */
import { constants, setPriority } from 'node:os';
import type { Readable } from 'node:stream';
import { MessageChannelMain, utilityProcess, type UtilityProcess, type WebContents } from 'electron';
import { attempt, tried } from '../../common/findings/failure.js';
import { VIEW_PORT_CHANNEL } from '../../common/ipc-channels.js';
import type { Launcher } from '../engine/launcher.js';

/** For a process that a signal ended, Electron passes on the wait status, whose low seven bits are the signal. */
function causeOf(code: number): string {
  const signal = Object.entries(constants.signals).find(([, number]) => number === (code & 0x7f));
  return signal && process.platform !== 'win32' ? signal[0] : `exit code ${code}`;
}

/** `UtilityProcess.kill` sends only SIGTERM. */
function killOutright(child: UtilityProcess): void {
  const { pid } = child;
  if (pid === undefined) child.once('spawn', () => killOutright(child));
  // It may have ended, with its exit event on the way.
  else tried(() => process.kill(pid, 'SIGKILL'));
}

export class UtilityHosts {
  private workbench?: UtilityProcess;
  private page?: WebContents;

  readonly launch: Launcher = ({ script, env, role }) => {
    const child = utilityProcess.fork(script, [], { env, stdio: 'pipe', serviceName: `Kernelscope ${role} host` });
    // The threads that it starts from now on, the driver's among them, take this over.
    if (role === 'background')
      child.once(
        'spawn',
        () => void attempt(() => child.pid && setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL)),
      );
    if (role === 'workbench') {
      this.workbench = child;
      child.once('exit', () => {
        if (this.workbench === child) this.workbench = undefined;
      });
      // The held pictures are sent as soon as this returns, and must be there before the page asks about them.
      child.once('spawn', () => this.join());
    }
    return {
      send: (message) => child.postMessage(message),
      onMessage: (listener) => child.on('message', listener),
      onExit: (listener) => child.once('exit', (code) => listener(causeOf(code))),
      stdout: child.stdout as Readable,
      stderr: child.stderr as Readable,
      kill: () => killOutright(child),
    };
  };

  /** To be called each time the page has loaded. */
  serve(page: WebContents): void {
    this.page = page;
    this.join();
  }

  private join(): void {
    if (!this.workbench || !this.page || this.page.isDestroyed()) return;
    const [questions, replies] = [new MessageChannelMain(), new MessageChannelMain()];
    this.workbench.postMessage({ kind: 'view-ports' }, [questions.port1, replies.port1]);
    this.page.postMessage(VIEW_PORT_CHANNEL, null, [questions.port2, replies.port2]);
  }
}
