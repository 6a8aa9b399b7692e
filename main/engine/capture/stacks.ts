/** From return addresses and Python frames to the lines of the user's own files. */
import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import type { Frame } from '../../../common/capture/format/schema.js';
import { addTo, keptIn } from '../../../common/maps.js';
import type { LoggedCall, NativeFrame, ProcessLog } from './log.js';

const MAX_FRAMES = 8;
const ADDRESSES_AT_ONCE = 4096;

const INSTALLED = /^\/(usr\/)?(lib\w*|s?bin)\/|\/(site|dist)-packages\/|\/lib\/python\d/;
/** Headers that are compiled into the program, and Python code that has no file. */
const NOT_THE_USERS = /^\/usr\/(local\/)?include\/|\/(CL|OpenCL|boost|c\+\+)\/|\/(cl2?|opencl)\.hpp$|^<|^\?\?/;

const isUsers = ({ file, line }: Frame): boolean => line > 0 && !INSTALLED.test(file) && !NOT_THE_USERS.test(file);

const keyOf = ({ module, address }: NativeFrame): string => `${address} ${module}`;

/** For each address, the function that it is in, and then those that it is inlined into. */
async function linesOf(module: string, addresses: number[]): Promise<Frame[][]> {
  const args = ['-a', '-f', '-C', '-i', '-e', module, ...addresses.map((each) => `0x${each.toString(16)}`)];
  const ask = (program: string) => promisify(execFile)(program, args, { maxBuffer: 1 << 28 });
  // Binutils 2.40 gives a header's lines the name of the file that includes it. Without either program, or the module,
  // findings name calls by their numbers alone.
  const { stdout } = await ask('llvm-addr2line')
    .catch(() => ask('addr2line'))
    .catch(() => ({ stdout: '' }));
  return stdout
    .split(/^0x[0-9a-f]+\n/m)
    .slice(1)
    .map((block) =>
      [...block.matchAll(/^(.*)\n(.*):(\d+|\?)(?: \(.*\))?$/gm)].map(([, name, file, line]) => ({
        file: file!,
        line: Number(line) || 0,
        function: name!.replace(/\(.*/, ''),
      })),
    );
}

export class Stacks {
  readonly all: Frame[][] = [];
  private readonly places = new Map<string, number>();
  private readonly lines = new Map<string, Frame[]>();

  /** Gives each of the log's calls its place in `all`. */
  async read({ calls, nativeStacks, pythonStacks, folder }: ProcessLog): Promise<(call: LoggedCall) => number> {
    const compiled = new Set(calls.flatMap(({ stack, script }) => (script ? [] : stack)));
    await this.lookUp([...compiled].flatMap((id) => nativeStacks.get(id) ?? []));
    const known = new Map<string, number>();
    return ({ stack, script }) =>
      keptIn(known, script ? `script ${script}` : String(stack), () => {
        const frames = script
          ? pythonStacks.get(script)
          : nativeStacks.get(stack)?.flatMap((frame) => this.lines.get(keyOf(frame)) ?? []);
        const own = (frames ?? []).filter(isUsers).map((frame) => ({ ...frame, file: resolve(folder, frame.file) }));
        const inner = own.slice(0, MAX_FRAMES);
        return keptIn(this.places, JSON.stringify(inner), () => this.all.push(inner) - 1);
      });
  }

  private async lookUp(frames: NativeFrame[]): Promise<void> {
    const byModule = new Map<string, number[]>();
    for (const frame of frames) {
      if (INSTALLED.test(frame.module) || this.lines.has(keyOf(frame))) continue;
      this.lines.set(keyOf(frame), []);
      addTo(byModule, frame.module, frame.address);
    }
    for (const [module, all] of byModule) {
      while (all.length) {
        const addresses = all.splice(0, ADDRESSES_AT_ONCE);
        const found = await linesOf(module, addresses);
        addresses.forEach((address, i) => this.lines.set(keyOf({ module, address }), found[i] ?? []));
      }
    }
  }
}
