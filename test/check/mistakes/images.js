// Mistakes with images and samplers.
import { images, RGBA, UNORM } from '../sources.js';

export const IMAGES = [
  [
    'image-format-contradicts-call',
    'write_imageui on a normalized image',
    images('write_imageui(dst, p, read_imageui(src, p) / 2); // here'),
    { ...RGBA, bindings: { dst: 'output(«unorm8¦u8»)' } },
  ],
  [
    'image-format-contradicts-call',
    'read_imagei on an unsigned image',
    images('write_imagei(dst, p, read_imagei(src, p) / 2); // here'),
    { ...RGBA, bindings: { src: 'input(«u8¦i16»)' } },
  ],
  [
    'sampler-contradicts-call',
    'a normalized sampler with integer coordinates',
    images('write_imagef(dst, p, read_imagef(src, s, p) / 2); // here', 'sampler_t s'),
    { ...RGBA, bindings: { s: 'sampler(nearest«, normalized¦»)' } },
  ],
  [
    'sampler-contradicts-call',
    'repeat with pixel coordinates',
    images(
      'const sampler_t s = «CLK_ADDRESS_REPEAT¦CLK_ADDRESS_CLAMP»;\nwrite_imagef(dst, p, read_imagef(src, s, f + 3.5f)); // here',
    ),
    RGBA,
  ],
  [
    'sampler-coordinates-mismatch',
    'pixel coordinates for a normalized sampler',
    images('write_imagef(dst, p, read_imagef(src, s, (f + 0.5f)«¦ / size») / 2); // here', 'sampler_t s'),
    { ...RGBA, bindings: { s: 'sampler(linear, normalized)' } },
  ],
  [
    'sampler-coordinates-mismatch',
    'texture coordinates for a pixel sampler',
    images('write_imagef(dst, p, read_imagef(src, EDGE, (f + 0.5f)« / size¦») / 2); // here'),
    RGBA,
  ],
  [
    'samples-at-pixel-corners',
    'normalized coordinates without the half pixel',
    images('write_imagef(dst, p, read_imagef(src, s, (f«¦ + 0.5f») / size) / 2); // here', 'sampler_t s'),
    { ...RGBA, note: true, bindings: { s: 'sampler(linear, normalized)' } },
  ],
  [
    'image-read-out-of-range',
    'a neighbour through a sampler without addressing',
    images(
      'const sampler_t s = «CLK_ADDRESS_NONE¦CLK_ADDRESS_CLAMP»;\nwrite_imagef(dst, p, read_imagef(src, s, p - 1)); // here',
    ),
    RGBA,
  ],
  [
    'image-write-out-of-range',
    'a mirror that is off by one',
    images('write_imagef(dst, (int2)(get_image_width(dst) - p.x«¦ - 1», p.y), read_imagef(src, p)); // here'),
    RGBA,
  ],
  [
    'image-write-clips',
    'values to 255 in a normalized image',
    images('write_imagef(dst, p, read_imagef(src, p) * «255.0f¦0.5f»); // here'),
    UNORM,
  ],
  [
    'image-write-clips',
    'a signed gradient in a normalized image',
    images('write_imagef(dst, p, «¦fabs»(read_imagef(src, EDGE, p + 1) - read_imagef(src, p))); // here'),
    { ...UNORM, note: true },
  ],
  [
    'image-channel-missing',
    'green and blue of a one-channel image',
    images('float4 c = read_imagef(src, p);\nwrite_imagef(dst, p, (float4)(0.3f * c.x + 0.6f * c.«y¦x»)); // here'),
    { bindings: { src: 'input(grey, unorm8)' }, at: { argument: 'src' } },
  ],
  [
    'output-transparent',
    'an inversion that takes alpha along',
    images('float4 c = read_imagef(src, p); c.w = 1; write_imagef(dst, p, «1 - c¦(float4)(1 - c.xyz, 1)»); // here'),
    { ...UNORM, note: true },
  ],
];
