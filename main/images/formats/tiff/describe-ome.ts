/** The OME-XML of a file that we write. */
import { planeCountOf } from '../../../../common/boxes.js';
import type { SampleType, Shape } from '../../../../common/picture.js';
import { lengthSymbol } from '../../../../common/units.js';
import { unnamedStain } from '../../axes.js';

const SCHEMA = 'http://www.openmicroscopy.org/Schemas/OME/2016-06';

const PIXEL_TYPES: Record<SampleType, string> = {
  u8: 'uint8',
  i8: 'int8',
  u16: 'uint16',
  i16: 'int16',
  u32: 'uint32',
  i32: 'int32',
  f32: 'float',
  f64: 'double',
};

/** A TIFF's text is ASCII, and XML has no way to write most control characters. */
const escape = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ').replace(/[^ -~]|[<>&"]/gu, (each) => `&#${each.codePointAt(0)};`);

function element(name: string, attributes: Record<string, string | number | undefined>, children = ''): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return `<${name}${given.map(([key, value]) => ` ${key}="${escape(String(value))}"`).join('')}>${children}</${name}>`;
}

/** The unit of the spacing must be one that common/units.ts knows. */
export function describeAsOme(shape: Shape): string {
  const { width, height, depth = 1, times = 1, channels, stains, type, spacing, interval } = shape;
  const unit = spacing && lengthSymbol(spacing.unit).replace('inch', 'in');
  const described = (stains ?? [undefined]).map((name, i) =>
    element('Channel', {
      ID: `Channel:0:${i}`,
      Name: name === unnamedStain(i) ? undefined : name,
      SamplesPerPixel: stains ? 1 : channels,
    }),
  );
  const pixels = {
    ID: 'Pixels:0',
    DimensionOrder: 'XYCZT',
    Type: PIXEL_TYPES[type],
    BigEndian: 'false',
    Interleaved: String(!stains && channels > 1),
    SizeX: width,
    SizeY: height,
    SizeZ: depth,
    SizeC: channels,
    SizeT: times,
    PhysicalSizeX: spacing?.x,
    PhysicalSizeXUnit: unit,
    PhysicalSizeY: spacing?.y,
    PhysicalSizeYUnit: unit,
    PhysicalSizeZ: spacing?.z,
    PhysicalSizeZUnit: spacing?.z && unit,
    TimeIncrement: interval,
  };
  const planes = element('TiffData', { IFD: 0, PlaneCount: planeCountOf(shape) });
  const image = element('Image', { ID: 'Image:0' }, element('Pixels', pixels, described.join('') + planes));
  return `<?xml version="1.0" encoding="UTF-8"?>${element('OME', { xmlns: SCHEMA, Creator: 'Kernelscope' }, image)}`;
}
