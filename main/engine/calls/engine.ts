/** The engine as programs call it. Kernels run in a child process, so a crash or a hang costs one rejected call. */
import { resolve } from 'node:path';
import pLimit from 'p-limit';
import * as z from 'zod';
import { attempt, fail, Failure, unwrap } from '../../../common/findings/failure.js';
import type { Picture } from '../../../common/picture.js';
import type { HeldRef, PictureRef } from '../../../common/references.js';
import type { BatchReport } from '../../../common/run/batch.js';
import type { Stored } from '../../../common/run/host-protocol.js';
import { hostCodeTargetSchema, type Exported, type HostCodeTarget } from '../../../common/recording.js';
import { findOutput, outputsToKeep, type RunReport } from '../../../common/run/report.js';
import type { CheckOptions, RunRequest } from '../../../common/run/request.js';
import { folderOf } from '../capture/folder.js';
import { DeviceManager } from '../device-manager.js';
import { backgroundLauncher } from '../fork-launcher.js';
import type { ReadTarget } from '../target.js';
import { failingOf } from '../verdict.js';
import { batchCall, type BatchCallOptions } from './batches.js';
import { captureCall, captureCallSchema, commandSchema, replayCall, replayCallSchema } from './capturing.js';
import type { CaptureCallOptions, CaptureOutcome, ReplayCallOptions, ReplayOutcome } from './capturing.js';
import {
  profileCall,
  profileCallSchema,
  tuneCall,
  tuneCallSchema,
  type ProfileCallOptions,
  type ProfileOutcome,
  type TuneCallOptions,
  type TuneOutcome,
} from './measuring.js';
import {
  callOptionsSchema,
  copyOfInput,
  runOptionsSchema,
  validated,
  type CallOptions,
  type Input,
  type RunCallOptions,
  type Target,
} from './options.js';
import { readTargetOf, requestOf, type RequestOptions } from './request.js';
import { Result } from './result.js';
import { traceCall, traceCallSchema, type TraceCallOptions, type TraceOutcome } from './tracing.js';

export interface ExportCallOptions extends CallOptions {
  to: HostCodeTarget;
  /** It is created if need be. */
  folder: string;
}

/** A target as a function. Its options are laid over those that it was loaded with. */
export type LoadedTarget = (input?: Input, options?: RunCallOptions) => Promise<Result>;

/** One that `load` has read comes as a function. */
type CallTarget = Target | (() => ReadTarget);

/** A call as it stood when it was made. */
interface Call<Options> {
  request: RunRequest;
  options: Options;
  checks: CheckOptions;
}

const LONGEST_INTERVAL = 2 ** 31 - 1;

const exportOptionsSchema = callOptionsSchema.extend({
  to: hostCodeTargetSchema,
  folder: z
    .string()
    .min(1)
    .transform((path) => resolve(path)),
});

function resultOf({ request, checks, options }: Call<RequestOptions>, report: RunReport, results: Map<string, Stored>) {
  if (report.ok) for (const name of options.keep ?? []) findOutput(report, name);
  return new Result({ request, options: checks, report }, results);
}

/** Its calls are carried out one at a time. An idle engine does not keep the program from ending. */
export class Engine {
  readonly #manager = new DeviceManager({ launcher: backgroundLauncher });
  readonly #inTurn = pLimit(1);
  #isDisposed = false;
  #held: { picture: Picture; ref: HeldRef } | undefined;

  /** Rejects with a `Failure` if any finding is an error. */
  run(target: Target, input?: Input, options: RunCallOptions = {}): Promise<Result> {
    return this.#run(target, input, options);
  }

  /** Reads a target once, and gives it as a function. That builds when first called, and again only for other definitions. */
  async load(target: Target, options: RunCallOptions = {}): Promise<LoadedTarget> {
    const fixed = validated(runOptionsSchema, options);
    const read = await readTargetOf(target, process.cwd());
    return (input, { args, defines, ...rest } = {}) =>
      this.#run(() => read, input, {
        ...fixed,
        ...rest,
        args: { ...fixed.args, ...args },
        defines: { ...fixed.defines, ...defines },
      });
  }

  /** Runs on many files, beside the other calls. It rejects if the batch is refused; failed inputs are in the report. */
  batch(target: Target, inputs: string | string[], options: BatchCallOptions = {}): Promise<BatchReport> {
    return whileAwake(() => batchCall(this.#manager, target, inputs, options));
  }

  /** Runs with every detector. What is wrong with the kernel is in the result's findings, and is no rejection. */
  check(target: Target, input?: Input, options: RunCallOptions = {}): Promise<Result> {
    return this.#call(target, input, options, runOptionsSchema, async (call) => {
      const report = await this.#manager.check(call.request, call.checks);
      const ok = !failingOf(report.findings, { isCheck: true }).length;
      const results = new Map<string, Stored>();
      for (const { name, ref } of outputsToKeep(report, call.options.keep ?? []))
        results.set(name, unwrap(await this.#manager.read(ref)));
      return resultOf(call, { ...report, ok }, results);
    });
  }

  /** Records the run of the work-item that writes a pixel. Rejects if there is no trace. */
  trace(target: Target, input: Input | undefined, options: TraceCallOptions): Promise<TraceOutcome> {
    return this.#call(target, input, options, traceCallSchema, (call) =>
      traceCall(this.#manager, call.request, call.options),
    );
  }

  /** Rejects if nothing could be timed. A slowdown past `maxSlowdown` is a finding, and makes `ok` false. */
  profile(target: Target, input?: Input, options: ProfileCallOptions = {}): Promise<ProfileOutcome> {
    return this.#call(target, input, options, profileCallSchema, (call) =>
      profileCall(this.#manager, call.request, call.options),
    );
  }

  /** Rejects if the starting configuration fails, or if there is nothing to try. */
  tune(target: Target, input?: Input, options: TuneCallOptions = {}): Promise<TuneOutcome> {
    return this.#call(target, input, options, tuneCallSchema, (call) =>
      tuneCall(this.#manager, call.request, call.options),
    );
  }

  /** Builds and binds without running. What is unbound or wrong is in the result's findings, and is no rejection. */
  args(target: Target, input?: Input, options: CallOptions = {}): Promise<Result> {
    return this.#call(target, input, options, callOptionsSchema, async ({ request }) => {
      const report = await this.#manager.plan(request);
      return new Result({ request, report }, new Map());
    });
  }

  /** Runs it, and writes a stand-alone program that does the same. Rejects with a `Failure` as `run` does. */
  exportHostCode(target: Target, input: Input | undefined, options: ExportCallOptions): Promise<Exported> {
    return this.#call(target, input, options, exportOptionsSchema, async ({ request, options: { to, folder } }) => {
      const { exported, findings } = await this.#manager.exportHostCode(request, to, folder);
      if (!exported) throw new Failure(findings);
      return exported;
    });
  }

  /** Runs any program under the recorder. What is wrong with it is in the findings, and is no rejection. */
  async capture(command: string[], given: CaptureCallOptions): Promise<CaptureOutcome> {
    const [words, options] = [validated(commandSchema, command, 'command'), validated(captureCallSchema, given)];
    const paths = {
      folder: resolve(options.folder),
      cwd: resolve(options.cwd ?? ''),
      reports: options.reports?.map((each) => resolve(each)),
    };
    const signal = AbortSignal.any([this.#manager.disposed, options.signal ?? []].flat());
    return whileAwake(() => this.#inTurn(() => captureCall(this.#manager, words, { ...options, ...paths, signal })));
  }

  /** Runs a capture's launches again. One that differs is a finding, and makes `ok` false. */
  async replay(path: string, given: ReplayCallOptions = {}): Promise<ReplayOutcome> {
    const [folder, options] = [folderOf(path), validated(replayCallSchema, given)];
    return whileAwake(() => this.#inTurn(() => replayCall(this.#manager, folder, options)));
  }

  /** Ends what is running, and frees the device. */
  dispose(): Promise<void> {
    this.#isDisposed = true;
    return whileAwake(() => this.#manager.dispose());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }

  #run(target: CallTarget, input: Input | undefined, options: unknown): Promise<Result> {
    return this.#call(target, input, options, runOptionsSchema, async (call) => {
      const { results, ...report } = await this.#manager.runAndDeliver(
        call.request,
        call.checks,
        call.options.keep ?? [],
      );
      if (!report.ok) throw new Failure(report.findings);
      return resultOf(call, report, results!);
    });
  }

  /** The last picture stays in the host, and on the device, for the next call that passes the same samples. */
  #refOfInput(picture: Picture): HeldRef {
    if (this.#held?.picture !== picture) {
      if (this.#held) void this.#manager.release(this.#held.ref);
      this.#held = { picture, ref: this.#manager.holdPixels(picture) };
    }
    return this.#held.ref;
  }

  /** Takes all that it needs from the caller before it first waits. */
  async #call<Options extends RequestOptions, T>(
    target: CallTarget,
    givenInput: Input | undefined,
    givenOptions: unknown,
    schema: z.ZodType<Options>,
    job: (call: Call<Options>) => Promise<T>,
  ): Promise<T> {
    const folder = process.cwd();
    const options = validated(schema, givenOptions);
    const input = givenInput === undefined ? undefined : copyOfInput(givenInput, this.#held?.picture);
    const asked = attempt(() => (typeof target === 'function' ? target() : readTargetOf(target, folder)));
    const held: HeldRef[] = [];
    const refer = (picture: Input): PictureRef => {
      if (typeof picture === 'string') return { kind: 'file', path: resolve(folder, picture) };
      held.push(this.#manager.holdPixels(picture));
      return held.at(-1)!;
    };
    const answer = this.#inTurn(async () => {
      const read = unwrap(await asked);
      if (this.#isDisposed) fail('usage', { message: 'The engine has been disposed of.', fix: 'Make a new Engine.' });
      try {
        const request = requestOf(read, typeof input === 'object' ? this.#refOfInput(input) : input, options, folder);
        const { expect } = options;
        return await job({
          request,
          options,
          checks: { expect: expect && { ...expect, picture: refer(expect.picture) } },
        });
      } finally {
        await Promise.all(held.map((ref) => this.#manager.release(ref)));
      }
    });
    return whileAwake(() => answer);
  }
}

const awake: { calls: number; timer?: NodeJS.Timeout } = { calls: 0 };

/** The hosts do not hold the event loop open, so a timer does while one is at work. */
async function whileAwake<T>(work: () => Promise<T>): Promise<T> {
  const timer = (awake.timer ??= setInterval(() => undefined, LONGEST_INTERVAL));
  if (!awake.calls++) timer.ref();
  try {
    return await work();
  } finally {
    if (!--awake.calls) timer.unref();
  }
}

let shared: Engine | undefined;
const sharedEngine = (): Engine => (shared ??= new Engine());

/** Runs a kernel or a pipeline on a picture. Rejects with a `Failure` if any finding is an error. */
export const run: Engine['run'] = (...values) => sharedEngine().run(...values);

/** Gives a project, or any other target, as a function from a picture to its outputs. */
export const load: Engine['load'] = (...values) => sharedEngine().load(...values);

/** Runs on many files, with the record that lets it be resumed. */
export const batch: Engine['batch'] = (...values) => sharedEngine().batch(...values);

/** Runs with every detector, and gives the findings. */
export const check: Engine['check'] = (...values) => sharedEngine().check(...values);

/** Records the run of the work-item that writes a pixel: each step, with the values that it sets. */
export const trace: Engine['trace'] = (...values) => sharedEngine().trace(...values);

/** Writes a stand-alone program for PyOpenCL, OpenCV or C that does what `run` does. */
export const exportHostCode: Engine['exportHostCode'] = (...values) => sharedEngine().exportHostCode(...values);

/** Times a kernel or a pipeline by device events, and holds it against the device's copy speed. */
export const profile: Engine['profile'] = (...values) => sharedEngine().profile(...values);

/** Searches local sizes and `// @param` values for the fastest. */
export const tune: Engine['tune'] = (...values) => sharedEngine().tune(...values);

/** Records any OpenCL program, explains its host code, and makes each launch a project. */
export const capture: Engine['capture'] = (...values) => sharedEngine().capture(...values);

/** Runs a capture's launches again, and says which give other bytes than the program got. */
export const replay: Engine['replay'] = (...values) => sharedEngine().replay(...values);
