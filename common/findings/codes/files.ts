import { projectCodes } from './projects.js';

/** The codes that mean an input could not be read, for which the command line exits with status 2. */
const unreadableCodes = {
  'file-unreadable': {
    meaning: 'A path cannot be opened: it is missing, a folder, or not yours to read.',
    fix: 'Check the path and its permissions.',
  },
  'picture-damaged': {
    meaning: 'A picture file is empty, cut short, or contradicts itself.',
    fix: 'Copy or export the file again from where it came.',
  },
  'picture-unsupported': {
    meaning: 'A file is not a picture, or is of a kind whose values cannot be read exactly.',
    fix: 'Convert it to PNG, TIFF or .npy. For a raw dump, give its size and type.',
  },
  'picture-too-large': {
    meaning: 'What is to be read at once has more than 400 megapixels in a plane, or 2 GiB of samples.',
    fix: 'Pick a region, a slice or a time point, or save the picture as a tiled TIFF.',
  },
  'page-missing': {
    meaning: 'A file does not have the page that was asked for.',
    fix: 'Choose a page that it has.',
  },
  'part-missing': {
    meaning: 'A picture does not have the series, level, channel, slice or time point that was asked for.',
    fix: 'Choose one that it has. `kernelscope info FILE` lists them.',
  },
  'axes-unclear': {
    meaning: 'A file does not say what its axes are and they cannot be guessed, or the axes given do not fit it.',
    fix: 'Name them (--axes on the command line), the outermost first: t is time, z slices, c stains and s the samples of colour.',
  },
  'ffmpeg-missing': {
    meaning: 'A video is read through the programs ffmpeg and ffprobe, and one of them cannot be started.',
    fix: 'Install FFmpeg (`apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg`), with both on the PATH.',
  },
  'raw-layout-does-not-fit': {
    meaning: 'The size, type, pitch and offset given for a raw dump do not fit each other or the file.',
    fix: 'Check the size, type, pitch and offset.',
  },
};

export const meansUnreadableInput = (code: string): boolean => code in unreadableCodes || code in projectCodes;

export const fileCodes = {
  ...unreadableCodes,
  'file-unwritable': {
    meaning: 'A file cannot be written. Whatever was at that path is untouched.',
    fix: 'Check the folder, its permissions and the free space.',
  },
  'output-in-the-way': {
    meaning: 'An output would replace a file that no batch made, or that has changed since. It is untouched.',
    fix: 'Write elsewhere, or let the batch replace it (--overwrite on the command line).',
  },
  'format-unwritable': {
    meaning: "A path's ending names no format, or one that cannot hold this result.",
    fix: 'Save it as .npy, which holds any result exactly.',
  },
  'axes-assumed': {
    meaning: 'A file does not say what its planes are, so they were taken as slices.',
    fix: 'If they are time points or stains, name the axes (--axes on the command line).',
  },
  'series-irregular': {
    meaning: 'The slices of a DICOM series are unevenly spaced, or damaged files lie among them.',
    fix: 'Check that no file of the series is missing.',
  },
  'spacing-dropped': {
    meaning: 'A picture was saved without its spacing, since the format does not have its unit.',
    fix: 'Save u8, u16 or f32 samples as .tif, which holds any unit.',
  },
  'values-scaled': {
    meaning: 'Values from 0 to 1 were spread over the whole range of an integer format.',
    fix: 'Save as .npy or TIFF to keep the values as they are.',
  },
  'values-clipped': {
    meaning: 'Some values do not fit the type that they were saved in.',
    fix: 'Save as .npy or TIFF to keep every value.',
  },
  'values-not-rescaled': {
    meaning:
      "Figures or saved values are stored ones, not in the units of the input's rescale, such as Hounsfield units.",
    fix: 'Measure in the same pipeline as the input, or save what the entry `rescale` makes of it.',
  },
  'alpha-dropped': {
    meaning: 'A picture with alpha was saved in a format that has none.',
    fix: 'Save as PNG to keep alpha.',
  },
};
