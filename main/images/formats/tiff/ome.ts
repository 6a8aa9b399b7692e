/** OME-XML: the images of a file, their axes and calibration, and which page holds each plane. */
import { basename } from 'node:path';
import type { XmlElement } from '@rgrove/parse-xml';
import { spacingFrom, toSeconds, type Length } from '../../../../common/units.js';
import type { Dimension } from '../../axes.js';
import { damaged, reasonOf } from '../../refusal.js';

/** Planes that lie on consecutive pages. */
export interface OmeRun {
  plane: number;
  page: number;
  /** Left out where it takes all the pages of its file. */
  count?: number;
  /** The name of another file in the same folder. */
  file?: string;
}

export type OmeImage = ReturnType<typeof imageOf>;

export interface Ome {
  images: OmeImage[];
  /** The file that has the description, where this one has only samples. */
  companion?: string;
}

export const isOme = (description: string): boolean =>
  /<\/(\w+:)?OME>\s*(<!--[^]*-->\s*)?$/.test(description.slice(-4096));

const childrenOf = (parent: XmlElement, name: string): XmlElement[] =>
  parent.children.filter(
    (child): child is XmlElement => 'attributes' in child && child.name.replace(/.*:/, '') === name,
  );

function count(element: XmlElement, name: string, fallback?: number): number {
  const value = Number(element.attributes[name] ?? fallback);
  return Number.isSafeInteger(value) && value >= 0 ? value : damaged(`its OME-XML has no valid ${name}`);
}

/** Only the last part of the name, so that a description cannot lead out of its folder. */
const nameIn = (text: string | undefined): string | undefined => text && basename(text.replaceAll('\\', '/'));

function runOf(data: XmlElement, dimensions: Dimension[], fileOf: (data: XmlElement) => string | undefined): OmeRun {
  const { IFD, PlaneCount, NumPlanes } = data.attributes;
  const plane = dimensions.reduce(
    (sum, { letter, size }) => sum * size + count(data, `First${letter.toUpperCase()}`, 0),
    0,
  );
  const isCounted = (PlaneCount ?? NumPlanes ?? IFD) !== undefined;
  const planes = isCounted ? count(data, 'PlaneCount', Number(NumPlanes ?? 1)) : undefined;
  return { plane, page: count(data, 'IFD', 0), count: planes, file: fileOf(data) };
}

function imageOf(image: XmlElement, pixels: XmlElement, fileOf: (data: XmlElement) => string | undefined) {
  const { attributes } = pixels;
  const channels = childrenOf(pixels, 'Channel');
  const samples = channels[0] ? count(channels[0], 'SamplesPerPixel', 1) || 1 : 1;
  const order = /^XY(?!.*(.).*\1)([ZCT]{3})$/.exec(attributes.DimensionOrder ?? '')?.[2];
  const dimensions = Array.from(order ?? damaged('its OME-XML has no valid DimensionOrder'))
    .reverse()
    .map((axis) => ({
      letter: axis.toLowerCase(),
      size: Math.ceil(count(pixels, `Size${axis}`) / (axis === 'C' ? samples : 1)) || damaged(`its Size${axis} is 0`),
    }));
  const length = (axis: string): Length => [
    Number(attributes[`PhysicalSize${axis}`]),
    attributes[`PhysicalSize${axis}Unit`] ?? 'µm',
  ];
  return {
    name: image.attributes.Name ?? '',
    width: count(pixels, 'SizeX'),
    height: count(pixels, 'SizeY'),
    /** Of the planes, the outermost first. */
    dimensions,
    planes: dimensions.reduce((product, { size }) => product * size, 1),
    names: channels.map((channel) => channel.attributes.Name ?? channel.attributes.Fluor ?? ''),
    spacing: spacingFrom(length('X'), length('Y'), length('Z')),
    interval: toSeconds(Number(attributes.TimeIncrement), attributes.TimeIncrementUnit ?? 's'),
    runs: childrenOf(pixels, 'TiffData').map((data) => runOf(data, dimensions, fileOf)),
  };
}

/** `isCompanion` means that the text is not that of a file with pages. */
export type ParseOme = (text: string, isCompanion?: boolean) => Ome;

export async function omeParser(): Promise<ParseOme> {
  const { parseXml } = await import('@rgrove/parse-xml');
  const rootOf = (text: string) => {
    try {
      return parseXml(text.trim(), { ignoreUndefinedEntities: true }).root!;
    } catch (thrown) {
      damaged(`its OME-XML is not well formed: ${reasonOf(thrown).split('\n')[0]}`);
    }
  };
  return (text, isCompanion) => {
    const root = rootOf(text);
    const described = childrenOf(root, 'Image').flatMap((image) =>
      childrenOf(image, 'Pixels').map((pixels) => ({ image, pixels })),
    );
    const ids = described.flatMap(({ pixels }) => childrenOf(pixels, 'TiffData').flatMap((d) => childrenOf(d, 'UUID')));
    // A lone file that has been renamed still has its old name in the description.
    const isAlone = new Set(ids.map(({ attributes }) => attributes.FileName)).size <= 1;
    const fileOf = (data: XmlElement) => {
      const [id] = childrenOf(data, 'UUID');
      const isOwn = !id || (!isCompanion && (isAlone || id.text.trim() === root.attributes.UUID));
      return isOwn ? undefined : nameIn(id.attributes.FileName);
    };
    const images = described.map(({ image, pixels }) => imageOf(image, pixels, fileOf));
    // Some writers leave out where the planes of a lone image are.
    if (images.length === 1 && !images[0]!.runs.length && !isCompanion) images[0]!.runs.push({ plane: 0, page: 0 });
    return {
      images: images.filter(({ runs }) => runs.length),
      companion: nameIn(childrenOf(root, 'BinaryOnly')[0]?.attributes.MetadataFile),
    };
  };
}
