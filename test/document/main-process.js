// What the page's model needs of the main process, over a disk in memory and an engine that answers when it is told to.
import { vi } from 'vitest';
import { CALL_SCHEMAS } from '../../common/ipc.ts';
import { parseProject, printProject } from '../../common/project/text.ts';

export const PICTURE = '/work/picture.npy';

const ok = (value) => ({ ok: true, value });
const refused = (message) => ({ ok: false, findings: [{ severity: 'error', message }] });

/** Stands for the pixels that a request gives: all that they depend on. */
export const pixelsOf = (passes, picture) =>
  JSON.stringify([passes.map(({ source, bindings, defines }) => [source, bindings?.gain, defines?.MODE]), picture]);

export class MainProcess {
  disk = new Map([[PICTURE, 'picture 0']]);
  session = { recent: [], reopen: [] };
  /** The runs and checks under way: calling one ends it. */
  jobs = [];
  savedFiles = 0;
  /** Called with the pixels that are exported. */
  onExport;
  /** The answer to the next dialog, where that is not a new name. */
  chosen;

  report({ passes }, job) {
    const stamp = this.disk.get(PICTURE);
    const output = { name: 'dst', ref: { kind: 'file', path: pixelsOf(passes, stamp) }, info: { kind: 'picture' } };
    return {
      ok: true,
      findings: [],
      reads: [{ path: PICTURE, stamp }],
      passes: passes.map((_, step) => ({ step, arguments: [] })),
      outputs: job === 'plan' ? [] : [output],
      result: 'dst',
    };
  }

  later(report) {
    return new Promise((resolve) => this.jobs.push(() => resolve(report)));
  }

  write(path, text) {
    this.disk.set(path, text);
    setTimeout(() => this.listeners.forEach((listener) => listener({ kind: 'file-changed', path })), 300);
  }

  calls = {
    plan: (request) => this.report(request, 'plan'),
    run: (request) => this.later(this.report(request)),
    check: (request) => this.later(this.report(request)),
    hurry() {},
    open: ({ path }) => ok({ width: 4, height: 4, stamp: this.disk.get(path) }),
    save: (ref) => ok(this.onExport(ref.path) ?? []),
    chooseSavePath: ({ name }) => this.chosen ?? `/work/${++this.savedFiles}-${name.split('/').at(-1)}`,
    readKernel: (path) => (this.disk.has(path) ? ok(this.disk.get(path)) : refused(`${path} is missing`)),
    writeText: (path, text) => ok(this.write(path, text)),
    writeKernelBeside: (_, stem, text) => {
      const path = `/work/${++this.savedFiles}-${stem}.cl`;
      this.write(path, text);
      return ok(path);
    },
    readProject: (path) => ok(parseProject(this.disk.get(path), path)),
    writeProject: (path, project) => {
      this.write(path, printProject(project));
      return this.calls.readProject(path);
    },
    watchFiles: (_, reads) => reads.map((path) => ({ path, stamp: this.disk.get(path) })),
    readSession: () => this.session,
    writeSession: (session) => ok(void (this.session = JSON.parse(JSON.stringify(session)))),
    guardClosing() {},
    close() {},
  };

  /** Kills the page that runs, and gives the modules of a new one. */
  async startPage() {
    vi.clearAllTimers();
    vi.resetModules();
    const listeners = (this.listeners = []);
    this.jobs = [];
    globalThis.kernelscope = {
      onEvent: (listener) => listeners.push(listener),
      pathOf: (file) => file.path,
      call: async (method, parameters) =>
        listeners === this.listeners
          ? ok(structuredClone(await this.calls[method](...CALL_SCHEMAS[method].parse(parameters))))
          : new Promise(() => {}),
    };
    const page = {};
    for (const load of Object.values(import.meta.glob('../../renderer/model/*.ts'))) Object.assign(page, await load());
    return page;
  }
}
