/** The physical size of a pixel, as OME-XML, ImageJ or the resolution tags give it. */
import type { Spacing } from '../../../../common/picture.js';
import type { Directory } from './directory.js';

const MILLIMETRES_BY_UNIT: Record<number, number> = { 2: 25.4, 3: 10 };
const INCH = 2;
/** What programs write when they know no resolution. */
const PLACEHOLDER_DPI = [1, 72, 96];

/** What the first page's description says of every page. */
export interface StatedScale {
  ome?: Spacing;
  imageJUnit?: string;
}

function fromOme(description: string): Spacing | undefined {
  const attribute = (name: string) => new RegExp(` PhysicalSize${name}="([^"]*)"`).exec(description)?.[1];
  const [x, y] = [attribute('X'), attribute('Y')];
  const [unit = 'µm', unitY = 'µm'] = [attribute('XUnit'), attribute('YUnit')];
  return x && y && unit === unitY ? { x: Number(x), y: Number(y), unit } : undefined;
}

export const statedScale = (description: string): StatedScale => ({
  ome: fromOme(description),
  imageJUnit: description.startsWith('ImageJ=') ? /^unit=(?!pixel)(.+)$/m.exec(description)?.[1] : undefined,
});

function fromResolution(directory: Directory, unit?: string): Spacing | undefined {
  const [across = 0] = directory.numbers('XResolution');
  const [down = across] = directory.numbers('YResolution');
  if (unit) return { x: 1 / across, y: 1 / down, unit };
  const [code = INCH] = directory.numbers('ResolutionUnit');
  const millimetres = MILLIMETRES_BY_UNIT[code];
  if (!millimetres || PLACEHOLDER_DPI.includes(Math.round((across / millimetres) * 25.4))) return undefined;
  return { x: millimetres / across, y: millimetres / down, unit: 'mm' };
}

export function readSpacing(directory: Directory, { ome, imageJUnit }: StatedScale): Spacing | undefined {
  const size = ome ?? fromResolution(directory, imageJUnit);
  if (!size || ![size.x, size.y].every((length) => length > 0 && length < Infinity)) return undefined;
  return { ...size, unit: size.unit.replace(/^(microns?|(u|\\u00B5|&#181;|\ufffd)m)$/i, 'µm') };
}
