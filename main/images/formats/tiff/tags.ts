/** The numbers of the TIFF specification. */

export const Tag = {
  NewSubfileType: 254,
  ImageWidth: 256,
  ImageLength: 257,
  BitsPerSample: 258,
  Compression: 259,
  Photometric: 262,
  FillOrder: 266,
  ImageDescription: 270,
  StripOffsets: 273,
  Orientation: 274,
  SamplesPerPixel: 277,
  RowsPerStrip: 278,
  StripByteCounts: 279,
  XResolution: 282,
  YResolution: 283,
  PlanarConfiguration: 284,
  ResolutionUnit: 296,
  Predictor: 317,
  ColorMap: 320,
  TileWidth: 322,
  TileLength: 323,
  TileOffsets: 324,
  TileByteCounts: 325,
  SubIFDs: 330,
  ExtraSamples: 338,
  SampleFormat: 339,
  YCbCrCoefficients: 529,
  YCbCrSubSampling: 530,
  ReferenceBlackWhite: 532,
  ImageDepth: 32997,
  ImageJByteCounts: 50838,
  ImageJMetadata: 50839,
};

export type TagName = keyof typeof Tag;

export const Photometric = {
  minIsWhite: 0,
  minIsBlack: 1,
  rgb: 2,
  palette: 3,
  mask: 4,
  cmyk: 5,
  yCbCr: 6,
  colourFilterArray: 32803,
  linearRaw: 34892,
};

/** Bits of NewSubfileType. */
export const SubfileType = { reduced: 1, mask: 4 };

export const ExtraSample = { unspecified: 0, premultipliedAlpha: 1, alpha: 2 };

/** By the first letter of a sample type. */
export const SAMPLE_FORMATS: Record<string, number> = { u: 1, i: 2, f: 3 };

export const UNCOMPRESSED = 1;
