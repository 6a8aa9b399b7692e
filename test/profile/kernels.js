// One text for most tests of timing, since comments cost no new build.
const KERNELS = `
#define AT (get_global_id(1) * get_global_size(0) + get_global_id(0))
kernel void churn(global const uchar *src, global uchar *dst, int steps) {
  uint state = src[AT];
  for (int i = 0; i < steps; i++) state = (state ^ (state >> 7)) * 2654435761u + i;
  dst[AT] = state >> 24;
}
kernel void once(global uchar *data) {
  data[AT + ((long)data[AT] << 44)] = 1;
}
kernel void halve(global const uchar *src, global uchar *dst, global int *changed) {
  dst[AT] = src[AT] >> 1;
  if (dst[AT]) *changed = 1;
}
kernel void wave(global const uchar *src, global float *dst) {
  dst[AT] = sin(src[AT] * 0.37);
}
kernel void third(global const uchar *src, global float *dst) { dst[AT] = src[AT] * (float)(1.0 / 3); }
kernel void stray(global const uchar *src, global uchar *dst, long away) { dst[AT + away] = src[AT]; }
`;

/** The kernels, with `// @` lines after them. */
export const source = (...lines) => KERNELS + lines.map((line) => `// @${line}\n`).join('');

/** A profile as if its kernels had taken no time, so that any other is slower on any machine. */
export function instant(report) {
  const kernelMs = { median: 1e-12, p25: 1e-12, p75: 1e-12, spread: 0 };
  return { ...report, timing: { kernelMs } };
}
