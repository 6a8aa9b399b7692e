/** The compiler's output for a pass: NVIDIA's own PTX, or else LLVM IR from an installed Clang. */
import { execFile } from 'node:child_process';
import { readLlvm, readPtx } from '../../../../common/lines/listings.js';
import type { Listing } from '../../../../common/profile/lines.js';
import { textOf } from '../../../opencl/build.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';

const CLANG_OPTIONS = ['-xcl', '--target=spir64', '-O2', '-w', '-gline-tables-only', '-S', '-emit-llvm', '-o-'];
const CLANG_LIMITS = { timeout: 30_000, maxBuffer: 64 << 20 };

async function ptxOf({ run, build, source, kernel }: ReadyPass): Promise<Listing> {
  const withLines = await run.builder.build({ ...build, options: [...build.options, '-nv-line-info'] });
  // The compiler breaks down on the line tables of some sources that it builds without them.
  const built = withLines.refusal ? await run.builder.build(build) : withLines;
  const origin = withLines.refusal ? "NVIDIA's driver, which gives no lines for this source" : "NVIDIA's driver";
  const text = new TextDecoder().decode(await built.binary());
  return { language: 'PTX', origin, instructions: readPtx(text, source, kernel.name) };
}

const compile = (clang: string, { build }: ReadyPass): Promise<string | undefined> =>
  new Promise((resolve) => {
    const options = [...build.options.filter((option) => /^-cl-(?!nv-|intel-)/.test(option)), ...CLANG_OPTIONS, '-'];
    const { stdin } = execFile(clang, options, CLANG_LIMITS, (failure, text) => resolve(failure ? undefined : text));
    stdin?.on('error', () => undefined).end(textOf(build));
  });

/** PoCL's own bitcode is of no use here: its line tables do not pass LLVM's verifier. Its version of Clang is tried first. */
async function llvmOf(pass: ReadyPass): Promise<Listing | undefined> {
  const [, version] = /LLVM (\d+)/.exec(pass.device.platform.version) ?? [];
  for (const clang of version ? [`clang-${version}`, 'clang'] : ['clang']) {
    const text = await compile(clang, pass);
    const origin = `${clang} -O2, before the driver's own passes`;
    if (text) return { language: 'LLVM IR', origin, instructions: readLlvm(text, pass.source, pass.kernel.name) };
  }
  return undefined;
}

/** Clang starts at once, and runs beside the counting. The driver's own compiler waits until the listing is asked for. */
export function startListing(pass: ReadyPass): () => Promise<Listing | undefined> {
  const compiled = pass.device.extensions.includes('cl_nv_compiler_options') ? undefined : llvmOf(pass);
  return async () => {
    const listing = await (compiled ?? ptxOf(pass));
    return listing?.instructions.length ? listing : undefined;
  };
}
