import { Failure } from '../../common/findings/failure.js';
import { error } from '../../common/findings/finding.js';
import { OPENCV_MULTIPLES } from '../../common/plan/launch.js';
import type { Rounding } from '../../common/run/request.js';
import { product, roundUp } from '../../common/sizes.js';
import { checkRange, type BuiltKernel, type Range } from './launch.js';
import { lookUp } from './resource.js';

/** The range to launch, with the kernel's `reqd_work_group_size` standing in for a missing local size. */
export function roundedRange(kernel: BuiltKernel, range: Range, rounding: Rounding): Range {
  const { global, offset, local = kernel.compileWorkGroupSize?.slice(0, global.length) } = range;
  if (rounding === 'exact') return { global, local, offset };
  checkRange(range);
  const byOpenCv = OPENCV_MULTIPLES[global.length - 1]!.map((size, i) => (global[i] === 1 ? 1 : size));
  const multiples = lookUp('rounding', { exact: undefined, local, opencv: local ?? byOpenCv }, rounding);
  return { global: multiples?.map((multiple, i) => roundUp(global[i]!, multiple)) ?? global, local, offset };
}

/** Says with the numbers why a driver refused a local size, where they show it. */
export function explainLocalSize(kernel: BuiltKernel, { global, local }: Range, refusal: Failure): Failure {
  if (!local || refusal.findings[0]?.launch !== 'local') return refusal;
  const refuse = (problem: string, fix: string) =>
    new Failure([
      error('driver-refused-launch', {
        message: `The local size ${local.join(' × ')} ${problem}.`,
        fix,
        launch: 'local',
      }),
    ]);
  const { name, workGroupSize, compileWorkGroupSize: required } = kernel;
  if (required?.some((size, i) => size !== (local[i] ?? 1))) {
    return refuse(
      `is not the ${required.join(' × ')} that ${name} requires`,
      'Leave it out, in as many dimensions as that.',
    );
  }
  if (product(local) > workGroupSize) {
    return refuse(`has more than the ${workGroupSize} work-items that ${name} can have`, 'Use a smaller one.');
  }
  if (local.some((size, i) => global[i]! % size !== 0)) {
    return refuse(
      `does not divide the global size ${global.join(' × ')}`,
      "Pass round: 'local', and guard the kernel.",
    );
  }
  return refusal;
}
