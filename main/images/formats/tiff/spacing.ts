/** The physical size of a pixel, as a page's resolution tags give it. */
import type { Spacing } from '../../../../common/picture.js';
import { spacingFrom } from '../../../../common/units.js';
import type { Directory } from './directory.js';
import { imageJSpacing, type ImageJ } from './imagej.js';

const MILLIMETRES_BY_UNIT: Record<number, number> = { 2: 25.4, 3: 10 };
const APERIO_BYTES = 2048;
const INCH = 2;
/** What programs write when they know no resolution. */
const PLACEHOLDER_DPI = [1, 72, 96];

/** ImageJ names the unit in its description, and so does an Aperio slide the size itself. */
export function readSpacing(directory: Directory, imageJ?: ImageJ): Spacing | undefined {
  const microns = Number(/^Aperio[^]*\|MPP = ([\d.]+)/.exec(directory.text('ImageDescription', APERIO_BYTES))?.[1]);
  if (microns) return spacingFrom([microns, 'µm'], [microns, 'µm']);
  const [across = 0] = directory.numbers('XResolution');
  const [down = across] = directory.numbers('YResolution');
  if (imageJ?.get('unit')?.trim()) return imageJSpacing(imageJ, across, down);
  const [code = INCH] = directory.numbers('ResolutionUnit');
  const millimetres = MILLIMETRES_BY_UNIT[code];
  if (!millimetres || PLACEHOLDER_DPI.includes(Math.round((across / millimetres) * 25.4))) return undefined;
  return spacingFrom([millimetres / across, 'mm'], [millimetres / down, 'mm']);
}
