/** Runs the copy of a kernel that reports its own faults, on the real device and over the whole launch. */
import { note, type Finding } from '../../../../common/findings/finding.js';
import { keptIn } from '../../../../common/maps.js';
import type { Picture } from '../../../../common/picture.js';
import { bytesBoundTo, samplersOf } from '../../../../common/plan/bound.js';
import { faultsIn, type LoggedFault } from '../../../../common/source/variants/faults.js';
import { instrumentKernel } from '../../../../common/source/variants/instrument.js';
import { launchTogether } from '../../execute/loop.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';
import { varied, variantsOf } from '../../pipeline/slices.js';
import { isSurvivable, keepMask, maskOf, mostWorkItems, readWords, variantOf } from '../../inspect/variant.js';

/** Each mask is as large as the picture. */
const MAX_MASKS = 12;

/** What the kernel's text has shown already gets its pixels and its count, and is not said twice. */
function tell({ reporter }: ReadyPass, finding: Finding): void {
  const said = reporter.findings.find(
    ({ code, line, severity }) => code === finding.code && line === finding.line && severity === finding.severity,
  );
  if (said) Object.assign(said, { pixels: finding.pixels, count: finding.count, workItem: finding.workItem });
  else reporter.tell([finding]);
}

/** One fault of all the slices that it happens in. It is worded by the first. */
type Gathered = LoggedFault & { masks: (Picture | undefined)[] };

const instrument = ({ source, kernel, plan }: ReadyPass) => instrumentKernel(source, kernel.name, samplersOf(plan));

type Instrumented = Awaited<ReturnType<typeof instrumented>>;

async function instrumented(pass: ReadyPass) {
  const { executor } = pass.run;
  const slices = pass.slices ?? [pass];
  const bySource = new Map(variantsOf(pass).map((each) => [each.source, each]));
  const copies = new Map([...bySource].map(([source, each]) => [source, instrument(each)]));
  const log = await executor.scratch(pass, 'log', Math.max(...[...copies.values()].map(({ logBytes }) => logBytes)));
  const flags = await executor.scratch(pass, 'flags', 4 * mostWorkItems(pass));
  const variant = await varied(pass, (slice) => {
    const { text, sizedParameters } = copies.get(slice.source)!;
    const sizes = sizedParameters.map((name) => BigUint64Array.of(BigInt(bytesBoundTo(slice.plan, name))));
    return variantOf(slice, text, [log.object, flags.object, ...sizes]);
  });
  const gathered = new Map<string, Gathered>();
  async function afterSlice(index: number): Promise<void> {
    const slice = slices[index]!;
    const faults = faultsIn(copies.get(slice.source)!, await readWords(log), slice.plan.launch.global);
    const flagged = faults.length ? await readWords(flags) : [];
    for (const fault of faults) {
      const { code, severity, file, line, argument, message, count = 0 } = fault.finding;
      const key = [code, severity, file, line, argument].join();
      const finding = {
        ...fault.finding,
        count: 0,
        ...(pass.slices && {
          message: `${message} The first slice with it is ${index}.`,
          workItem: { ...fault.finding.workItem!, slice: index },
        }),
      };
      const all = keptIn(gathered, key, () => ({ ...fault, finding, masks: slices.map(() => undefined) }));
      all.finding.count! += count;
      if (fault.flag && [...gathered.keys()].indexOf(key) < MAX_MASKS)
        all.masks[index] = maskOf(slice, (item) => flagged[item]! & fault.flag);
    }
    if (pass.slices) await Promise.all([log, flags].map((each) => each.fill(Uint8Array.of(0))));
  }
  /** Tells the faults, and whether any may crash or hang the kernel. */
  function finish(): boolean {
    const faults = [...gathered.values()];
    faults.forEach(({ finding, masks }, i) => tell(pass, { ...finding, pixels: keepMask(pass, `fault ${i}`, masks) }));
    return faults.some(({ isHazard }) => isHazard);
  }
  return { variant, afterSlice, finish };
}

function passOver(pass: ReadyPass, thrown: unknown): undefined {
  if (!isSurvivable(thrown)) throw thrown;
  pass.reporter.tell([
    note('check-coverage', {
      message: `Bounds, NaN, wrap-around and endless loops were not looked for in ${pass.kernel.name}. ${thrown.findings[0]?.message}`,
      fix: 'Check a small region, with a smaller local size, or on another device.',
    }),
  ]);
  return undefined;
}

/**
 * Of one pass, or of those of a loop in all its rounds. Where a kernel itself might crash or hang, gives the copy to
 * launch in its place, which holds such faults back.
 */
export async function findFaults(passes: ReadyPass[]): Promise<(ReadyPass | undefined)[]> {
  const copies: (Instrumented | undefined)[] = [];
  for (const pass of passes) copies.push(await instrumented(pass).catch((thrown: unknown) => passOver(pass, thrown)));
  if (!copies.some(Boolean)) return [];
  try {
    const launched = passes.map((pass, index) => copies[index]?.variant ?? pass);
    const optionsOf = (index: number) => ({ silent: true, afterSlice: copies[index]?.afterSlice });
    await launchTogether(passes[0]!.run.executor, launched, optionsOf);
  } catch (thrown) {
    return passes.map((pass, index) => copies[index] && passOver(pass, thrown));
  }
  return copies.map((copy) => (copy?.finish() ? copy.variant : undefined));
}
