/** What the window keeps from one start to the next. Every release reads the earlier ones', so fields are only added. */
import * as z from 'zod';
import { anyProjectSchema } from './project/migrate.js';
import { standpointSchema, stepSettingsSchema } from './project/schema.js';
import { rectSchema } from './references.js';

export const MOST_RECENT_FILES = 10;

const path = z.string().min(1);

const recoverySchema = z.strictObject({
  documents: z.array(
    z.strictObject({
      name: z.string(),
      path: path.optional(),
      library: z.strictObject({ name: z.string(), file: path }).optional(),
      text: z.string(),
      savedText: z.string(),
      open: z.boolean(),
      /** Of a tab outside the pipeline. */
      settings: stepSettingsSchema.optional(),
      trusted: z.boolean().optional(),
    }),
  ),
  /** The places in `documents` of the one in the editor, and of each step's. */
  active: z.int().nonnegative(),
  sources: z.array(z.int().nonnegative()),
  work: anyProjectSchema,
  project: z
    .strictObject({
      path: path.optional(),
      saved: anyProjectSchema,
      diskText: z.string().optional(),
      changedOnDisk: z.boolean().optional(),
    })
    .optional(),
  /** The input is the picture that was pasted last. */
  pasted: z.boolean().optional(),
  region: rectSchema.optional(),
});

export const sessionSchema = z.strictObject({
  /** Kernels and projects, the newest first. */
  recent: z.array(path).max(MOST_RECENT_FILES),
  /** The project, tabs and picture that were open. */
  reopen: z.array(path),
  /** On the axes of that picture. */
  position: standpointSchema.optional(),
  /** All of the work, for as long as its files do not hold it all. */
  recovery: recoverySchema.optional(),
});

export type Session = z.infer<typeof sessionSchema>;
export type Recovery = z.infer<typeof recoverySchema>;
