// The kernels that the cases of this folder fill in, and the options that go with them.

export const XY = 'int x = get_global_id(0), y = get_global_id(1);';
const START = `${XY} if (x >= w || y >= h) return; int i = y * w + x;`;

export const unguarded = (body, more = '', type = 'uchar') =>
  `kernel void k(global const ${type} *src, global ${type} *dst, int w, int h${more && `, ${more}`}) {\n${body}\n}`;
export const bytes = (body, more) => unguarded(`${START}\n${body}`, more);
export const floats = (body, more) => unguarded(`${START}\n${body}`, more, 'float');
export const colours = (body, more) => unguarded(`${START}\n${body}`, more, 'uchar4');
export const grouped = (body, more) =>
  unguarded(
    `${XY} int lx = get_local_id(0), ly = get_local_id(1), l = ly * 4 + lx; bool inside = x < w && y < h;
    uchar own = src[min(y, h - 1) * w + min(x, w - 1)];\n${body}`,
    more,
  );
export const images = (body, more = '') => `constant sampler_t EDGE = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void k(read_only image2d_t src, write_only image2d_t dst${more && `, ${more}`}) {
int2 p = (int2)(get_global_id(0), get_global_id(1)); float2 f = convert_float2(p), size = convert_float2(get_image_dim(src));
${body}\n}`;

export const SAMPLE = `constant sampler_t BLACK = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR, SOFT = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
float4 tap(read_only image2d_t image, sampler_t s, float2 f) {
return read_imagef(image, s, f); // here
}
float4 at(read_only image2d_t image, sampler_t s, float2 f) { return tap(image, s, f) / 2; }
`;

export const GROUPS = { launch: { local: '4, 4' } };
export const RGBA = { input: 'rgba' };
export const UNORM = { ...RGBA, bindings: { dst: 'output(unorm8)' } };
export const COPY = bytes('dst[i] = 255 - src[i];');
export const BARRIER = 'barrier(CLK_LOCAL_MEM_FENCE);';
export const WINDOW = 'for (int j = 0; j < 4; j++)';
export const NEAR = 'src[min(i + j, w * h - 1)]';

export const ROWS = (width) => ({ launch: { global: `${width}, height`, local: `${width}, 1` } });
export const inRows = (body, more) =>
  unguarded(`int l = get_local_id(0), n = get_local_size(0), y = get_global_id(1);\n${body}`, more);
export const OWN = 'src[y * w + min(l, w - 1)]';
