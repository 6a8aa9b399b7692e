/** The halo of a pass that states none: 0 where it is proved to work on each pixel alone, and otherwise not known. */
import { operandsOf, type Formula } from '../bindings/formula.js';
import { product } from '../sizes.js';
import { isPointwise, SIDES } from '../source/indexing/pointwise.js';
import type { Reach } from '../source/analysis/reach.js';
import { constant, equal, times, type Polynomial } from '../source/indexing/polynomial.js';
import { pixelBytes } from './buffer-format.js';
import { memoriesOf, memoryOf, type Halo, type Memory, type PassPlan, type PlannedArgument } from './plan.js';

function dependsOnSize(formula: Formula): boolean {
  if (formula.kind === 'variable') return dependsOnSize(formula.formula);
  return ['size', 'source-size', 'element'].includes(formula.kind) || operandsOf(formula).some(dependsOnSize);
}

/** `pictures` all have one size. */
function polynomialOf(formula: Formula, pictures: ReadonlyMap<string, number>): Polynomial | undefined {
  if (formula.kind === 'variable') return polynomialOf(formula.formula, pictures);
  if (!dependsOnSize(formula)) return typeof formula.value === 'bigint' ? constant(Number(formula.value)) : undefined;
  // Only the plain words are the sides of the picture that the pass works on.
  const isOfPicture =
    formula.kind === 'size'
      ? pictures.has(formula.parameter)
      : formula.kind === 'source-size' && formula.name === formula.side;
  if (isOfPicture && 'side' in formula) return SIDES[['width', 'height', 'depth'].indexOf(formula.side)];
  const [a, b] = operandsOf(formula).map((each) => polynomialOf(each, pictures));
  return formula.kind === 'operation' && formula.operator === '*' && a && b ? times(a, b) : undefined;
}

/** Those that reach the kernel other than as a scalar. */
function hiddenFormulas(argument: PlannedArgument): readonly Formula[] {
  if (argument.kind === 'local') return [argument.formula];
  if (argument.kind !== 'memory') return [];
  const { initial } = argument;
  if (initial.kind === 'earlier') return [];
  if (initial.kind === 'fill') return initial.pixel.leaves;
  return [...initial.uses, ...(initial.kind === 'bytes' ? (initial.listed?.leaves ?? []) : [])];
}

export function provedHalo(
  plan: PassPlan,
  reach: Reach,
  picture: Pick<Memory, 'width' | 'height' | 'depth'>,
): Halo | undefined {
  const { launch, launchFormulas } = plan;
  const sidesOf = ({ width, height, depth = 1 }: typeof picture) => [width, height, depth];
  const pictures = new Map<string, number>();
  for (const { name, memory, initial } of memoriesOf(plan)) {
    if (initial.kind === 'bytes') continue;
    const isAlike = memory.dimensions === 2 && sidesOf(memory).join() === sidesOf(picture).join();
    const elements = pixelBytes(memory.format) / (memory.element?.size ?? pixelBytes(memory.format));
    if (!isAlike || memory.format.planar || !Number.isInteger(elements)) return undefined;
    pictures.set(name, elements);
  }
  const hidden = [
    ...plan.arguments.flatMap(hiddenFormulas),
    ...plan.definitions.flatMap(({ formula }) => formula ?? []),
  ];
  const isPlain =
    plan.outputs.every(({ name }) => pictures.has(name)) &&
    !plan.arguments.some(({ name, kind }) => kind === 'same' && memoryOf(plan, name));
  if (!isPlain || launch.offset?.some(Boolean) || launch.repeat || hidden.some(dependsOnSize)) return undefined;
  if (plan.condition && dependsOnSize(plan.condition)) return undefined;

  const extents = launchFormulas.asked.map((each) => polynomialOf(each, pictures) ?? []);
  const sides = SIDES.slice(0, plan.takesVolume ? 3 : 2);
  const wanted = extents.length === 1 ? [times(...sides)] : sides;
  const isOverPicture = extents.length === wanted.length && extents.every((each, i) => equal(each, wanted[i]!));
  const isExact = product(launch.global) === product(launch.asked) || !reach.callsOf('get_global_size').length;
  if (!isOverPicture || !isExact || product(launch.asked) !== product(sidesOf(picture))) return undefined;
  const sizes = new Map(
    plan.arguments.flatMap((each) => {
      const leaves = each.kind === 'bytes' ? each.listed.leaves : [];
      return leaves.some(dependsOnSize)
        ? [[each.name, leaves[1] ? undefined : polynomialOf(leaves[0]!, pictures)]]
        : [];
    }),
  );
  return isPointwise(reach, { extents, sizes, pictures }) ? { x: 0, y: 0, z: 0 } : undefined;
}
