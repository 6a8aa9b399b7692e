/** Advice for errors about types, from the types that the tree has at that place. */
import { insertAfter, insertBefore, replace, surround, type Edit } from '../edits.js';
import type { CType } from '../facts.js';
import { conversion, imageFunction, pixelType } from '../syntax/builtins.js';
import { numberLiteral } from '../syntax/constants.js';
import { IMAGE_ACCESS } from '../syntax/language.js';
import type { Token } from '../syntax/tokens.js';
import { descendants, tokenAt, variableOf, type Call, type Expression, type Unit } from '../syntax/tree.js';
import { commonType, isArithmetic, isFloating, lengthOf, shaped, spell } from '../syntax/types.js';
import type { Advice, Site } from './site.js';

const isDoubleLiteral = ({ kind, text }: Token): boolean =>
  kind === 'number' && spell(numberLiteral(text).type) === 'double';

/** Makes the doubles among these tokens floats. */
export function singlePrecisionEdits(tokens: Token[]): Edit[] {
  return tokens.flatMap((token) => {
    if (isDoubleLiteral(token)) return [replace(token, `${token.text}f`)];
    if (/^M_[A-Z\d_]+(?<!_F)$/.test(token.text)) return [replace(token, `${token.text}_F`)];
    return /^(convert_)?double\d*$/.test(token.text) ? [replace(token, token.text.replace('double', 'float'))] : [];
  });
}

export function adviseOnDoubleOperand(
  site: Site,
  within = site.expressions.findLast(({ kind }) => kind === 'binary' || kind === 'assign'),
): Advice | undefined {
  const tokens = within ? site.unit.tokens.slice(within.first, within.last + 1) : site.line;
  const edits = singlePrecisionEdits(tokens);
  const literal = tokens.find(isDoubleLiteral)?.text ?? '0.5';
  if (edits.length === 0) return undefined;
  return {
    code: 'double-beside-float',
    message: `A number such as ${literal} without the suffix f is a double, which does not mix with the floats beside it.`,
    fix: `Write ${literal}f.`,
    repair: { label: 'Make the numbers floats', edits },
  };
}

function conversionAdvice(unit: Unit, value: Expression, wanted: CType): Advice | undefined {
  if (!isArithmetic(value.type) || !isArithmetic(wanted)) return undefined;
  const [from, to] = [spell(value.type), spell(wanted)];
  const code = 'vector-conversion';
  if (lengthOf(value.type) !== lengthOf(wanted)) {
    const narrower = `Pick the components, as in value.${'xyzw'.slice(0, lengthOf(wanted))}.`;
    return {
      code,
      message: `The value is of type ${from}, where ${to} is needed.`,
      fix:
        lengthOf(value.type) > lengthOf(wanted) ? narrower : `Supply the other components, as in (${to})(value, ...).`,
    };
  }
  const name = `convert_${to}${isFloating(wanted) || wanted.scalar.endsWith('int') ? '' : '_sat'}`;
  return {
    code,
    message: `The value is of type ${from}, where ${to} is needed, and vectors are not converted by assignment or by a cast.`,
    fix: `Convert it with ${name}(...).`,
    repair: { label: `Insert ${name}`, edits: surround(unit, value, `${name}(`, ')') },
  };
}

function castAdvice({ unit }: Site, cast: Expression, operand: Expression): Advice | undefined {
  const advice = conversionAdvice(unit, operand, cast.type);
  if (!advice?.repair) return advice;
  const name = `convert_${spell(cast.type)}`;
  const edits = [`${name}(`, '', ''].map((text, i) => replace(unit.tokens[cast.first + i], text));
  return {
    ...advice,
    fix: `Convert it with ${name}(...).`,
    repair: { label: `Use ${name}`, edits: [...edits, insertAfter(unit.tokens[cast.last], ')')] },
  };
}

const differs = (a: CType, b: CType): boolean => a.kind === 'vector' && spell(a) !== spell(b);

export function adviseOnMismatch(site: Site): Advice | undefined {
  const { unit, expressions, token } = site;
  const declared = unit.variables.find(({ at }) => unit.tokens[at] === token);
  if (declared?.initializer) return conversionAdvice(unit, declared.initializer, declared.type);
  for (const node of expressions) {
    if (node.kind === 'assign' && differs(node.right.type, node.type))
      return conversionAdvice(unit, node.right, node.type);
    if (node.kind === 'cast' && differs(node.operand.type, node.type)) return castAdvice(site, node, node.operand);
    if (node.kind === 'vector' && node.operands[0] && node.operands.length === 1)
      return castAdvice(site, node, node.operands[0]);
    if (node.kind !== 'binary') continue;
    const [value, other] = isFloating(node.left.type) ? [node.right, node.left] : [node.left, node.right];
    if (value.type.kind === 'vector' && isArithmetic(other.type) && other.type.scalar !== value.type.scalar)
      return conversionAdvice(unit, value, shaped(other.type.scalar, value.type.length));
  }
  return undefined;
}

function accessAdvice({ unit }: Site, call: Call, direction: 'read' | 'write'): Advice | undefined {
  const image = variableOf(call.operands[0]);
  if (image?.type.kind !== 'image' || !image.parameter || [direction, 'read_write'].includes(image.type.access))
    return undefined;
  const { name, type, parameter } = image;
  const advice = { code: 'image-access-qualifier', argument: name } as const;
  const message = `${call.name} ${direction}s ${name}, which is ${type.access}_only${type.accessStated ? '' : ', as every image without a qualifier is'}.`;
  const isUsedBothWays = image.uses.some(
    ({ parent }) => parent?.kind === 'call' && imageFunction(parent.name)?.direction === type.access,
  );
  if (isUsedBothWays)
    return {
      ...advice,
      message,
      fix: 'A kernel cannot read and write one image: take a read_only image and a second, write_only one.',
    };
  const stated = unit.tokens.slice(parameter.first, parameter.last).find(({ text }) => IMAGE_ACCESS.has(text));
  const edit = stated
    ? replace(stated, `${direction}_only`)
    : insertBefore(tokenAt(unit, parameter.first), `${direction}_only `);
  return {
    ...advice,
    message,
    fix: `Declare it as ${direction}_only ${type.name} ${name}.`,
    repair: { label: `Make ${name} ${direction}_only`, edits: [edit] },
  };
}

function imageCallAdvice(site: Site, call: Call): Advice | undefined {
  const kind = imageFunction(call.name);
  const [image, second, third] = call.operands;
  if (!kind || !image || !second) return undefined;
  const access = accessAdvice(site, call, kind.direction);
  if (access) return access;
  if (image.type.kind === 'pointer')
    return { fix: `${call.name} takes an image2d_t. Index a buffer instead, as in buffer[y * width + x].` };
  const hasSampler = kind.direction === 'read' && third;
  if (!hasSampler && spell(second.type) === 'float2' && kind.direction === 'read')
    return {
      fix: `Float coordinates need a sampler: ${call.name}(image, sampler, coordinates). Without one, pass an int2.`,
    };
  const coordinate = hasSampler ? third : second;
  if (
    spell(image.type) === 'image2d_t' &&
    spell(coordinate.type) !== 'int2' &&
    !(hasSampler && spell(coordinate.type) === 'float2')
  )
    return conversionAdvice(site.unit, coordinate, shaped('int', 2));
  const pixel = pixelType(kind.suffix);
  return third && !hasSampler && differs(third.type, pixel) ? conversionAdvice(site.unit, third, pixel) : undefined;
}

export function adviseOnCall(name: string, site: Site): Advice {
  const call = site.expressions.find((node): node is Call => node.kind === 'call' && node.name === name);
  const general = `Give ${name} arguments of one type, with casts or convert_TYPE(...), and write float numbers as 1.0f.`;
  if (!call) return { fix: general };
  const { operands } = call;
  const message = `No version of ${name} takes (${operands.map(({ type }) => spell(type)).join(', ')}).`;
  if (imageFunction(name))
    return {
      message,
      fix: 'Pass the image, then for a read a sampler if any, an int2, and for a write a pixel of four components.',
      ...imageCallAdvice(site, call),
    };
  if (name === 'abs' && operands.some(({ type }) => isFloating(type)))
    return {
      message,
      fix: 'abs is for integers: use fabs.',
      repair: { label: 'Use fabs', edits: [replace(site.unit.tokens[call.first], 'fabs')] },
    };
  if (name.startsWith('atom'))
    return {
      message,
      fix: 'Atomics take a pointer to a global or local int or uint. Sum floats as scaled integers, or by a reduction in local memory.',
    };
  if (name === 'select')
    return {
      message,
      fix: 'Give select two values of one type, and an integer condition of the same width and length; or write condition ? a : b.',
    };
  if (conversion(name))
    return {
      message,
      fix: 'Convert to a type with as many components as the value has. _sat is for integer types alone.',
    };
  const hasDouble = descendants(call).some((node) => 'type' in node && spell(node.type) === 'double');
  const doubled = hasDouble ? adviseOnDoubleOperand(site, call) : undefined;
  if (doubled) return doubled;
  const common = operands.map(({ type }) => type).reduce(commonType, shaped('int', 1));
  if (!isArithmetic(common)) return { message, fix: general };
  const wanted = isFloating(common) || /^(min|max|clamp)$/.test(name) ? common.scalar.replace('ulong', 'int') : 'float';
  const odd = operands.filter(({ type }) => type.kind === 'scalar' && type.scalar !== wanted);
  return {
    message,
    fix: general,
    repair: {
      label: `Cast the arguments to ${wanted}`,
      edits: odd.flatMap((operand) => surround(site.unit, operand, `(${wanted})(`, ')')),
    },
  };
}
