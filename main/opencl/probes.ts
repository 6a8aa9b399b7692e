/** Small kernels that ask a device's compiler what only it knows. */
import { memberPaths, type Measurements, type StructType } from '../../common/plan/layout.js';
import { asInSource, asText } from './answers.js';
import type { Executable } from './executable.js';

/** Builds a text, with whatever it needs before it. */
type BuildProbe = (text: string) => Promise<Executable>;

async function answer<T extends ArrayBufferView>(executable: Executable, into: T): Promise<T> {
  const { context } = executable;
  const kernel = executable.kernel('kernelscope_probe');
  using out = await context.createBuffer('w', into);
  await Promise.all([context.queue.launch(kernel, [out], { global: [1], local: [1] }), out.read(into)]);
  return into;
}

/** How the compiler pads and aligns structs, by their spellings. `build` puts the source that declares them first. */
export async function measureStructs(types: StructType[], build: BuildProbe): Promise<Map<string, Measurements>> {
  const structs = new Map(
    types.flatMap((type) => (type.spelling ? [[type.spelling, memberPaths(type)] as const] : [])),
  );
  const members = [...structs].flatMap(([spelling, paths]) =>
    paths.map((path) => `(*(global ${spelling} *)ks_out)${path && `.${path}`}`),
  );
  const lines = members.map(
    (member, i) =>
      `ks_out[${2 * i}] = (global char *)&${member} - (global char *)ks_out; ks_out[${2 * i + 1}] = sizeof(${member});\n`,
  );
  const probe = await build(`\nkernel void kernelscope_probe(global uint *ks_out) {\n${lines.join('')}}\n`);
  const answers = await answer(probe, new Uint32Array(2 * members.length));
  let next = 0;
  const measure = (path: string) => [path, { offset: answers[next++]!, size: answers[next++]! }] as const;
  return new Map([...structs].map(([spelling, paths]) => [spelling, Object.fromEntries(paths.map(measure))]));
}

/** Operators, and macros whose value depends on the place. */
const HAS_NO_VALUE = /^(?:__has_\w+|__is_\w+|_Pragma|__(?:LINE|FILE|COUNTER)__)$/;

/** Lines of source that give the answer as a string, or nothing. */
function question(name: string): string {
  const [operator, operands] = name.split('(');
  const value = operands
    ? `#if ${name}\n"(1)"\n#endif`
    : HAS_NO_VALUE.test(name)
      ? `"(${name})"`
      : `KS_VALUE((${name}))`;
  return `#ifdef ${operator}\n${value}\n#endif\n";\\n"\n`;
}

/**
 * The value of each macro, or of a call such as `__has_builtin(x)`; undefined for one that is not defined. One that
 * takes arguments has its own name as its value. There are no answers if the compiler refuses its options.
 */
export async function askMacros(names: string[], build: BuildProbe): Promise<(string | undefined)[] | undefined> {
  const room = 4096 + 256 * names.length;
  const probe = await build(`#define KS_TEXT(x) #x
#define KS_VALUE(x) KS_TEXT(x)
constant char ks_answers[] =\n${names.map(question).join('')};
kernel void kernelscope_probe(global char *ks_out) {
  for (uint i = 0; i < sizeof(ks_answers) && i < ${room}; i++) ks_out[i] = ks_answers[i];
}\n`);
  if (probe.refusal) return undefined;
  const lines = asText(await answer(probe, new Uint8Array(room))).split('\n');
  return names.map((name, i) => {
    const value = /^\((.*)\);$/.exec(lines[i] ?? '')?.[1]?.trim();
    return value && asInSource(value) === name ? name : value;
  });
}
