/** Compares a result with a reference picture. */
import { counted, showApart, showNumber } from '../../../common/digits.js';
import { fail } from '../../../common/findings/failure.js';
import { error, note, type Finding } from '../../../common/findings/finding.js';
import { hasSameSides, SAMPLE_RANGES, type Picture } from '../../../common/picture.js';
import { distanceOf } from '../../../common/profile/difference.js';
import type { CheckOptions } from '../../../common/run/request.js';
import { product } from '../../../common/sizes.js';
import { crop } from '../pixels/crop.js';
import { asNumbers } from '../pixels/samples.js';
import type { ReadyPass } from '../pipeline/ready-pass.js';
import type { Result } from './results.js';
import type { Stored } from '../store.js';
import { placeOf } from './coverage.js';
import { keepMask } from './variant.js';

type Expectation = NonNullable<CheckOptions['expect']>;

/** A table is laid out as its .npy file reads back: one row, or a row for each of its own. */
function asPicture(stored: Stored): Picture {
  if (stored.kind === 'picture') return stored.picture;
  const { rows, columns } = stored.table;
  const values = columns.map(({ data }) => asNumbers(data));
  const data = Float64Array.from(
    { length: rows * values.length },
    (_, i) => values[i % values.length]![Math.floor(i / values.length)]!,
  );
  return {
    ...(values.length === 1 ? { width: rows, height: 1 } : { width: values.length, height: rows }),
    channels: 1,
    type: 'f64',
    data,
  };
}

/** Against a reference of the input's integer type, a floating result counts as it would be saved. */
function inUnitsOf(reference: Picture, { scaling }: Result): (value: number) => number {
  if (scaling?.type !== reference.type) return (value) => value;
  const [low, high] = SAMPLE_RANGES[scaling.type];
  return (value) => Math.min(high, Math.max(low, Math.round(value * scaling.scale + scaling.offset)));
}

function compare(
  got: Picture,
  want: Picture,
  convert: (value: number) => number,
  { tolerance = 0, border = 0 }: Expectation,
  depthBorder: number,
) {
  const { width, height, depth = 1 } = got;
  const channels = Math.min(got.channels, want.channels);
  const [difference, mask] = [new Float32Array(width * height * depth), new Uint8Array(width * height * depth)];
  let [count, worst] = [0, { size: 0, x: 0, y: 0, z: 0, channel: 0, got: 0, want: 0 }];
  for (let row = 0; row < height * depth; row++) {
    const [y, z] = [row % height, Math.floor(row / height)];
    if (y < border || y >= height - border || z < depthBorder || z >= depth - depthBorder) continue;
    for (let x = border, pixel = row * width + x; x < width - border; x++, pixel++) {
      for (let channel = 0; channel < channels; channel++) {
        const [a, b] = [
          convert(got.data[pixel * got.channels + channel]!),
          want.data[pixel * want.channels + channel]!,
        ];
        const size = distanceOf(a, b);
        difference[pixel] = Math.max(difference[pixel]!, size);
        if (size > tolerance) mask[pixel] = 255;
        if (size > worst.size) worst = { size, x, y, z, channel, got: a, want: b };
      }
      if (mask[pixel]) count++;
    }
  }
  return { difference, mask, count, worst };
}

const showShape = ({ width, height, depth = 1, channels }: Picture): string =>
  `${width}×${height}${depth > 1 ? `×${depth}` : ''} with ${counted(channels, 'channel')}`;

export async function checkExpectation(pass: ReadyPass, results: Result[], expectation: Expectation): Promise<Finding> {
  const { reporter, run } = pass;
  const { output, tolerance = 0, border = 0 } = expectation;
  const result =
    results.find(({ name }) => reporter.refOf(name).name === (output ?? reporter.whole.report.result)) ??
    fail('output-unknown', {
      message: `There is no output ${output ? `named ${output} ` : ''}to compare with the reference.`,
      fix: `Name one of ${results.map(({ name }) => name).join(', ') || 'the outputs, after binding a parameter to output'}.`,
    });
  const got = asPicture(result.stored);
  const whole = asPicture(await run.inputs.get(await run.inputs.paired(expectation.picture)));
  const { input } = run.inputs;
  const isCut = input && hasSameSides(whole, input.info) && !hasSameSides(whole, got);
  const want = isCut ? crop(whole, run.request.region) : whole;
  const place = placeOf(pass, result);
  // An image widens RGB to RGBA, and the added alpha is no difference.
  const hasChannels = got.channels === want.channels || (got.channels === 4 && want.channels === 3);
  // The first and last slices are no edge to a pass that runs on each.
  const depthBorder = got.depth && !pass.slices ? border : 0;
  const inner = [got.width - 2 * border, got.height - 2 * border, (got.depth ?? 1) - 2 * depthBorder];
  const compared = product(inner.map((side) => Math.max(0, side)));
  if (!hasSameSides(got, want) || !hasChannels || !compared) {
    return error('expectation-failed', {
      message: `${result.name} is ${showShape(got)}, and ${compared ? `the reference is ${showShape(want)}` : `a border of ${border} leaves nothing to compare`}.`,
      fix: compared
        ? `Bind ${result.name} to an output of the reference's size and channels.`
        : 'Ignore a narrower border.',
      ...place,
    });
  }
  const { difference, mask, count, worst } = compare(got, want, inUnitsOf(want, result), expectation, depthBorder);
  const shape = { width: got.width, height: got.height, depth: got.depth, channels: 1 };
  reporter.publish('difference', { kind: 'picture', picture: { ...shape, type: 'f32', data: difference }, pages: 1 });
  if (!count) {
    return note('expectation-met', {
      message: `All ${compared} pixels of ${result.name} match the reference; the largest difference is ${showNumber(worst.size)}.`,
      fix: 'Nothing.',
      argument: result.name,
    });
  }
  return error('expectation-failed', {
    message:
      `${count} of ${compared} pixels of ${result.name} differ from the reference by more than ${tolerance}. The worst is at ` +
      `(${worst.x}, ${worst.y}${got.depth ? `, ${worst.z}` : ''})${got.channels > 1 ? `, channel ${worst.channel}` : ''}: ${showApart(worst.got, worst.want).join(' instead of ')}.`,
    ...place,
    count,
    pixels: keepMask(pass, `${result.name} mismatch`, [{ ...shape, type: 'u8', data: mask }]),
  });
}
