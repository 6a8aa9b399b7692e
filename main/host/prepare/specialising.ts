/** Makes the builds that a `// @meanwhile` line stands in for: in the background, once their settings have come to rest. */
import { LRUCache } from 'lru-cache';
import { attempt } from '../../../common/findings/failure.js';
import { perObject } from '../../../common/per-object.js';
import { isPocl } from '../../opencl/choose-device.js';
import { compilerOf, type SourceRequest } from '../../opencl/compiler.js';
import type { Context } from '../../opencl/index.js';

const REST_MS = 500;
const REMEMBERED = 16;

interface Wish {
  /** What is to be built, and for which settings. */
  key: string;
  timer: NodeJS.Timeout;
  isBuilt: boolean;
}

export class Specialising {
  /** The newest of each pass. */
  private readonly wishes = new LRUCache<string, Wish>({
    max: REMEMBERED,
    dispose: ({ timer }) => clearTimeout(timer),
  });
  private readonly ready = new LRUCache<string, true>({ max: REMEMBERED });
  /** PoCL does most of a build at the first launch, which a slider that only passes by must not wait for. */
  private readonly buildsAtLaunch: boolean;

  constructor(private readonly context: Context) {
    this.buildsAtLaunch = isPocl(context.device.info);
  }

  /** Whether the build can be had without waiting. If not, it is made unless the pass asks for another soon. */
  isReady(pass: string, request: SourceRequest, bindings: unknown): boolean {
    const build = JSON.stringify(request);
    const key = build + JSON.stringify(bindings);
    const last = this.wishes.get(pass);
    if (last?.key === key && last.isBuilt) this.ready.set(build, true);
    if (this.ready.get(build)) return true;
    if (last?.key === key) return false;
    const wish = { key, isBuilt: false, timer: setTimeout(() => void this.make(wish, request), REST_MS).unref() };
    this.wishes.set(pass, wish);
    return false;
  }

  private async make(wish: Wish, request: SourceRequest): Promise<void> {
    // The run that asks for it next meets the same failure, and explains it.
    await attempt(() => compilerOf(this.context).build(request));
    wish.isBuilt = true;
    if (!this.buildsAtLaunch) this.ready.set(JSON.stringify(request), true);
  }
}

export const specialisingOf = perObject((context: Context) => new Specialising(context));
