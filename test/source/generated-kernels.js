// A build costs far more than a launch, so each kernel has many generated functions, and every work-item calls them all.
import fc from 'fast-check';

const FUNCTIONS = 6;

const joined = (format, ...parts) => fc.tuple(...parts).map((values) => format(...values));
const small = fc.nat(9).map((n) => `${n}u`);

const { statement } = fc.letrec((tie) => {
  const [value, place, inner] = ['value', 'place', 'statement'].map(tie);
  const choice = (maxDepth, ...options) => fc.oneof({ maxDepth, depthSize: 'large' }, ...options);
  return {
    place: fc.constantFrom('a', 'b', 'v.x', 'v.w', 'list[a & 3]', 'pair.low', 'pair.high[b & 1]', '*p', 'own[b % 2]'),
    value: choice(
      2,
      fc.oneof(small, place, fc.constantFrom('src[(a + b) % 32]', 'vload2(b % 16, src).y', '(uint)(f * 3)')),
      joined((l, op, r) => `(${l} ${op} ${r})`, value, fc.constantFrom('+', '*', '^', '<', '&&', '-'), value),
      joined((c, l, r) => `(${c} ? ${l} : ${r})`, value, value, value),
      joined((l, r) => `mixed(${l}, ${r})`, value, value),
      joined((each) => `TWICE(${each})`, value),
    ),
    statement: choice(
      3,
      joined((l, op, r) => `${l} ${op} ${r};`, place, fc.constantFrom('=', '+=', '^='), value),
      joined((each) => `(${each})++, b--;`, place),
      joined((each) => `f = fract(f * 0.37f + (${each} & 7) * 0.11f, &whole);`, value),
      joined((each) => `bump(&list[1], ${each});`, value),
      joined((each) => `SWAP(a, ${each});`, fc.constantFrom('b', 'v.x', 'pair.low')),
      joined((l, r) => `{ ${l} ${r} }`, inner, inner),
      joined((c, l) => `{ uint t = ${c}, a = t + 1; ${l} b += a; }`, value, inner),
      joined((c, l, r) => `if (${c} & 1) ${l} else ${r}`, value, inner, inner),
      joined((c, l) => `for (int i = 0, n = 3; i < n; i++) if ((${c} + i) % 3 == 0) continue; else ${l}`, value, inner),
      joined((l) => `{ uchar n = 2; while (n--) ${l} }`, inner),
      joined((l) => `{ int n = 0; for (;;) { do ${l} while (0); if (++n > 1) break; } }`, inner),
      joined(
        (c, l, r) => `switch (${c} % 3) { case 0: ${l} case 1: ${r} break; default: a += 5; }`,
        value,
        inner,
        inner,
      ),
      joined((c) => `{ if (${c} % 7 == 3) return a; }`, value),
    ),
  };
});

const functionOf = (statements, index) => `uint part${index}(global const uint *src, global uint *own, uint a) {
  uint b = a * 3, list[4] = {1, 2, 3, 4}, *p = a & 1 ? &list[2] : list;
  uint4 v = (uint4)(a, b, 1, 2);
  Pair pair = {a, {b, 9}};
  float f = 0.5f, whole;
  ${statements.join('\n  ')}
  return a + 3 * b + v.x + 5 * v.w + list[0] + list[1] + list[2] + list[3] + pair.low + pair.high[0] + pair.high[1] + as_uint(f);
}`;

const sourceOf = (bodies) => `// @arg dst = output(width * 3, height, grey, u32)
// @global width, height
#define TWICE(x) ((x) + (x))
#define SWAP(x, y) do { uint kept = x; x = y; y = kept; } while (0)
typedef struct { uint low; uint high[2]; } Pair;
static inline uint mixed(uint l, uint r) { return l * 31 + (r >> 1); }
void bump(uint *target, uint by) { *target += by; }
${bodies.map(functionOf).join('\n')}
kernel void generated(global const uint *src, global uint *dst, int width) {
  int at = get_global_id(1) * width + get_global_id(0);
  uint hash = src[at];
  ${bodies.map((_, index) => `hash = hash * 33 + part${index}(src, dst + 3 * at, hash);`).join('\n  ')}
  dst[3 * at + 2] = hash;
}`;

const exactly = (length, each) => fc.array(each, { minLength: length, maxLength: length });

/** Sources whose kernel takes at least 32 pixels of u32, and writes three values for each. The last is its `hash`. */
export const generatedKernel = exactly(FUNCTIONS, exactly(3, statement)).map(sourceOf);

export const GENERATED_KERNELS = Number(process.env.GENERATED_KERNELS ?? 2);
