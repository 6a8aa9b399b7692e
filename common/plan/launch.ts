/** The global size, local size and offset: what is written for them, and what that comes to. */
import type { Directives } from '../bindings/directives.js';
import { evaluate, evaluateSize, numberOf, type Scope } from '../bindings/evaluate.js';
import { parseExpression, parseExpressions, type Expression } from '../bindings/expression.js';
import { isNumber, operation, variable, whole, type Known } from '../bindings/formula.js';
import { fail } from '../findings/failure.js';
import type { LaunchField } from '../findings/finding.js';
import type { LaunchReport, LaunchSize } from '../run/report.js';
import type { LaunchRequest, Rounding } from '../run/request.js';
import type { KernelFacts } from '../source/facts.js';
import { UP_TO } from './group-size.js';
import { highestDimension, peekBinding, type ChosenBindings } from './infer.js';
import { matrixParts } from './matrices.js';
import type { Launch, LaunchFormulas, PlannedMemory } from './plan.js';
import { kindOf } from './signature.js';

export const LAUNCH_NAMES: Record<LaunchField, string> = {
  global: 'global size',
  local: 'local size',
  offset: 'offset',
};

/** What OpenCV rounds a 1-, 2- or 3-D launch to when it has no local size. */
export const OPENCV_MULTIPLES = [[64], [256, 8], [8, 4, 4]];

/** Whether the kernel learns a picture's size from an image or an argument, so that it can stop extra work-items. */
function tellsSize(kernel: KernelFacts, bindings: ChosenBindings): boolean {
  return kernel.parameters.some((parameter) => {
    const { name, usage } = parameter;
    const text = bindings.get(name)?.text ?? '';
    return (
      usage.sizeAsked ||
      (kindOf(parameter) === 'value' && usage.used && (parameter.boundsGlobalId || /\b(width|height)\b/.test(text)))
    );
  });
}

function inferredRounding(kernel: KernelFacts, bindings: ChosenBindings): Rounding {
  if (kernel.dimensions.globalSize || !tellsSize(kernel, bindings)) return 'exact';
  return [...matrixParts(kernel).values()].some(({ part }) => part === 'cols') ? 'opencv' : 'local';
}

function inferredGlobal(kernel: KernelFacts, local: string, bindings: ChosenBindings, depth?: string): string {
  const highest = highestDimension(kernel);
  if (highest < 0) return local || '1';
  if (depth && highest !== 1) return highest ? `width, height, ${depth}` : `width * height * ${depth}`;
  if (highest === 0) return 'width * height';
  // A kernel that resizes runs over the matrix whose columns bound its id, which then has a size of its own.
  const parts = matrixParts(kernel);
  const bound = kernel.parameters.findLast(
    ({ name, boundsGlobalId }) => boundsGlobalId && parts.get(name)?.part === 'cols',
  );
  const name = parts.get(bound?.name ?? '')?.pointer.name ?? '';
  const binding = peekBinding(bindings.get(name)?.text);
  return binding?.kind === 'output' && binding.size.length > 1 ? `width(${name}), height(${name})` : 'width, height';
}

function withoutTrailingOnes(sizes: readonly number[], keep = 1): number[] {
  return sizes.slice(0, Math.max(keep, sizes.findLastIndex((size) => size !== 1) + 1));
}

export function chooseLaunch(
  kernel: KernelFacts,
  request: LaunchRequest,
  directives: Directives,
  bindings: ChosenBindings,
  /** The global size that the kernel's indexing shows. */
  shown?: string,
  /** For a pass that takes a volume: how to say its depth. */
  depth?: string,
): LaunchReport {
  const choose = (field: LaunchField | 'repeat', inferred: string): LaunchSize => {
    const stated = request[field]?.trim();
    if (stated) return { text: stated, origin: 'stated' };
    const directive = directives[field];
    return directive ? { text: directive.text, origin: 'source' } : { text: inferred, origin: 'inferred' };
  };
  const required =
    kernel.requiredLocalSize && withoutTrailingOnes(kernel.requiredLocalSize, highestDimension(kernel) + 1);
  const local = choose('local', required?.join(', ') ?? '');
  const global = choose('global', shown ?? inferredGlobal(kernel, local.text, bindings, depth));
  const round =
    request.round ??
    directives.round?.text ??
    (global.origin === 'inferred' ? inferredRounding(kernel, bindings) : 'exact');
  return { global, local, offset: choose('offset', ''), round, repeat: choose('repeat', '') };
}

function parseSizes(written: string): readonly Expression[] {
  const text = written.replace(UP_TO, '');
  const parsed = parseExpressions(/^[1-9]\d*(\s*[x×]\s*\d+)+$/.test(text) ? text.replace(/[x×]/g, ',') : text);
  return parsed[0]?.kind === 'list' && parsed.length === 1 ? parsed[0].items : parsed;
}

/** Undefined for an empty text. */
export function evaluateSizes(field: LaunchField, text: string, scope: Scope): Known[] | undefined {
  if (!text) return undefined;
  const sizes = parseSizes(text);
  if (sizes.length < 1 || sizes.length > 3) {
    fail('launch-dimensions', {
      message: `The ${LAUNCH_NAMES[field]} has ${sizes.length} dimensions.`,
      fix: 'Give one, two or three sizes with commas between them.',
    });
  }
  return sizes.map((size, i) =>
    evaluateSize(size, scope, `Dimension ${i} of the ${LAUNCH_NAMES[field]}`, field === 'offset' ? 0 : 1),
  );
}

export function evaluateAxes(line: string, text: string, scope: Scope): number[] {
  const lengths = parseExpressions(text).map((each) => numberOf(evaluate(each, scope)));
  if (lengths.length >= 1 && lengths.length <= 3 && !lengths.some((length) => length < 0)) return lengths;
  return fail('directive-syntax', {
    message: `The @${line} line comes to ${lengths.join(', ') || 'nothing'}.`,
    fix: 'Give one number of at least 0, or one each for x, y and perhaps z.',
  });
}

const MAX_REPEATS = 1_000_000;

interface Repeats {
  count: Known;
  flag?: string;
}

/** Without a text it is the limit. */
export function evaluateCount(text: string, scope: Scope, of: 'pass' | 'loop'): Known {
  const what = `The number of ${of === 'pass' ? 'repeats' : 'rounds'}`;
  const count = text.trim() ? evaluateSize(parseExpression(text), scope, what) : whole(MAX_REPEATS);
  if (count.value <= MAX_REPEATS) return count;
  return fail('binding-too-large', {
    message: `The ${of} repeats ${count.value} times; the limit is ${MAX_REPEATS}.`,
    fix: 'Repeat it less often.',
  });
}

export function checkFlag(flag: string, { initial, carried }: PlannedMemory): void {
  if (initial.kind === 'fill' && !carried) return;
  fail('binding-mismatch', {
    message: `The repeats wait for ${flag} to stay clear, but nothing clears it.`,
    fix: `Bind ${flag} to output(1), which is filled with 0 before each launch.`,
    argument: flag,
  });
}

/** Of `10`, `10 while changed` or `while changed`. Undefined for an empty text. */
export function evaluateRepeat(
  text: string,
  scope: Scope,
  memoryOf: (name: string) => PlannedMemory,
): Repeats | undefined {
  if (!text) return undefined;
  const [, times = text, flag] = /^(.*?)\bwhile\s+(\w+)$/s.exec(text) ?? [];
  const count = evaluateCount(times, scope, 'pass');
  if (flag) checkFlag(flag, memoryOf(flag));
  return { count, flag };
}

/** Gives the local size or the offset as many dimensions as the global size has. */
function fitDimensions(field: LaunchField, sizes: Known[] | undefined, global: Known[]): Known[] | undefined {
  const neutral = field === 'offset' ? 0 : 1;
  if (sizes?.slice(global.length).some((size) => numberOf(size) !== neutral)) {
    const [own, all] = [sizes, global].map((each) => each.map(numberOf).join('×'));
    fail('launch-dimensions', {
      message: `The ${LAUNCH_NAMES[field]} ${own} has more dimensions than the global size ${all}.`,
      fix: 'Give both the same number of dimensions.',
      launch: field,
    });
  }
  return sizes && global.map((_, i) => sizes[i] ?? whole(neutral));
}

export const LOCAL_WORDS = ['local_width', 'local_height', 'local_depth'];

export function planLaunch(
  chosen: LaunchReport,
  sizes: (field: LaunchField) => Known[] | undefined,
  repeats?: Repeats,
): { launch: Launch; launchFormulas: LaunchFormulas } {
  const asked = sizes('global') ?? [whole(1)];
  const local = fitDimensions('local', sizes('local'), asked);
  const offset = fitDimensions('offset', sizes('offset'), asked);
  const named = local?.map((size, i) => (isNumber(size, 1n) ? size : variable(LOCAL_WORDS[i]!, size)));
  const global = asked.map((size, i) => {
    const byOpenCv = chosen.round === 'opencv' && size.value !== 1n ? OPENCV_MULTIPLES[asked.length - 1]![i]! : 1;
    const multiple = named?.[i] ?? whole(byOpenCv);
    return chosen.round === 'exact' || isNumber(multiple, 1n) ? size : operation('roundup', size, multiple);
  });
  const values = { global: global.map(numberOf), local: local?.map(numberOf), offset: offset?.map(numberOf) };
  const repeat = repeats && { count: numberOf(repeats.count), flag: repeats.flag };
  const written = {
    ...chosen,
    global: { ...chosen.global, value: values.global },
    local: { ...chosen.local, value: values.local },
    offset: { ...chosen.offset, value: values.offset },
    repeat: { ...chosen.repeat, value: repeat && [repeat.count] },
  };
  return {
    launch: { ...values, asked: asked.map(numberOf), repeat, written },
    launchFormulas: { global, asked, local: named, offset, repeats: repeats?.count },
  };
}
