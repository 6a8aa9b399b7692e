/** Runs the copy of a kernel that reports its own faults, on the real device and over the whole launch. */
import { note, type Finding } from '../../../common/findings/finding.js';
import { memoryOf } from '../../../common/plan/plan.js';
import { product } from '../../../common/sizes.js';
import { faultsIn, type LoggedFault } from '../../../common/source/variants/faults.js';
import { instrumentKernel } from '../../../common/source/variants/instrument.js';
import { launchPass, type Variation } from '../run/launch.js';
import type { PreparedPass } from '../run/prepare.js';
import { buildVariant, isSurvivable, keepMask, readWords, scratchBuffer } from './variant.js';

/** Each mask is as large as the picture. */
const MAX_MASKS = 12;

function bytesBoundTo({ plan }: PreparedPass, name: string): number {
  const argument = plan.arguments.find((each) => each.name === name);
  return argument?.kind === 'local' ? argument.bytes : (memoryOf(plan, name)?.memory.bytes ?? 0);
}

/** What the kernel's text has shown already gets its pixels and its count, and is not said twice. */
function tell({ work }: PreparedPass, finding: Finding): void {
  const said = work.report.findings.find(
    ({ code, line, pass, severity }) =>
      code === finding.code && line === finding.line && pass === work.place.pass && severity === finding.severity,
  );
  if (said) Object.assign(said, { pixels: finding.pixels, count: finding.count });
  else work.tell([finding]);
}

async function launchInstrumented(pass: PreparedPass): Promise<{ faults: LoggedFault[]; variation: Variation }> {
  const { source, kernel, plan } = pass;
  const samplers = plan.arguments.flatMap((each) =>
    each.kind === 'sampler' ? [[each.name, each.settings] as const] : [],
  );
  const instrumented = instrumentKernel(source, kernel.name, Object.fromEntries(samplers));
  const log = await scratchBuffer(pass, 'log', instrumented.logBytes);
  const flags = await scratchBuffer(pass, 'flags', 4 * product(plan.launch.global));
  const sizes = instrumented.sizedParameters.map((name) => BigUint64Array.of(BigInt(bytesBoundTo(pass, name))));
  const variation = {
    kernel: await buildVariant(pass, instrumented.text),
    extra: [log.object, flags.object, ...sizes],
  };
  await launchPass(pass, { ...variation, silent: true, unread: true });
  const faults = faultsIn(instrumented, await readWords(log), plan.launch.global);
  const flagged = faults.length ? await readWords(flags) : [];
  for (const [index, { finding, flag }] of faults.entries()) {
    const pixels = index < MAX_MASKS ? keepMask(pass, `fault ${index}`, (item) => flagged[item]! & flag) : undefined;
    tell(pass, { ...finding, pixels });
  }
  return { faults, variation };
}

/** Where the kernel itself might crash or hang, gives the copy to launch in its place, which holds such faults back. */
export async function findFaults(pass: PreparedPass): Promise<Variation | undefined> {
  try {
    const { faults, variation } = await launchInstrumented(pass);
    return faults.some(({ isHazard }) => isHazard) ? variation : undefined;
  } catch (thrown) {
    if (!isSurvivable(thrown)) throw thrown;
    pass.work.tell([
      note('check-coverage', {
        message: `Bounds, NaN, wrap-around and endless loops were not looked for in ${pass.kernel.name}. ${thrown.findings[0]?.message}`,
        fix: 'Check a small region, with a smaller local size, or on another device.',
      }),
    ]);
    return undefined;
  }
}
