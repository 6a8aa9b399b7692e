/** The file formats, as dialogs and messages name them. main/images/formats has a codec for each id. */
import type { SampleType } from './picture.js';

export type ResultKind = 'picture' | 'table';

export interface FileFormat {
  name: string;
  /** Without the dot, the usual one first. Reading goes by content, so there they only filter dialogs and folders. */
  endings: string[];
  /** Further endings of files that are read as this format, and never written. */
  alsoReads?: string[];
  writes?: ResultKind[];
  /** The samples that can be written, in up to 4 channels. Left out where any picture can be. */
  integers?: SampleType[];
  /** It has no alpha. */
  opaque?: boolean;
  /** What is written may have slices, stains and time points. */
  hasAxes?: boolean;
  writeOnly?: boolean;
}

const FORMATS = {
  png: { name: 'PNG', endings: ['png'], writes: ['picture'], integers: ['u8', 'u16'] },
  tiff: { name: 'TIFF', endings: ['tif', 'tiff', 'btf'], alsoReads: ['svs'], writes: ['picture'], hasAxes: true },
  jpeg: { name: 'JPEG', endings: ['jpg', 'jpeg', 'jpe', 'jfif'], writes: ['picture'], integers: ['u8'], opaque: true },
  csv: { name: 'CSV', endings: ['csv'], writes: ['picture', 'table'], writeOnly: true },
  npy: { name: 'NumPy array', endings: ['npy'], writes: ['picture', 'table'], hasAxes: true },
  nifti: { name: 'NIfTI', endings: ['nii', 'nii.gz'], writes: ['picture'], hasAxes: true },
  zarr: { name: 'OME-Zarr', endings: ['zarr'], writes: ['picture'], hasAxes: true },
  webp: { name: 'WebP', endings: ['webp'] },
  gif: { name: 'GIF', endings: ['gif'] },
  bmp: { name: 'BMP', endings: ['bmp', 'dib'] },
  netpbm: { name: 'Netpbm', endings: ['pbm', 'pgm', 'ppm', 'pnm', 'pam'] },
  pfm: { name: 'PFM', endings: ['pfm'] },
  exr: { name: 'OpenEXR', endings: ['exr'] },
  radiance: { name: 'Radiance HDR', endings: ['hdr'] },
  dicom: { name: 'DICOM', endings: ['dcm'] },
  video: { name: 'Video', endings: ['mp4', 'm4v', 'mov', 'mkv', 'webm', 'avi', 'mpg', 'mts', 'ogv', 'wmv', 'y4m'] },
} satisfies Record<string, FileFormat>;

export type FormatId = keyof typeof FORMATS;

export type FormatWith<Flag extends keyof FileFormat> = {
  [Id in FormatId]: Flag extends keyof (typeof FORMATS)[Id] ? Id : never;
}[FormatId];

/** The ids of the formats that can hold this kind of result. */
export type WritableFormat<Kind extends ResultKind> = {
  [Id in FormatId]: (typeof FORMATS)[Id] extends { writes: (infer Held)[] } ? (Kind extends Held ? Id : never) : never;
}[FormatId];

export const FILE_FORMATS: Record<FormatId, FileFormat> = FORMATS;

export const READABLE_ENDINGS = Object.values(FILE_FORMATS).flatMap((each) =>
  each.writeOnly ? [] : [...each.endings, ...(each.alsoReads ?? [])],
);

/** A folder's path may close with a separator. */
export const hasEnding = (path: string, ending: string): boolean =>
  path
    .toLowerCase()
    .replace(/[\\/]$/, '')
    .endsWith(`.${ending}`);

export const hasPictureEnding = (path: string): boolean => READABLE_ENDINGS.some((ending) => hasEnding(path, ending));

const writing = <Kind extends ResultKind>(kind: Kind) =>
  Object.entries(FILE_FORMATS)
    .filter(([, { writes }]) => writes?.includes(kind))
    .map(([id, format]) => ({ ...format, id: id as WritableFormat<Kind> }));

/** What each kind of result can be saved as, the usual choice first. */
export const WRITABLE_FORMATS: { [Kind in ResultKind]: (FileFormat & { id: WritableFormat<Kind> })[] } = {
  picture: writing('picture'),
  table: writing('table'),
};
