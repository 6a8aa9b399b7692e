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
    ...Object.entries(WRITTEN_OUT).filter(([name]) => callsOf(name).length),
  ].map(([, macro]) => macro);
  if (!macros.length) return compiled;
  return (await pass.run.builder.build({ ...build, text: macros.join('') + build.text })).kernel(kernel.name);
}
