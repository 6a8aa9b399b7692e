import { fail } from '../../findings/failure.js';
import type { TextEdit } from '../../findings/finding.js';
import type { Probe } from '../../run/request.js';
import { modeOf, wholePath } from '../analysis/accesses.js';
import { hasEffects } from '../analysis/effects.js';
import type { Reach } from '../analysis/reach.js';
import type { CType, ScalarName } from '../facts.js';
import { parsedKernel, type Source } from '../read.js';
import { normalizeText, tokenize, type Token } from '../syntax/tokens.js';
import { contains, isExpression, tokenAt, type Expression, type Variable } from '../syntax/tree.js';
import { INT, isArithmetic, lengthOf, SCALAR_BYTES, spell } from '../syntax/types.js';
import { restrictPrintf } from './limit-printf.js';
import { LINEAR_ID, Rewriter } from './rewriter.js';

/** A range of the main file, with the end not included. An empty one picks the word that it touches. */
export type Selection = Omit<TextEdit, 'text'>;

/**
 * A variant of a kernel that also records one value. It has the same name, and after its own parameters it takes two
 * global buffers, filled with 0, with an entry for each work-item of the launch, row by row:
 *
 * 1. the values: `components` packed elements of the type `scalar`, `bytesPerItem` in all;
 * 2. the visits: a `uint` that counts how often the value was computed. Where it is 0, the work-item never came there.
 */
export interface ProbedKernel {
  /** Preprocessed already: build it with the source's options, but without `-D`. */
  text: string;
  /** What is recorded, which is the smallest whole expression around the selection. */
  expression: string;
  scalar: ScalarName;
  components: number;
  bytesPerItem: number;
}

type Target = { node: Expression } | { variable: Variable };

const compare = (line: number, column: number, otherLine: number, otherColumn: number): number =>
  line - otherLine || column - otherColumn;

const FIX = 'Select a variable or an expression that gives a number or a vector, such as sum, pixel.x or src[i].';

/** Finds the expression on its line, however it is spaced. */
export function selectionOf({ syntax }: Source, { line, column = 1, expression }: Probe): Selection {
  const { tokens = [], text = '' } = syntax.files[0] ?? {};
  const wanted = tokenize(normalizeText(expression)).tokens;
  // A selection may start at the end of the line before.
  const firstLine = line + (wanted[0]?.line ?? 1) - 1;
  const [start] = [...tokens.keys()]
    .filter((at) => tokens[at]!.line === firstLine && wanted.every((token, i) => token.text === tokens[at + i]?.text))
    .sort((a, b) => Math.abs(tokens[a]!.column - column) - Math.abs(tokens[b]!.column - column));
  if (start === undefined || !wanted.length) {
    const written = text.split('\n')[line - 1]?.trim().slice(0, 100);
    const message = `${expression.slice(0, 60)} does not stand on line ${line}, which ${written ? `reads: ${written}` : 'is empty.'}`;
    return fail('probe-not-a-value', { message, fix: FIX, line });
  }
  const { endLine, endColumn } = tokens[start + wanted.length - 1]!;
  return { line: firstLine, column: tokens[start]!.column, endLine, endColumn };
}

/** Whether a line of the main file lies in the kernel, or in a function that it calls. */
export function reachesLine({ syntax: { reaches, unit, files } }: Source, kernelName: string, line: number): boolean {
  return (reaches.get(kernelName)?.functions ?? []).some(({ first, last }) => {
    const [start, end] = [tokenAt(unit, first), tokenAt(unit, last)];
    return start.file === files[0]?.file && start.line <= line && line <= end.endLine;
  });
}

function selectedTokens(reach: Reach, file: string | undefined, range: Selection): number[] {
  const { unit } = reach;
  const where = (test: (token: Token) => boolean): number[] =>
    [...unit.tokens.keys()].filter((at) => {
      const token = tokenAt(unit, at);
      return token.file === file && token.text !== ';' && test(token) && reach.ownerOf({ first: at, last: at });
    });
  const inside = where(
    (token) =>
      compare(token.line, token.column, range.line, range.column) >= 0 &&
      compare(token.endLine, token.endColumn, range.endLine, range.endColumn) <= 0,
  );
  if (inside.length > 0) return inside;
  const touched = where(
    (token) =>
      compare(token.line, token.column, range.endLine, range.endColumn) <= 0 &&
      compare(token.endLine, token.endColumn, range.line, range.column) >= 0,
  );
  const word = touched.find((at) => tokenAt(unit, at).kind !== 'punctuator' && !tokenAt(unit, at).definition);
  return word === undefined ? touched : [word];
}

function findTarget(reach: Reach, selected: number[]): Target | undefined {
  // A macro may repeat its argument: the first copy stands for all.
  const gap = selected.findIndex((at, index) => at !== (selected[0] ?? 0) + index);
  const isRepeat = gap > 0 && reach.unit.tokens[(selected[gap - 1] ?? 0) + 1]?.definition;
  const [first, last] = [selected[0], isRepeat ? selected[gap - 1] : selected.at(-1)];
  if (first === undefined || last === undefined) return undefined;
  const around = reach.nodes.find((node) => contains(node, { first, last }));
  if (around && isExpression(around)) return { node: around };
  const parameters = around ? [] : reach.functions.flatMap((each) => each.parameters);
  const declared = around?.kind === 'declaration' ? around.variables : parameters;
  const variable = declared.find(({ at }) => first <= at && at <= last);
  return variable && { variable };
}

/** Puts the recording call around the target, or says why it cannot. */
function record(rewriter: Rewriter, target: Target): string | undefined {
  if ('variable' in target) {
    const { name, initializer, parameter, owner, space } = target.variable;
    if (parameter && owner?.bodyAt !== undefined)
      rewriter.append(owner.bodyAt, `ks_probe(ks, ${rewriter.reach.nameInCopy(name)});`);
    else if (initializer && initializer.kind !== 'list' && space !== 'constant')
      rewriter.wrap(initializer, 'ks_probe(ks, ', ')');
    else return `${name} is not computed at this point`;
    return undefined;
  }
  const { node } = target;
  const whole = wholePath(node);
  const mode = modeOf(node);
  const change = whole.parent;
  const isWhole = whole.type === node.type;
  const standsAlone =
    change?.parent?.kind === 'expression' || (change?.parent?.kind === 'loop' && change.parent.step === change);
  if (mode === 'read') rewriter.wrap(node, 'ks_probe(ks, (', '))');
  else if (mode === 'address' || !change) return 'Only its address is taken here';
  else if (standsAlone && (change.kind === 'step' || !isWhole) && !hasEffects(node, rewriter.reach))
    rewriter.wrap(change, '(', `, ks_probe(ks, ${rewriter.reach.textOf(node)}))`);
  else if (isWhole) rewriter.wrap(change, 'ks_probe(ks, ', ')');
  else return 'Only a part of it is set here, in the middle of an expression';
  return undefined;
}

/**
 * The target of an assignment is recorded after it. Where a work-item computes the value several times, as in a loop,
 * `visit` picks one of them, counting from 1; by default it is the last. Throws a Failure if the selection is no value.
 */
export function probeKernel(source: Source, kernelName: string, selection: Selection, visit?: number): ProbedKernel {
  const reach = parsedKernel(source, kernelName);
  const file = source.syntax.files[0]?.file;
  const refuse = (reason: string): never =>
    fail('probe-not-a-value', {
      ...(file === undefined ? {} : { file }),
      line: selection.line,
      column: selection.column,
      message: `${reason}.`,
      fix: FIX,
    });
  const target =
    findTarget(reach, selectedTokens(reach, file, selection)) ??
    refuse(`The selection is no expression of ${kernelName}, or of a function that it calls`);
  const [expression, declared]: [string, CType] =
    'node' in target ? [reach.quote(target.node), target.node.type] : [target.variable.name, target.variable.type];
  const type = declared.kind === 'enum' ? INT : declared;
  if (!isArithmetic(type)) return refuse(`${expression} is no number or vector: its type is ${spell(type)}`);
  const rewriter = new Rewriter(reach);
  const scalar = type.scalar === 'bool' ? 'uchar' : type.scalar;
  const components = lengthOf(type);
  rewriter.threadState(
    [`global ${scalar} *ks_values`, 'global uint *ks_visits'],
    `ks_state ks_own = { ks_values + ${components} * ${LINEAR_ID}, ks_visits + ${LINEAR_ID} }, *ks = &ks_own;`,
  );
  const obstacle = record(rewriter, target);
  if (obstacle) refuse(obstacle);
  restrictPrintf(rewriter);
  const prelude = `${scalar === 'half' ? '#pragma OPENCL EXTENSION cl_khr_fp16 : enable' : ''}
typedef struct { global ${scalar} *value; global uint *visits; } ks_state;
${spell(type)} ks_probe(ks_state *ks, ${spell(type)} value) {
  ++*ks->visits;
  ${visit === undefined ? '' : `if (*ks->visits == ${Math.trunc(visit)}) `}${components === 1 ? '*ks->value = value' : `vstore${components}(value, 0, ks->value)`};
  return value;
}
`;
  return {
    text: prelude + rewriter.toString(),
    expression,
    scalar,
    components,
    bytesPerItem: components * SCALAR_BYTES[scalar],
  };
}
