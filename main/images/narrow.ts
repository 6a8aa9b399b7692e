/** Fits a picture's values into the sample type that it is saved in, and says what that cost. */
import { note, type Finding } from '../../common/findings/finding.js';
import { isFloat, SAMPLE_ARRAYS, SAMPLE_RANGES, type Picture, type SampleType } from '../../common/picture.js';
import type { Scaling } from '../../common/references.js';
import { firstChannels } from './rearrange.js';

export interface Narrowed {
  picture: Picture;
  findings: Finding[];
}

function finiteRange({ data }: Picture, scale: number, offset: number): [number, number] {
  let least = Infinity;
  let greatest = -Infinity;
  for (let i = 0; i < data.length; i++) {
    const value = data[i]! * scale + offset;
    if (!Number.isFinite(value)) continue;
    if (value < least) least = value;
    if (value > greatest) greatest = value;
  }
  return [least, greatest];
}

function clippingNotes(lost: Record<string, number>, total: number, type: SampleType): Finding[] {
  const kinds = Object.entries(lost).filter(([, count]) => count > 0);
  if (!kinds.length) return [];
  const count = kinds.reduce((sum, [, each]) => sum + each, 0);
  const detail = kinds.map(([kind, each]) => `${each} ${kind}`).join(', ');
  return [
    note('values-clipped', { message: `${count} of ${total} values were clipped to fit ${type}: ${detail}.`, count }),
  ];
}

function toFloat(picture: Picture, type: SampleType): Narrowed {
  const data = new SAMPLE_ARRAYS[type](picture.data);
  let overflowed = 0;
  for (let i = 0; i < data.length; i++) if (!Number.isFinite(data[i]) && Number.isFinite(picture.data[i])) overflowed++;
  const findings = clippingNotes({ 'saved as infinity': overflowed }, data.length, type);
  return { picture: { ...picture, type, data }, findings };
}

/** Stores `value * scale + offset`, rounded to nearest and clipped. A float type takes the values unscaled. */
export function convert(picture: Picture, type: SampleType, scale = 1, offset = 0): Narrowed {
  if (type === picture.type && scale === 1 && offset === 0) return { picture, findings: [] };
  if (isFloat(type)) return toFloat(picture, type);
  const [least, greatest] = SAMPLE_RANGES[type];
  const data = new SAMPLE_ARRAYS[type](picture.data.length);
  let below = 0;
  let above = 0;
  let nan = 0;
  for (let i = 0; i < data.length; i++) {
    const value = Math.round(picture.data[i]! * scale + offset);
    if (value < least) below++;
    else if (value > greatest) above++;
    else if (Number.isNaN(value)) nan++;
    data[i] = Math.min(Math.max(value, least), greatest);
  }
  const lost = { [`below ${least}`]: below, [`above ${greatest}`]: above, 'NaN saved as 0': nan };
  return { picture: { ...picture, type, data }, findings: clippingNotes(lost, data.length, type) };
}

/** For a format that has only the integer `types`, listed narrowest first. */
export function fitIntegers(picture: Picture, types: SampleType[], scaling?: Scaling): Narrowed {
  const { scale, offset, type: inputType } = scaling ?? { scale: 1, offset: 0, type: picture.type };
  const unscaled = scale === 1 && offset === 0;
  if (unscaled && types.includes(picture.type)) return { picture, findings: [] };

  const [least, greatest] = finiteRange(picture, scale, offset);
  const type =
    types.find((each) => each === inputType) ??
    types.find((each) => Math.round(greatest) <= SAMPLE_RANGES[each][1]) ??
    types.at(-1)!;
  const fractions = isFloat(picture.type) && (unscaled || isFloat(inputType));
  if (!(fractions && least >= 0 && greatest > 0 && greatest <= 1)) return convert(picture, type, scale, offset);

  const full = SAMPLE_RANGES[type][1];
  const spread = convert(picture, type, scale * full, offset * full);
  const scaled = note('values-scaled', { message: `All values lie in 0..1, so they were scaled to 0..${full}.` });
  return { ...spread, findings: [scaled, ...spread.findings] };
}

export function dropAlpha(picture: Picture): Narrowed {
  if (picture.channels !== 2 && picture.channels !== 4) return { picture, findings: [] };
  const findings = [note('alpha-dropped', { message: 'The format has no alpha, so the last channel was left out.' })];
  return { picture: firstChannels(picture, picture.channels - 1), findings };
}
