import { unwrap } from '../../common/findings/failure.js';
import type { Preloaded, WindowApi } from '../../common/ipc.js';

const preloaded = (globalThis as unknown as { kernelscope: Preloaded<File> }).kernelscope;

/** The main process: `await bridge.run(request)`. */
export const bridge = new Proxy({} as WindowApi, {
  get:
    (_, method: string) =>
    async (...parameters: unknown[]) =>
      unwrap(await preloaded.call(method, parameters)),
});

export const pathOf = preloaded.pathOf.bind(preloaded);
export const onEvent = preloaded.onEvent.bind(preloaded);
