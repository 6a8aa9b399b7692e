/** A codec for each id of common/file-formats.ts but OME-Zarr, which is a folder. */
export { bmp } from './bmp.js';
export { csv } from './csv.js';
export { dicom } from './dicom/index.js';
export { exr } from './exr/index.js';
export { gif } from './gif.js';
export { jpeg } from './jpeg.js';
export { netpbm, pfm } from './netpbm.js';
export { npy } from './npy.js';
export { png } from './png/index.js';
export { radiance } from './radiance.js';
export { tiff } from './tiff/index.js';
export { webp } from './webp.js';
export { nifti } from './nifti/index.js';
export { video } from './video/index.js';
