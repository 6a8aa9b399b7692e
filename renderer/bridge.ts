import type { Preloaded } from '../common/ipc.js';

export * from './model/bridge.js';

declare global {
  interface Window {
    kernelscope: Preloaded<File>;
  }
}
