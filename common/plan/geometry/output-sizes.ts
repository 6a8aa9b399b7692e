/** The shape of each output, from what is written while the ids cover the input. */
import { pictureIn } from '../../bindings/binding.js';
import type { Parameter } from '../../source/facts.js';
import { globalId } from '../../source/indexing/indexed-access.js';
import { equal, numberOf, ratio, scaled, times } from '../../source/indexing/polynomial.js';
import type { Polynomial } from '../../source/indexing/polynomial.js';
import { hasSlices, imageTypeOf } from '../image-types.js';
import { highestDimension, peekBinding } from '../infer.js';
import type { ImpliedFormat } from '../memory.js';
import { kindOf } from '../signature.js';
import { axesOf, sharedBound } from './axes.js';
import { shapeOver } from './coverage.js';
import { crossesSlices, slicesPerId } from './depth.js';
import { doubtRows, unclearLayout } from './doubts.js';
import type { Shape } from './extents.js';
import { writtenFormat } from './formats.js';
import { launchSizes, printDepth } from './global-size.js';
import * as reading from './reading.js';
import { AREA, hasSide, HEIGHT, printSize, sidesIn, WIDTH } from './sizes.js';
import type { Survey } from './survey.js';
import { tableLength } from './tables.js';

/** An output's sides, with the third where the kernel writes a volume. */
function sidesOf(survey: Survey, output: Parameter, shape: Shape | undefined, sides: string): string {
  const accesses = survey.accessesOf(output, survey.deep);
  if (!survey.question.depth || !accesses.some(crossesSlices)) return sides;
  const slice = shape ? times(...shape.size, shape.pixel) : AREA;
  return `${sides}, ${printDepth(survey, shape && slicesPerId(accesses, slice, survey.deep)) ?? survey.question.depth}`;
}

export function shapePicture(survey: Survey, output: Parameter): void {
  const { name } = output;
  const { bindings, formats } = survey.geometry;
  const binding = survey.outputs.get(output)!;
  const accesses = survey.accessesOf(output);
  // A kernel that takes its input column by column writes likewise, which is no transpose.
  const isByColumns = survey
    .accessesOf(survey.input)
    .some((each) => axesOf(each).some(({ step }) => ratio(step, HEIGHT)));
  const shape = binding.size.length || isByColumns ? undefined : shapeOver(survey, output, survey.extents);
  const isInferred = !['stated', 'source'].includes(survey.question.bindings.get(name)!.origin);
  const size = shape?.size.map((each) =>
    printSize(shape.size[1] ? each : scaled(each, 1 / reading.unitsOf(output).lanes), shape.size[1] ? 'down' : 'up'),
  );
  if (shape?.size[1] && size?.every(Boolean) && !isInferred && survey.question.depth) {
    survey.geometry.sizes!.set(name, sidesOf(survey, output, shape, size.join(', ')));
    follow(survey, shape.size);
  } else if (shape && size?.every(Boolean) && isInferred) {
    const sides = size.join(', ');
    const text = shape.size[1] ? sidesOf(survey, output, shape, sides) : sides;
    const usual =
      (survey.question.depth && kindOf(output) === 'buffer') || hasSlices(imageTypeOf(output))
        ? `width, height, ${survey.question.depth}`
        : 'width, height';
    if (text !== usual || accesses.some(({ mode }) => mode === 'add'))
      bindings.set(name, text === usual ? 'output' : `output(${text})`);
    if (kindOf(output) === 'buffer') survey.geometry.findings.push(...doubtRows(name, accesses, shape));
    if (shape.size[1] && sides !== 'width, height') follow(survey, shape.size);
    if (!shape.size[1]) return;
  }
  let pixel = survey.pixels.get(name)!;
  const hasPlanes = accesses.some(({ offset }) => offset.some((term) => sidesIn(term) === 2));
  if (pixel.doubt && hasPlanes && isInferred && !bindings.has(name) && !survey.geometry.findings.length)
    survey.geometry.findings.push(unclearLayout(survey.question, name, pixel.doubt, accesses[0]!.line));
  if (shape?.size[1]) pixel = { planes: pixel.planes, samples: numberOf(shape.pixel) ?? 'own' };
  const isPlaced =
    kindOf(output) === 'image' ||
    shape !== undefined ||
    accesses.some((access) => axesOf(access).some(({ name: axis, step }) => hasSide(step) || axis === globalId(0)));
  const format = isPlaced ? writtenFormat(output, accesses, pixel, inputFormat(survey)) : undefined;
  if (format) formats.set(name, format);
}

function inputFormat(survey: Survey): ImpliedFormat | undefined {
  const name = survey.input?.name ?? '';
  const stated = pictureIn(peekBinding(survey.question.bindings.get(name)?.text));
  // An output keeps red first, unless it is the kernel that has shown itself to take blue first.
  const channels = stated?.format.channels?.replace('bgr', 'rgb') as ImpliedFormat['channels'];
  return channels || stated?.packed ? { ...stated?.format, channels } : survey.geometry.formats.get(name);
}

/** With an output of another size, an id that is stopped at one of its sides runs just that far. */
function follow(survey: Survey, sides: Polynomial[]): void {
  survey.rounding = 'down';
  for (const id of survey.extents.keys()) {
    const side = sides.find((each) => equal(each, sharedBound(survey.writes, id) ?? []));
    if (side) survey.extents.set(id, side);
  }
}

export function sizeTable(survey: Survey, output: Parameter): void {
  const { name, usage } = output;
  const { kernel, bindings, launch, input } = survey.question;
  if (['stated', 'source'].includes(bindings.get(name)!.origin)) return;
  const usual = highestDimension(kernel) ? [WIDTH, HEIGHT] : [AREA];
  const sizes =
    launch.global.origin === 'inferred' ? (launchSizes(survey) ?? usual) : reading.sizesIn(launch.global.text, input);
  const length = tableLength(
    survey.accessesOf(output, survey.general),
    reading.unitsOf(output).lanes,
    sizes,
    survey.input?.name,
  );
  const words: string[] = length?.match(/\w+/g) ?? [];
  const isCircular = words.some((word) => word === name || bindings.get(word)?.text.includes(`(${name})`));
  if (length && !isCircular) survey.geometry.bindings.set(name, `output(${length})`);
  else if (usage.accumulates) survey.geometry.bindings.set(name, '');
}
