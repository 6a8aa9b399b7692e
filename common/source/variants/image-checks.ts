/** Replaces the calls that read and write images by ones that look at coordinates and values first. */
import type { ImageUse } from '../analysis/reach.js';
import type { SamplerSettings } from '../facts.js';
import { pixelType } from '../syntax/builtins.js';
import { shaped, spell } from '../syntax/types.js';
import type { Checks } from './checks.js';
import { MARK } from './log.js';
import { finiteCall, readFunction } from './value-checks.js';

const FLOAT4 = shaped('float', 4);

/** Sets `low` and `high` to what the image's format holds. */
const FORMAT_RANGES = {
  f: 'float low = format == CLK_SNORM_INT8 || format == CLK_SNORM_INT16 ? -1 : 0, high = 1;\n  if (format == CLK_FLOAT || format == CLK_HALF_FLOAT) { low = -INFINITY; high = INFINITY; }',
  ui: 'float low = 0, high = format == CLK_UNSIGNED_INT8 ? 255 : format == CLK_UNSIGNED_INT16 ? 65535 : INFINITY;',
  i: 'float high = format == CLK_SIGNED_INT8 ? 127 : format == CLK_SIGNED_INT16 ? 32767 : INFINITY, low = -high - 1;',
};

const outside = (site: number, result: string): string => `
  if (any(at < 0) || any(at >= size)) { ks_report(ks, ${site}, ks_pair(at), ks_pair(size), 0); return ${result}; }`;

function writeBody(checks: Checks, { call, image, facts: { suffix } }: ImageUse): string {
  const argument = checks.argumentBehind(image);
  const range = FORMAT_RANGES[suffix === 'h' ? 'f' : suffix];
  const bounds = outside(checks.addSites(call, ['image-write'], { argument }), '');
  const clip = checks.addSites(call, ['clip'], { argument, floating: true });
  // The margin of half an 8-bit step lets rounding errors pass.
  return `  int2 size = get_image_dim(image);${bounds}
  int format = get_image_channel_data_type(image), order = get_image_channel_order(image);
  ${range}
  float4 kept = convert_float4(pixel);
  if (order == CLK_R) kept = kept.xxxx; else if (order == CLK_RG) kept = kept.xyxy;
  ${suffix === 'f' ? `${finiteCall(checks, FLOAT4, call, argument)}kept);` : ''}
  float most = fmax(fmax(kept.x, kept.y), fmax(kept.z, kept.w)), least = fmin(fmin(kept.x, kept.y), fmin(kept.z, kept.w));
  if (most > high + 0.002f || least < low - 0.002f) {
    ks_report(ks, ${clip}, as_int(most > high + 0.002f ? most : least), (long)low, (long)high);
    ks_mark(ks, ${clip}, (fmax(kept.x, fmax(kept.y, kept.z)) > 32 ? ${MARK.large} : 0) | (most > 256 || least < 0 ? ${MARK.pastByte} : 0));
  }
  ${call.name}(image, at, pixel);`;
}

function floatCoordinateChecks(
  checks: Checks,
  { call, image, coordinate }: ImageUse,
  { filter, addressing, normalized }: SamplerSettings,
): string {
  const argument = checks.argumentBehind(image);
  const report = (site: number): string => `ks_report(ks, ${site}, ks_pair(as_int2(p)), ks_pair(size), 0);`;
  const statements = [`float2 extent = convert_float2(size), pixels = ${normalized ? 'p * extent' : 'p'};`];
  if (addressing === 'none')
    statements.push(
      `int2 at = convert_int2_sat_rtn(pixels);${outside(checks.addSites(call, ['image-read'], { argument }), '0')}`,
    );
  if (filter === 'linear' || normalized) {
    const site = checks.addSites(call, ['corners'], { argument, type: filter, text: checks.reach.quote(coordinate) });
    statements.push(
      `if (all(fabs(pixels - rint(pixels)) < 0.002f)) ${report(site)} else ks_mark(ks, ${site}, ${MARK.elsewhere});`,
    );
  }
  const site = checks.addSites(call, [normalized ? 'pixels-as-normalized' : 'normalized-as-pixels'], { argument });
  statements.push(
    normalized
      ? `if (any(fabs(p) > 4.0f)) ${report(site)}\n  if (any(size > 16 && p >= extent * 0.5f)) ks_mark(ks, ${site}, ${MARK.large});`
      : `if (all(fabs(p - 0.5f) <= 0.6f) && all(size > 4)) ${report(site)} else ks_mark(ks, ${site}, ${MARK.elsewhere});
  if (any(p * 2.0f != rint(p * 2.0f))) ks_mark(ks, ${site}, ${MARK.fractional});`,
  );
  return statements.join('\n  ');
}

function readBody(checks: Checks, use: ImageUse, settings: SamplerSettings | undefined): string {
  const { call, image, sampler, facts } = use;
  let tests = '';
  if (facts.coordinates === 'float') tests = settings ? floatCoordinateChecks(checks, use, settings) : '';
  else if (!sampler || settings?.addressing === 'none')
    tests = `int2 at = p;${outside(checks.addSites(call, ['image-read'], { argument: checks.argumentBehind(image) }), '0')}`;
  const read = `${call.name}(image, ${sampler ? 'sampler, ' : ''}p)`;
  return `  int2 size = get_image_dim(image);\n  ${tests}\n  return ${facts.suffix === 'f' ? `${readFunction(checks, FLOAT4)}(ks, ${read})` : read};`;
}

/** In a volume only the bounds are held, where no sampler does that. */
function checkVolume(checks: Checks, use: ImageUse, settings: SamplerSettings | undefined): void {
  const { call, image, sampler, facts } = use;
  if (image.type.kind !== 'image' || facts.coordinates !== 'integer' || (sampler && settings?.addressing !== 'none'))
    return;
  const { name: type, access } = image.type;
  const [isWrite, pixel] = [facts.direction === 'write', spell(pixelType(facts.suffix))];
  const site = checks.addSites(call, [`image-${facts.direction}`], { argument: checks.argumentBehind(image) });
  if (isWrite && type === 'image3d_t') checks.extensions.add('cl_khr_3d_image_writes');
  const parameters = [
    `${access === 'read_write' ? access : `${access}_only`} ${type} image`,
    sampler && 'sampler_t sampler',
    'int4 at',
    isWrite && `${pixel} pixel`,
  ].filter((each) => typeof each === 'string');
  const name = checks.declare(
    ['image', call.first],
    isWrite ? 'void' : pixel,
    parameters.join(', '),
    () => `  int3 size = (int3)(get_image_width(image), get_image_height(image), get_image_${type === 'image3d_t' ? 'depth' : 'array_size'}(image));
  if (any(at.xyz < 0) || any(at.xyz >= size)) {
    ks_report(ks, ${site}, ks_pair(at.xy), ks_pair(size.xy), ks_pair((int2)(at.z, size.z)));
    return${isWrite ? '' : ' 0'};
  }
  ${isWrite ? '' : 'return '}${call.name}(${parameters.map((each) => each.split(' ').at(-1)).join(', ')});`,
  );
  checks.rewriter.replace(call.first, name);
  checks.rewriter.append(call.first + 1, 'ks,');
}

function settingsOf({ facts: { sampler } }: ImageUse, samplers: Record<string, SamplerSettings>) {
  if (sampler && 'parameter' in sampler) return samplers[sampler.parameter];
  return sampler && 'settings' in sampler ? sampler.settings : undefined;
}

export function checkImages(checks: Checks, samplers: Record<string, SamplerSettings>): void {
  for (const use of checks.reach.imageUses) {
    const { call, image, sampler, facts } = use;
    if (image.type.kind !== 'image' || facts.coordinates === 'unknown' || facts.suffix === 'h') continue;
    const known = settingsOf(use, samplers);
    if (['image3d_t', 'image2d_array_t'].includes(image.type.name)) checkVolume(checks, use, known);
    if (image.type.name !== 'image2d_t') continue;
    const { access } = image.type;
    const imageParameter = `${access === 'read_write' ? access : `${access}_only`} image2d_t image`;
    const pixel = spell(pixelType(facts.suffix));
    const coordinate = facts.coordinates === 'float' ? 'float2 p' : 'int2 p';
    const name =
      facts.direction === 'write'
        ? checks.declare(['image', call.first], 'void', `${imageParameter}, int2 at, ${pixel} pixel`, () =>
            writeBody(checks, use),
          )
        : checks.declare(
            ['image', call.first],
            pixel,
            `${imageParameter}, ${sampler ? 'sampler_t sampler, ' : ''}${coordinate}`,
            () => readBody(checks, use, known),
          );
    checks.rewriter.replace(call.first, name);
    checks.rewriter.append(call.first + 1, 'ks,');
  }
}
