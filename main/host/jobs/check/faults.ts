/** Runs the copy of a kernel that reports its own faults, on the real device and over the whole launch. */
import { note, type Finding } from '../../../../common/findings/finding.js';
import { memoryOf } from '../../../../common/plan/plan.js';
import { product } from '../../../../common/sizes.js';
import { faultsIn, type LoggedFault } from '../../../../common/source/variants/faults.js';
import { instrumentKernel } from '../../../../common/source/variants/instrument.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import { isSurvivable, keepMask, readWords, variantOf } from '../../inspect/variant.js';

/** Each mask is as large as the picture. */
const MAX_MASKS = 12;

function bytesBoundTo({ plan }: ReadyPass, name: string): number {
  const argument = plan.arguments.find((each) => each.name === name);
  return argument?.kind === 'local' ? argument.bytes : (memoryOf(plan, name)?.memory.bytes ?? 0);
}

/** What the kernel's text has shown already gets its pixels and its count, and is not said twice. */
function tell({ reporter }: ReadyPass, finding: Finding): void {
  const said = reporter.findings.find(
    ({ code, line, severity }) => code === finding.code && line === finding.line && severity === finding.severity,
  );
  if (said) Object.assign(said, { pixels: finding.pixels, count: finding.count });
  else reporter.tell([finding]);
}

async function launchInstrumented(pass: ReadyPass): Promise<{ faults: LoggedFault[]; variant: ReadyPass }> {
  const { source, kernel, plan, run } = pass;
  const samplers = plan.arguments.flatMap((each) =>
    each.kind === 'sampler' ? [[each.name, each.settings] as const] : [],
  );
  const instrumented = instrumentKernel(source, kernel.name, Object.fromEntries(samplers));
  const log = await run.executor.scratch(pass, 'log', instrumented.logBytes);
  const flags = await run.executor.scratch(pass, 'flags', 4 * product(plan.launch.global));
  const sizes = instrumented.sizedParameters.map((name) => BigUint64Array.of(BigInt(bytesBoundTo(pass, name))));
  const variant = await variantOf(pass, instrumented.text, [log.object, flags.object, ...sizes]);
  await run.executor.launch(variant, { silent: true });
  const faults = faultsIn(instrumented, await readWords(log), plan.launch.global);
  const flagged = faults.length ? await readWords(flags) : [];
  for (const [index, { finding, flag }] of faults.entries()) {
    const pixels = index < MAX_MASKS ? keepMask(pass, `fault ${index}`, (item) => flagged[item]! & flag) : undefined;
    tell(pass, { ...finding, pixels });
  }
  return { faults, variant };
}

/** Where the kernel itself might crash or hang, gives the copy to launch in its place, which holds such faults back. */
export async function findFaults(pass: ReadyPass): Promise<ReadyPass | undefined> {
  try {
    const { faults, variant } = await launchInstrumented(pass);
    return faults.some(({ isHazard }) => isHazard) ? variant : undefined;
  } catch (thrown) {
    if (!isSurvivable(thrown)) throw thrown;
    pass.reporter.tell([
      note('check-coverage', {
        message: `Bounds, NaN, wrap-around and endless loops were not looked for in ${pass.kernel.name}. ${thrown.findings[0]?.message}`,
        fix: 'Check a small region, with a smaller local size, or on another device.',
      }),
    ]);
    return undefined;
  }
}
