export const FIRST_EXAMPLE = `// Ink and flat colours. Move a slider, edit a line,
// or drop a picture or a kernel of your own.
//
// @arg radius = 1 [1..15]
// @arg ink = 5.0 [0..10.0]
// @arg levels = 5 [2..16]

#define AT(u, v) convert_float4(src[ \\
    clamp(v, 0, height - 1) * width + clamp(u, 0, width - 1)])

kernel void comic(global const uchar4 *src, global uchar4 *dst,
                  int width, int height,
                  int radius, float ink, int levels)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;

    float4 dx = AT(x + radius, y) - AT(x - radius, y);
    float4 dy = AT(x, y + radius) - AT(x, y - radius);
    float edge = sqrt(dot(dx, dx) + dot(dy, dy)) / 255.0f;

    float4 colour = AT(x, y);
    float light = (colour.x + colour.y + colour.z + 1) / 766.0f;
    colour.xyz *= ceil(light * levels) / (light * levels);
    colour.xyz *= 1.0f - smoothstep(0.5f, 1.5f, ink * edge);
    dst[y * width + x] = convert_uchar4_sat_rte(colour);
}
`;

export const BLANK_KERNEL = `kernel void process(global const uchar4 *src, global uchar4 *dst,
                    int width, int height)
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;

    uchar4 pixel = src[y * width + x];
    dst[y * width + x] = (uchar4)((uchar3)255 - pixel.xyz, pixel.w);
}
`;
