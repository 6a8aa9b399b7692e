/** The engine as programs call it. Kernels run in a child process, so a crash or a hang costs one rejected call. */
import { resolve } from 'node:path';
import * as z from 'zod';
import { fail, Failure, unwrap } from '../../../common/findings/failure.js';
import type { HeldRef, PictureRef } from '../../../common/references.js';
import type { Stored } from '../../../common/run/host-protocol.js';
import { hostCodeTargetSchema, type Exported, type HostCodeTarget } from '../../../common/run/recording.js';
import type { RunReport } from '../../../common/run/report.js';
import { checkOptionsSchema, type CheckOptions, type RunRequest } from '../../../common/run/request.js';
import { DeviceManager } from '../device-manager.js';
import { backgroundLauncher } from '../fork-launcher.js';
import { failingOf } from '../verdict.js';
import {
  profileCall,
  tuneCall,
  type ProfileCallOptions,
  type ProfileOutcome,
  type TuneCallOptions,
  type TuneOutcome,
} from './measuring.js';
import {
  checkPicture,
  requestOf,
  validated,
  type CallOptions,
  type Input,
  type Inspecting,
  type Target,
} from './request.js';
import { Result } from './result.js';

export interface RunCallOptions extends CallOptions, Inspecting {
  /** Outputs of earlier passes to fetch too. The result and the last pass's outputs always are. */
  keep?: string[];
  /** A reference to compare an output with, by default the result. */
  expect?: { picture: Input; output?: string; tolerance?: number; border?: number };
}

export interface ExportCallOptions extends CallOptions {
  to: HostCodeTarget;
  /** It is created if need be. */
  folder: string;
}

type Refer = (input: Input) => PictureRef;

const LONGEST_INTERVAL = 2 ** 31 - 1;

const exportOptionsSchema = z.object({ to: hostCodeTargetSchema, folder: z.string().min(1) });

function checkOptionsOf({ expect }: RunCallOptions, refer: Refer): CheckOptions {
  if (!expect) return {};
  const { picture, output, tolerance, border } = expect;
  return validated(checkOptionsSchema, { expect: { picture: refer(picture), output, tolerance, border } });
}

/** Its calls are carried out one at a time. An idle engine does not keep the program from ending. */
export class Engine {
  readonly #manager = new DeviceManager({ launcher: backgroundLauncher });
  #queue: Promise<unknown> = Promise.resolve();
  #isDisposed = false;

  /** Rejects with a `Failure` if any finding is an error. */
  run(target: Target, input?: Input, options: RunCallOptions = {}): Promise<Result> {
    return this.#call(target, input, options, async (request, refer) => {
      const report = await this.#manager.run(request, checkOptionsOf(options, refer));
      if (!report.ok) throw new Failure(report.findings);
      return this.#resultOf(report, options);
    });
  }

  /** Runs with every detector. What is wrong with the kernel is in the result's findings, and is no rejection. */
  check(target: Target, input?: Input, options: RunCallOptions = {}): Promise<Result> {
    return this.#call(target, input, options, async (request, refer) => {
      const report = await this.#manager.check(request, checkOptionsOf(options, refer));
      const ok = !failingOf(report.findings, { isCheck: true }).length;
      return this.#resultOf({ ...report, ok }, options);
    });
  }

  /** Rejects if nothing could be timed. A slowdown past `maxSlowdown` is a finding, and makes `ok` false. */
  profile(target: Target, input?: Input, options: ProfileCallOptions = {}): Promise<ProfileOutcome> {
    return this.#call(target, input, options, (request) => profileCall(this.#manager, target, request, options));
  }

  /** Rejects if the starting configuration fails, or if there is nothing to try. */
  tune(target: Target, input?: Input, options: TuneCallOptions = {}): Promise<TuneOutcome> {
    return this.#call(target, input, options, (request) => tuneCall(this.#manager, target, request, options));
  }

  /** Builds and binds without running. What is unbound or wrong is in the result's findings, and is no rejection. */
  args(target: Target, input?: Input, options: CallOptions = {}): Promise<Result> {
    return this.#call(
      target,
      input,
      options,
      async (request) => new Result(await this.#manager.plan(request), new Map()),
    );
  }

  /** Runs it, and writes a stand-alone program that does the same. Rejects with a `Failure` as `run` does. */
  exportHostCode(target: Target, input: Input | undefined, options: ExportCallOptions): Promise<Exported> {
    return this.#call(target, input, options, async (request) => {
      const { to, folder } = validated(exportOptionsSchema, options);
      const { exported, findings } = await this.#manager.exportHostCode(request, to, resolve(folder));
      if (!exported) throw new Failure(findings);
      return exported;
    });
  }

  /** Ends what is running, and frees the device. */
  dispose(): Promise<void> {
    this.#isDisposed = true;
    return whileAwake(() => this.#manager.dispose());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  async #resultOf(report: RunReport, { keep = [] }: RunCallOptions): Promise<Result> {
    const last = report.passes.findLast(({ skipped }) => !skipped)?.name;
    const isWanted = (name: string) =>
      name === report.result ||
      keep.includes(name) ||
      !name.includes('.') ||
      name.startsWith(`${last}.`) ||
      report.passes.some(({ probe }) => probe === name);
    const stored = new Map<string, Stored>();
    for (const { name, ref } of report.outputs) {
      if (isWanted(name)) stored.set(name, unwrap(await this.#manager.read(ref)));
    }
    return new Result(report, stored);
  }

  #call<T>(
    target: Target,
    input: Input | undefined,
    options: CallOptions,
    job: (request: RunRequest, refer: Refer) => Promise<T>,
  ): Promise<T> {
    const held: HeldRef[] = [];
    const refer: Refer = (picture) => {
      if (typeof picture === 'string') return { kind: 'file', path: resolve(picture) };
      checkPicture(picture);
      const { width, height, channels, type, data } = picture;
      held.push(this.#manager.holdPixels({ width, height, channels, type, data }));
      return held.at(-1)!;
    };
    const answer = this.#queue.then(async () => {
      const request = await requestOf(target, typeof input === 'string' ? input : undefined, options);
      if (this.#isDisposed) fail('usage', { message: 'The engine has been disposed of.', fix: 'Make a new Engine.' });
      try {
        return await job(typeof input === 'object' ? { ...request, input: refer(input) } : request, refer);
      } finally {
        await Promise.all(held.map((ref) => this.#manager.release(ref)));
      }
    });
    this.#queue = answer.catch(() => undefined);
    return whileAwake(() => answer);
  }
}

/** The hosts do not hold the event loop open, so a timer does while one is at work. */
async function whileAwake<T>(work: () => Promise<T>): Promise<T> {
  const timer = setInterval(() => undefined, LONGEST_INTERVAL);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}

let shared: Engine | undefined;
const sharedEngine = (): Engine => (shared ??= new Engine());

/** Runs a kernel or a pipeline on a picture. Rejects with a `Failure` if any finding is an error. */
export const run: Engine['run'] = (...values) => sharedEngine().run(...values);

/** Runs with every detector, and gives the findings. */
export const check: Engine['check'] = (...values) => sharedEngine().check(...values);

/** Writes a stand-alone program for PyOpenCL, OpenCV or C that does what `run` does. */
export const exportHostCode: Engine['exportHostCode'] = (...values) => sharedEngine().exportHostCode(...values);

/** Times a kernel or a pipeline by device events, and holds it against the device's copy speed. */
export const profile: Engine['profile'] = (...values) => sharedEngine().profile(...values);

/** Searches local sizes and `// @param` values for the fastest. */
export const tune: Engine['tune'] = (...values) => sharedEngine().tune(...values);
