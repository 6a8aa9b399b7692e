/** How a user says which of a file's pictures is meant, on the command line, in a call and in a project. */
import * as z from 'zod';
import { fail } from './findings/failure.js';
import { axesSchema, type PictureRef } from './references.js';

const index = z.int().nonnegative();

export const picksSchema = z
  .strictObject({
    axes: axesSchema.describe('The axes of a file that does not name them, the outermost first, such as "zyx".'),
    series: index.describe('One of the separate pictures of a file, from 0.'),
    channel: index.describe('One channel, from 0. By default all.'),
    slice: index.describe('One slice, from 0. By default all.'),
    time: index.describe('One point in time, from 0. By default all.'),
  })
  .partial();
export type Picks = z.infer<typeof picksSchema>;

/** Those that are given, of anything that has them. */
export const picksIn = ({ axes, series, channel, slice, time }: Picks = {}): Picks =>
  Object.fromEntries(Object.entries({ axes, series, channel, slice, time }).filter(([, pick]) => pick !== undefined));

export const hasPicks = (picks: Picks | undefined): boolean => Object.keys(picksIn(picks)).length > 0;

/** The reverse of `withPicks`. */
export function picksOf(ref: PictureRef): Picks {
  const [channel, slice, time] = [ref.part?.channel, ref.part?.slice, ref.part?.time].map((pick) =>
    typeof pick === 'number' ? pick : undefined,
  );
  return picksIn({ ...(ref.kind === 'file' && ref), channel, slice, time });
}

/** A page is one stored plane, so it has no axes but its colour. */
export function refusePageWith({ channel, ...picks }: Picks): void {
  const [other] = Object.keys(picksIn(picks));
  if (other) fail('usage', { message: `Both page and ${other} are given.`, fix: 'Leave one of them out.' });
}

export function withPicks<Ref extends PictureRef>(ref: Ref, picks: Picks | undefined): Ref {
  const { axes, series, ...part } = picksIn(picks);
  const isFile = ref.kind === 'file';
  if (isFile && ref.page !== undefined) refusePageWith(picks ?? {});
  return { ...ref, ...(isFile && picksIn({ axes, series })), ...(hasPicks(part) && { part }) };
}
