/** The part of a picture that is looked at: all its colours, or one channel made from them. */
import { isFloat, type Picture } from '../../../common/picture.js';
import type { Scaling } from '../../../common/references.js';
import { colourChannels, hasAlpha } from '../../../common/view/channels.js';
import type { ChannelChoice } from '../../../common/view/protocol.js';
import { columnCount, deriveRaster, rasterOf, type Raster } from './raster.js';

export interface ShownRaster extends Raster {
  /** The leading channels that carry colour. */
  colours: number;
  /** The last channel is alpha. */
  alpha: boolean;
}

const single = (raster: Raster): ShownRaster => ({ ...raster, colours: 1, alpha: false });

function channelOf(picture: Picture, channel: number): ShownRaster {
  const { channels } = picture;
  return single(
    deriveRaster(rasterOf(picture), (row, picked) => {
      for (let i = 0; i < picked.length; i++) picked[i] = row[i * channels + channel]!;
    }),
  );
}

/** BT.601, as a kernel with a grey input gets it. For a vector of two, its length. */
function lumaOf(picture: Picture): ShownRaster {
  const { channels } = picture;
  const colours = colourChannels(picture);
  if (colours === 1) return channelOf(picture, 0);
  const whole = !isFloat(picture.type);
  return single(
    deriveRaster(rasterOf(picture), (row, luma) => {
      for (let i = 0, at = 0; i < luma.length; i++, at += channels) {
        const red = row[at]!;
        const green = row[at + 1]!;
        const value =
          colours === 2 ? Math.sqrt(red * red + green * green) : (299 * red + 587 * green + 114 * row[at + 2]!) / 1000;
        luma[i] = whole ? Math.floor(value + 0.5) : value;
      }
    }),
  );
}

/** Both sides share one choice, so a picture that lacks the chosen channel shows whole. */
export function showChannel(picture: Picture, choice: ChannelChoice): ShownRaster {
  const colours = colourChannels(picture);
  const alpha = hasAlpha(picture);
  if (choice === 'luma' && colours > 1) return lumaOf(picture);
  if (choice === 3 && alpha) return channelOf(picture, picture.channels - 1);
  if (typeof choice === 'number' && choice < colours && picture.channels > 1) return channelOf(picture, choice);
  return { ...rasterOf(picture), colours, alpha };
}

/** For masks and labels: the first colour channel that is not zero. */
export function showMarks(picture: Picture, only?: number[]): ShownRaster {
  const wanted = new Set(only);
  const { channels } = picture;
  const colours = colourChannels(picture);
  if (channels === 1 && only === undefined) return single(rasterOf(picture));
  return single(
    deriveRaster(rasterOf(picture), (row, marks) => {
      for (let i = 0; i < marks.length; i++) {
        let channel = 0;
        while (channel < colours - 1 && row[i * channels + channel] === 0) channel++;
        const value = row[i * channels + channel]!;
        marks[i] = only === undefined ? value : Number(wanted.has(value));
      }
    }),
  );
}

export interface Operand {
  picture: Picture;
  scaling?: Scaling;
}

/** In the input's units. Of several channels, the one that differs most counts, with its sign. */
export function showDifference(after: Operand, before: Operand, at: { x: number; y: number }, choice: ChannelChoice) {
  let [a, b] = [showChannel(after.picture, choice), showChannel(before.picture, choice)];
  if (a.colours !== b.colours) [a, b] = [lumaOf(after.picture), lumaOf(before.picture)];
  const compared = a.alpha && b.alpha ? a.channels : a.colours;
  const [strideA, strideB] = [a.channels, b.channels];
  const [scaleA, scaleB] = [after.scaling?.scale ?? 1, before.scaling?.scale ?? 1];
  const offset = (after.scaling?.offset ?? 0) - (before.scaling?.offset ?? 0);

  function subtract(rowA: Float64Array, rowB: Float64Array, row: Float64Array): Float64Array {
    for (let i = 0; i < row.length; i++) {
      let worst = 0;
      for (let channel = 0; channel < compared; channel++) {
        const first = rowA[i * strideA + channel]! * scaleA;
        const second = rowB[i * strideB + channel]! * scaleB;
        const difference = Object.is(first, second) ? offset : first - second + offset;
        if (Math.abs(difference) > Math.abs(worst) || Number.isNaN(difference)) worst = difference;
      }
      row[i] = worst;
    }
    return row;
  }

  return single({
    ...a,
    channels: 1,
    reader(columns) {
      const moved = columns instanceof Int32Array ? columns.map((x) => x + at.x) : { ...columns, x: columns.x + at.x };
      const [readA, readB] = [a.reader(columns), b.reader(moved)];
      const row = new Float64Array(columnCount(columns));
      return (y) => subtract(readA(y), readB(y + at.y), row);
    },
  });
}
