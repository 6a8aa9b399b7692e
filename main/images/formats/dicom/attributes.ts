/** What a DICOM file says of its frames. */
import type { Rescale, Spacing } from '../../../../common/picture.js';
import { checkShape } from '../../format.js';
import { unsupported } from '../../refusal.js';
import { isStoredType, readsAs } from '../../samples.js';
import type { DataSet } from './elements.js';

export function describeFrames(set: DataSet) {
  const photometric = set.text('PhotometricInterpretation');
  if (!/^(MONOCHROME[12]|RGB)$/.test(photometric)) unsupported(`DICOM in ${JSON.stringify(photometric)} colour`);
  const allocated = set.short('BitsAllocated');
  const isSigned = set.short('PixelRepresentation', 0) === 1;
  const stored = `${isSigned ? 'i' : 'u'}${allocated}`;
  if (!isStoredType(stored) || allocated > 32) unsupported(`DICOM with ${allocated}-bit samples`);
  const [width, height] = [set.short('Columns'), set.short('Rows')];
  const shape = { width, height, channels: set.short('SamplesPerPixel', 1), type: readsAs(stored) };
  checkShape(shape);
  const pages = Math.max(parseInt(set.text('NumberOfFrames')) || 1, 1);
  return { shape, stored, allocated, isSigned, pages, minIsWhite: photometric === 'MONOCHROME1' };
}

export function spacingOf(set: DataSet, page: number): Spacing | undefined {
  const [y = 0, x = 0] = set.functionalGroup('PixelMeasures', page).numbers('PixelSpacing');
  return x > 0 && y > 0 ? { x, y, unit: 'mm' } : undefined;
}

/** CT is in Hounsfield units unless it says otherwise, and `US` means unspecified. */
export function rescaleOf(set: DataSet, page: number): Rescale | undefined {
  if (set.short('SamplesPerPixel', 1) > 1) return undefined;
  const group = set.functionalGroup('PixelValueTransformation', page);
  const dose = set.text('DoseGridScaling');
  const texts = dose ? [dose, ''] : [group.text('RescaleSlope'), group.text('RescaleIntercept')];
  if (!texts.some(Boolean)) return undefined;
  const [slope, intercept] = [Number(texts[0] || 1), Number(texts[1])];
  if (!slope || !Number.isFinite(slope + intercept)) return undefined;
  const named = [set.text('DoseUnits'), set.text('Units'), group.text('RescaleType')].find(Boolean);
  const unit = (named ?? (set.text('Modality') === 'CT' ? 'HU' : '')).replace(/^US$/, '');
  return slope === 1 && intercept === 0 && !unit ? undefined : { slope, intercept, unit };
}
