/** Stands in for the built-in functions that Oclgrind 21.10 gets wrong. */
import { isInteger } from '../../../../common/source/syntax/types.js';
import type { Kernel } from '../../../opencl/index.js';
import type { ReadyPass } from '../../pipeline/ready-pass.js';

/** It computes garbage for an integer vector with scalar limits. */
const WIDENED = {
  min: '#define min(a, b) min(a, (__typeof__(min(a, b)))(b))\n',
  max: '#define max(a, b) max(a, (__typeof__(max(a, b)))(b))\n',
  clamp: '#define clamp(a, b, c) clamp(a, (__typeof__(clamp(a, b, c)))(b), (__typeof__(clamp(a, b, c)))(c))\n',
};

/** Its check for uninitialised values gives up at a second result that goes through a private pointer. */
const WRITTEN_OUT = {
  fract: '#define fract(x, p) (*(p) = floor(x), (x) - floor(x))\n',
  modf: '#define modf(x, p) (*(p) = trunc(x), (x) - trunc(x))\n',
  sincos: '#define sincos(x, p) (*(p) = cos(x), sin(x))\n',
};

/**
 * That check also takes stray bytes for the state of what it reads from an image. For `shuffle` it looks at the first
 * four lanes alone, so a value that passes through the others counts as set.
 */
const SETTLED = `uint4 ks_settled(uint4 value) {
  uint8 wide = 0;
  wide.s4 = value.x; wide.s5 = value.y; wide.s6 = value.z; wide.s7 = value.w;
  return shuffle(wide, (uint4)(4, 5, 6, 7));
}
`;
const settled = (value: string) => `ks_settled(as_uint4(${value}))`;
const OF_IMAGES = {
  read_imagef: (call: string) => `as_float4(${settled(call)})`,
  read_imagei: (call: string) => `as_int4(${settled(call)})`,
  read_imageui: settled,
  get_image_dim: (call: string) => `as_int2(${settled(`${call}.xyxy`)}.xy)`,
  get_image_width: (call: string) => `as_int(${settled(`(int4)(${call})`)}.x)`,
  get_image_height: (call: string) => `as_int(${settled(`(int4)(${call})`)}.x)`,
};

/** And it applies a copy's stride to the local side too, so the elements go one at a time. */
const STRIDED_COPY = `__attribute__((overloadable)) bool ks_is_local(const local void *p) { return true; }
__attribute__((overloadable)) bool ks_is_local(const global void *p) { return false; }
#define async_work_group_strided_copy(to, from, count, stride, event) ({ \\
  __auto_type ks_to = (to) + 0; __auto_type ks_from = (from) + 0; size_t ks_count = (count), ks_stride = (stride); \\
  event_t ks_event = async_work_group_copy(ks_to, ks_from, 0, event); \\
  for (size_t ks_i = 0; ks_i < ks_count; ks_i++) \\
    ks_event = async_work_group_copy(ks_to + ks_i * (ks_is_local(ks_to) ? 1 : ks_stride), \\
      ks_from + ks_i * (ks_is_local(ks_to) ? ks_stride : 1), 1, ks_event); \\
  ks_event; })
`;

const REPLACED = {
  ...WRITTEN_OUT,
  ...Object.fromEntries(
    Object.entries(OF_IMAGES).map(([name, wrap]) => [name, `#define ${name}(...) ${wrap(`${name}(__VA_ARGS__)`)}\n`]),
  ),
  async_work_group_strided_copy: STRIDED_COPY,
};

export async function kernelToSimulate(pass: ReadyPass): Promise<Kernel> {
  const { source, kernel, build, compiled } = pass;
  const reach = source.syntax.reaches.get(kernel.name);
  const callsOf = (name: string) => (reach && !reach.callees(name).length ? reach.callsOf(name) : []);
  const isMixed = (name: string) =>
    callsOf(name).some(
      ({ operands: [a, b] }) => a?.type.kind === 'vector' && isInteger(a.type) && b?.type.kind === 'scalar',
    );
  const macros = [
    ...Object.entries(WIDENED).filter(([name]) => isMixed(name)),
    ...Object.entries(REPLACED).filter(([name]) => callsOf(name).length),
  ].map(([, macro]) => macro);
  if (!macros.length) return compiled;
  return (await pass.run.builder.build({ ...build, text: SETTLED + macros.join('') + build.text })).kernel(kernel.name);
}
