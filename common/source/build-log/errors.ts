/** What to do about each of the compiler's errors. */
import { insertAfter, insertBefore, replace } from '../edits.js';
import { askForOneOf, namesWantedAt } from '../open-names.js';
import { ADDRESS_SPACES } from '../syntax/language.js';
import type { Token } from '../syntax/tokens.js';
import { adviseOnName } from './names.js';
import type { Advice, Site } from './site.js';
import { adviseOnCall, adviseOnDoubleOperand, adviseOnMismatch, singlePrecisionEdits } from './type-errors.js';
import { adviseOnTypography } from './typography.js';

const RESERVED = new Set([
  'half',
  'kernel',
  'global',
  'local',
  'constant',
  'private',
  'read_only',
  'write_only',
  'uchar',
  'uint',
]);

function adviseOnFp64({ source }: Site): Advice {
  return {
    code: 'double-unsupported',
    message:
      'The kernel uses double, which this device does not have, or has only with the extension cl_khr_fp64 enabled.',
    fix: 'Use float, or choose a device with cl_khr_fp64 and begin the source with #pragma OPENCL EXTENSION cl_khr_fp64 : enable.',
    repair: { label: 'Use float throughout', edits: singlePrecisionEdits(source.syntax.files[0]?.tokens ?? []) },
  };
}

function adviseOnMissing(mark: string, { previous }: Site): Advice {
  return {
    fix: `Add the missing ${mark} after ${previous?.text ?? 'the statement'}.`,
    repair: { label: `Insert ${mark}`, edits: [insertAfter(previous, mark)] },
  };
}

function addressSpaceRepair(space: string, { unit, token }: Site): Advice['repair'] {
  const declaration = unit.declarations
    .flatMap(({ parameters, nodes }) => [
      ...parameters.map(({ at, parameter }) => ({ at, first: parameter?.first ?? at })),
      ...nodes.flatMap((node) =>
        node.kind === 'declaration' ? node.variables.map(({ at }) => ({ at, first: node.first })) : [],
      ),
    ])
    .find(({ at }) => unit.tokens[at] === token);
  if (!declaration || unit.tokens.slice(declaration.first, declaration.at).some(({ text }) => ADDRESS_SPACES.has(text)))
    return undefined;
  return { label: `Add ${space}`, edits: [insertBefore(unit.tokens[declaration.first], `${space} `)] };
}

function adviseOnFileScope({ line }: Site): Advice {
  const start: Token | undefined = line.find(({ text }) => text !== 'static');
  const edit = start?.text === 'const' ? replace(start, 'constant') : insertBefore(start, 'constant ');
  return {
    fix: 'Declare it constant, with its value. Data that changes has to be a kernel parameter.',
    repair: { label: 'Declare it constant', edits: [edit] },
  };
}

function adviseOnReserved(site: Site): Advice | undefined {
  const word = site.line.find(
    ({ text }, at) =>
      RESERVED.has(text) &&
      ['=', ',', ';', '[', ')'].includes(site.line[at + 1]?.text ?? '') &&
      site.line[at - 1]?.text !== '(',
  );
  return (
    word && {
      message: `${word.text} is a reserved word in OpenCL C.`,
      fix: `Give the variable another name, such as ${word.text}_value.`,
    }
  );
}

function adviseOnLocalMemory({ entry: { text }, source }: Site): Advice {
  const [, name, needed, limit] = /'(\w+)'.*\((0x\w+) bytes, (0x\w+) max/.exec(text) ?? [];
  const kernel = source.kernels.find((each) => each.name === name);
  return {
    code: 'local-memory-too-large',
    ...(kernel && {
      message: `${name} needs ${Number(needed)} bytes of local memory, and the device has ${Number(limit)}.`,
      line: kernel.place.line,
    }),
    fix: 'Size local arrays for one work-group, not for the whole picture, or use smaller tiles.',
  };
}

type Rule = [RegExp, string | ((site: Site, first: string) => Advice | undefined)];

/** The first rule that matches and gives advice wins. */
const RULES: Rule[] = [
  [/too much shared data|local memory limit/, adviseOnLocalMemory],
  [/too much local data/, () => ({ fix: 'Make the private arrays smaller, or keep their contents in a buffer.' })],
  [/cl_khr_fp64|'double\d*'.* (?:requires|not supported)|unknown type name 'double\d+'/, adviseOnFp64],
  [
    /cl_khr_fp16|of type '?half'? is not allowed|type 'half'/,
    (site) =>
      adviseOnReserved(site) ?? {
        fix: 'Compute in float, and reach half buffers with vload_half and vstore_half; or enable cl_khr_fp16 on a device that has it.',
      },
  ],
  [
    /(?:undeclared identifier|unknown type name|implicit declaration of function|undeclared function|^identifier) ['"]([^'"]+)/,
    (site, name) => adviseOnName(name, site),
  ],
  [
    /(?:Cannot find symbol|Unresolved extern function|undefined (?:hidden )?symbol:?) '?(\w+)/,
    (_, name) => ({
      code: 'name-undeclared',
      message: `${name} is called but has no body.`,
      fix: 'Define it in this source or an included file. If it is marked inline, make it static inline.',
    }),
  ],
  [/^expected|^cannot combine|^invalid .* qualifier/, adviseOnReserved],
  [/^expected (?:a )?['"](;)/, (site, mark) => adviseOnMissing(mark, site)],
  [
    /^expected (?:a )?['"]([)\]}])/,
    (_, mark) => ({ fix: `Add the missing ${mark}, or remove the bracket that it would close.` }),
  ],
  [/^extraneous/, 'Remove the bracket, or add the one that it should close.'],
  [/^function definition is not allowed/, 'Add the } that is missing from the function above.'],
  [
    /^unexpected type name '(\w+)'/,
    (site, type) => ({
      fix: `Put the type in brackets: (${type})(...).`,
      repair: { label: `Write (${type})`, edits: [replace(site.token, `(${type})`)] },
    }),
  ],
  [
    /greater rank.*'double'|convert between vector.*'double'/,
    (site) => adviseOnDoubleOperand(site) ?? { fix: 'Cast the double to float, or declare it as a float.' },
  ],
  [/(?:no matching function for call to|^call to) '(\w+)'/, (site, name) => adviseOnCall(name, site)],
  [
    /changes address space|different address space/,
    (site) => {
      const space = /\b(global|local|constant)\b/.exec(site.entry.text)?.[1] ?? 'global';
      return {
        fix: `A pointer keeps its address space: write it in the declaration, cast or parameter too, as in ${space} float *.`,
        repair: addressSpaceRepair(space, site),
      };
    },
  ],
  [/incompatible type|between (?:ext-)?vector|greater rank|^invalid operands|^cannot convert/, adviseOnMismatch],
  [
    /^invalid operands/,
    'Give both sides fitting types: %, &, |, ^ and shifts take integers, and fmod gives the remainder of floats.',
  ],
  [
    /incompatible type|between (?:ext-)?vector|greater rank/,
    'Convert the value to the type that is needed, with convert_TYPE(...) for a vector.',
  ],
  [
    /^pointer (?:arguments|parameters?) to kernel|kernel parameter cannot be declared as a pointer to the/,
    (site) => ({
      fix: 'Put global before the parameter’s type (or constant, or local).',
      repair: addressSpaceRepair('global', site),
    }),
  ],
  [/program scope variable|must reside in (?:the )?constant/, adviseOnFileScope],
  [
    /constant address space must be initialized|not a compile-time constant/,
    'Give it a value made of constants alone, or make it a const variable inside the function.',
  ],
  [
    /variable length array/,
    'Give the array a size that is known when it is built (#define or -D), or pass local memory as a parameter.',
  ],
  [
    /cannot be used as the type of a kernel parameter|kernel parameters? (?:cannot|may not)/,
    'Kernel parameters cannot be bool or half, or hold pointers: pass an int, a uint, a float or a buffer.',
  ],
  [/kernel must have void return/, 'Make the kernel void, and write its result to a global buffer.'],
  [
    /'local' variable cannot have an initializer/,
    'Declare it without a value, let the work-items fill it, then call barrier(CLK_LOCAL_MEM_FENCE).',
  ],
  [
    /outermost scope|non-kernel function variable/,
    'Declare it at the top level of the kernel, and pass a pointer to the functions that need it.',
  ],
  [
    /statement requires expression of scalar type/,
    'Comparing vectors gives a vector: wrap the condition in any(...) or all(...), or choose per component with select.',
  ],
  [/elements in vector initiali[sz]/, 'Give as many components as the vector has, or a single value for all of them.'],
  [
    /vector component/,
    'Name only components that the vector has: x, y, z, w or s0 to sF. The names r, g, b and a need OpenCL C 3.0.',
  ],
  [
    /read-only variable|const-qualified/,
    'Write to another variable or buffer, or remove const (for constant memory, use global).',
  ],
  [
    /subscripted value is not/,
    'Only buffers and arrays take [ ]. Read an image with read_imagef(image, (int2)(x, y)), and a flat buffer as buffer[y * width + x].',
  ],
  [/subscript is not an integer/, 'Convert the index to an int, after rounding it as you intend.'],
  [/read_write/, 'Use one read_only and one write_only image, or a device with read-write images (OpenCL 2.0).'],
  [
    /^redefinition|^conflicting types/,
    'Rename or remove one of the two. The name may be that of a built-in function, or a header may lack #pragma once.',
  ],
  [/too (?:few|many) arguments/, 'Pass one argument for each parameter in the declaration.'],
  [
    /^no member named|^member reference/,
    'Check the member’s name, and use . on a struct or vector and -> on a pointer.',
  ],
  [/recursi/i, 'Kernels cannot recurse: rewrite the function as a loop.'],
  [/^invalid (?:suffix|digit)/, 'Write a float with a point, as in 1.0f, and an integer without leading zeros.'],
  [/file not found/, 'Put the file beside the kernel file, or add its folder to the include folders (-I).'],
  [
    /^unterminated|^missing terminating|without #if/,
    'Close what is open: a quote, a comment, or an #if without its #endif.',
  ],
  [
    /^expected/,
    'Look just before this place for a missing or stray bracket, comma or operator. OpenCL C has no references, templates or other C++.',
  ],
];

export function adviseOnError(site: Site): Advice {
  const [hash, directive] = site.line;
  if (hash?.text === '#' && directive?.text === 'error') {
    const names = namesWantedAt(site.source, hash);
    return {
      code: 'definition-missing',
      message: `The source stops the build: ${site.entry.text}`,
      fix: 'Give the -D definitions that the #if above this line asks for.',
      ...(names.length > 0 && askForOneOf(names)),
    };
  }
  const typography = adviseOnTypography(site);
  if (typography) return typography;
  for (const [pattern, rule] of RULES) {
    const match = pattern.exec(site.entry.text);
    const advice = match && (typeof rule === 'string' ? { fix: rule } : rule(site, match[1] ?? ''));
    if (advice) return advice;
  }
  return { fix: 'Correct the code at this place. Mend the first error first, as later ones often follow from it.' };
}
