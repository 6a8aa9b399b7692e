/** Replaces the calls that read and write images by ones that look at coordinates and values first. */
import { flowOf, isOperation, type Carrier } from '../analysis/flow.js';
import type { ImageUse } from '../analysis/reach.js';
import type { SamplerSettings } from '../facts.js';
import { pixelType } from '../syntax/builtins.js';
import { shaped, spell } from '../syntax/types.js';
import type { Checks } from './checks.js';
import { MARK, type Fault } from './log.js';
import { halfCall } from './range-checks.js';
import { finiteCall, readFunction } from './value-checks.js';

const FLOAT4 = shaped('float', 4);

/** Sets `low` and `high` to what the image's format holds. */
const FORMAT_RANGES = {
  f: 'float low = format == CLK_SNORM_INT8 || format == CLK_SNORM_INT16 ? -1 : 0, high = 1;\n  if (format == CLK_FLOAT || format == CLK_HALF_FLOAT) { low = -INFINITY; high = INFINITY; }',
  ui: 'float low = 0, high = format == CLK_UNSIGNED_INT8 ? 255 : format == CLK_UNSIGNED_INT16 ? 65535 : INFINITY;',
  i: 'float high = format == CLK_SIGNED_INT8 ? 127 : format == CLK_SIGNED_INT16 ? 32767 : INFINITY, low = -high - 1;',
};

interface Geometry {
  /** The lanes of a coordinate `p`, then its x, y and z, and the image's width, height and depth. */
  lanes: string;
  place: string[];
  sides: string[];
}

const [WIDTH, HEIGHT, LAYERS] = ['get_image_width(image)', 'get_image_height(image)', 'get_image_array_size(image)'];
const ROW = { lanes: '', place: ['p'], sides: [WIDTH] };

const GEOMETRIES: Partial<Record<string, Geometry>> = {
  image1d_t: ROW,
  image1d_buffer_t: ROW,
  image1d_array_t: { lanes: '2', place: ['p.x', 'p.y'], sides: [WIDTH, LAYERS] },
  image2d_t: { lanes: '2', place: ['p.x', 'p.y'], sides: [WIDTH, HEIGHT] },
  image2d_array_t: { lanes: '4', place: ['p.x', 'p.y', 'p.z'], sides: [WIDTH, HEIGHT, LAYERS] },
  image3d_t: { lanes: '4', place: ['p.x', 'p.y', 'p.z'], sides: [WIDTH, HEIGHT, 'get_image_depth(image)'] },
};

const typeOf = ({ image }: ImageUse): string => (image.type.kind === 'image' ? image.type.name : '');

/** Reports integer coordinates, by default `p`'s, that lie outside the image, and then leaves with `result`, if any. */
function outside(checks: Checks, use: ImageUse, fault: Fault, result?: string, place?: string[]): string {
  const { sides, place: own } = GEOMETRIES[typeOf(use)]!;
  const site = checks.addSites(use.call, [fault], { argument: checks.argumentBehind(use.image), axes: sides.length });
  const padded = (lanes: string[], rest: string) => `(int4)(${[0, 1, 2, 3].map((i) => lanes[i] ?? rest).join(', ')})`;
  return `int4 at = ${padded(place ?? own, '0')}, end = ${padded(sides, '1')};
  if (any(at < 0) || any(at >= end)) {
    ks_report(ks, ${site}, ks_pair(at.xy), ks_pair(end.xy), ks_pair((int2)(at.z, end.z)));
    ${result === undefined ? '' : `return ${result};`}
  }`;
}

function writeBody(checks: Checks, use: ImageUse): string {
  const { call, image } = use;
  const { suffix } = use.facts;
  const argument = checks.argumentBehind(image);
  if (typeOf(use) === 'image3d_t') checks.extensions.add('cl_khr_3d_image_writes');
  const range = FORMAT_RANGES[suffix === 'h' ? 'f' : suffix];
  const bounds = outside(checks, use, 'image-write', '');
  const clip = checks.addSites(call, ['clip'], { argument, floating: true });
  // The margin of half an 8-bit step lets rounding errors pass.
  return `  ${bounds}
  int format = get_image_channel_data_type(image), order = get_image_channel_order(image);
  ${range}
  float4 kept = convert_float4(pixel);
  if (order == CLK_R) kept = kept.xxxx; else if (order == CLK_RG) kept = kept.xyxy;
  ${suffix === 'f' ? `${finiteCall(checks, FLOAT4, call, argument)}kept);` : ''}
  ${suffix === 'f' ? `if (format == CLK_HALF_FLOAT) ${halfCall(checks, FLOAT4, call, { argument })}kept);` : ''}
  float most = fmax(fmax(kept.x, kept.y), fmax(kept.z, kept.w)), least = fmin(fmin(kept.x, kept.y), fmin(kept.z, kept.w));
  if (most > high + 0.002f || least < low - 0.002f) {
    ks_report(ks, ${clip}, as_int(most > high + 0.002f ? most : least), (long)low, (long)high);
    ks_mark(ks, ${clip}, (fmax(kept.x, fmax(kept.y, kept.z)) > 32 ? ${MARK.large} : 0) | (most > 256 || least < 0 ? ${MARK.pastByte} : 0));
  }
  ${call.name}(image, p, pixel);`;
}

function floatCoordinateChecks(
  checks: Checks,
  use: ImageUse,
  { filter, addressing, normalized }: SamplerSettings,
): string {
  const { call, image, coordinate } = use;
  const argument = checks.argumentBehind(image);
  const report = (site: number): string => `ks_report(ks, ${site}, ks_pair(as_int2(p)), ks_pair(size), 0);`;
  const statements = [
    'int2 size = get_image_dim(image);',
    `float2 extent = convert_float2(size), pixels = ${normalized ? 'p * extent' : 'p'};`,
  ];
  if (addressing === 'none')
    statements.push(
      'int2 whole = convert_int2_sat_rtn(pixels);',
      outside(checks, use, 'image-read', '0', ['whole.x', 'whole.y']),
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

/** A linear sample inside the image takes in the border once it is within half a pixel of an edge. */
function borderCheck(checks: Checks, use: ImageUse, { filter, addressing, normalized }: SamplerSettings): string {
  if (filter !== 'linear' || addressing !== 'clamp') return '';
  const { place, sides } = GEOMETRIES[typeOf(use)]!;
  const axes = sides.filter((side) => side !== LAYERS).length;
  const site = checks.addSites(use.call, ['border'], { argument: checks.argumentBehind(use.image), axes });
  const lanes = (values: string[], rest: string) =>
    `(float3)(${[0, 1, 2].map((i) => `(float)${i < axes ? values[i] : rest}`).join(', ')})`;
  // Devices weigh in steps of 1/256.
  return `
  float3 given = ${lanes(place, '0.5f')}, sides = ${lanes(sides, '1')}, spot = given${normalized ? ' * sides' : ''};
  float3 black = 0.5f - fmin(spot, sides - spot);
  float share = fmax(black.x, fmax(black.y, black.z));
  if (share > 1.0f / 256 && share <= 0.5f)
    ks_report(ks, ${site}, ks_pair(as_int2(given.xy)), ks_pair((int2)(as_int(given.z), share == black.x ? 0 : share == black.y ? 1 : 2)), as_int(share));`;
}

/** A read outside that goes into a sum of pixels darkens the edge. One that stands alone fills in a background. */
function tapCheck(checks: Checks, use: ImageUse, { addressing, normalized }: SamplerSettings): string {
  if (addressing !== 'clamp' || normalized) return '';
  const flow = flowOf(checks.reach);
  const isSum = (each: Carrier): boolean =>
    isOperation(each, '+')
      ? flow.fromData.has(each.left) && flow.fromData.has(each.right)
      : flow.isBuiltin(each, /^(mad|fma|mix)$/) &&
        each.operands.filter((operand) => flow.fromData.has(operand)).length > 1;
  if (![...flow.downstream([use.call])].some(isSum)) return '';
  const { place } = GEOMETRIES[typeOf(use)]!;
  const whole = use.facts.coordinates === 'float' ? place.map((each) => `convert_int_sat_rtn(${each})`) : place;
  return `\n  { ${outside(checks, use, 'black-tap', undefined, whole)} }`;
}

function readChecks(checks: Checks, use: ImageUse, settings: SamplerSettings | undefined): string {
  const { sampler, facts } = use;
  let tests = '';
  if (facts.coordinates === 'float')
    tests = settings && typeOf(use) === 'image2d_t' ? floatCoordinateChecks(checks, use, settings) : '';
  else if (!sampler || settings?.addressing === 'none') tests = outside(checks, use, 'image-read', '0');
  if (facts.coordinates === 'float' && settings) tests += borderCheck(checks, use, settings);
  if (settings) tests += tapCheck(checks, use, settings);
  return tests;
}

/** Of several `samplers`, the function's parameter `which` has the number of the one at hand. */
function readBody(checks: Checks, use: ImageUse, samplers: number[], bound: Record<string, SamplerSettings>): string {
  const { call, sampler, facts } = use;
  const testsFor = (number: number | undefined): string =>
    readChecks(
      checks,
      use,
      number === undefined ? undefined : checks.reach.settingsOf(checks.handles.origins[number]!, bound),
    );
  const tests =
    samplers.length > 1
      ? samplers.map((number) => `if (which == ${number}) { ${testsFor(number)} }`).join('\n  ')
      : testsFor(samplers[0]);
  const read = `${call.name}(image, ${sampler ? 'sampler, ' : ''}p)`;
  return `  ${tests}\n  return ${facts.suffix === 'f' ? `${readFunction(checks, FLOAT4)}(ks, ${read})` : read};`;
}

export function checkImages(checks: Checks, bound: Record<string, SamplerSettings>): void {
  for (const use of checks.reach.imageUses) {
    const { call, image, sampler, facts } = use;
    const geometry = GEOMETRIES[typeOf(use)];
    if (image.type.kind !== 'image' || !geometry || facts.coordinates === 'unknown' || facts.suffix === 'h') continue;
    const { access } = image.type;
    const imageParameter = `${access === 'read_write' ? access : `${access}_only`} ${image.type.name} image`;
    const pixel = spell(pixelType(facts.suffix));
    const isWrite = facts.direction === 'write';
    const coordinate = `${facts.coordinates === 'float' && !isWrite ? 'float' : 'int'}${geometry.lanes} p`;
    const samplers = sampler ? checks.handles.candidatesFor(sampler) : [];
    const which = sampler && samplers.length > 1 && checks.handles.numberAt(sampler);
    const parameters = [
      which && 'uint which',
      imageParameter,
      sampler && 'sampler_t sampler',
      coordinate,
      isWrite && `${pixel} pixel`,
    ];
    const body = () => (isWrite ? writeBody(checks, use) : readBody(checks, use, samplers, bound));
    const name = checks.declare(
      ['image', call.first],
      isWrite ? 'void' : pixel,
      parameters.filter(Boolean).join(', '),
      body,
    );
    checks.rewriter.replace(call.first, name);
    checks.rewriter.append(call.first + 1, which ? `ks, ${which},` : 'ks,');
  }
}
