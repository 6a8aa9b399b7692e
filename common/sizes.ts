/** Sizes in several dimensions, and in bytes. */

export const showSizes = (sizes: readonly number[]): string => sizes.join('×');
export const product = (sizes: readonly number[]): number => sizes.reduce((a, b) => a * b, 1);
export const roundUp = (size: number, multiple: number): number => Math.ceil(size / multiple) * multiple;

export function showBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(bytes || 1) / 10));
  return power ? `${Number((bytes / 1024 ** power).toFixed(2))} ${'KMG'.charAt(power - 1)}iB` : `${bytes} bytes`;
}
