/** The project file. One that a release has saved opens in every later one, through `migrate.ts`. */
import * as z from 'zod';
import { hasPicks, picksSchema } from '../picks.js';
import { rawLayoutSchema } from '../references.js';
import { MAX_TIMEOUT_SECONDS, roundingSchema } from '../run/request.js';
import { isStepName, STEP_NAME_RULE } from './step-names.js';

export const PROJECT_VERSION = 2;
export const PROJECT_ENDING = '.kernelscope.json';
export const MAX_STEPS = 200;

export const isProjectPath = (path: string): boolean => path.toLowerCase().endsWith('.json');

const path = z.string().min(1);
const text = z.union([z.string(), z.number().transform(String)], 'must be text in quotes, or a number');
const texts = z.record(z.string(), text);

const tuningSchema = z.strictObject({
  defines: texts.default({}),
  local: text.optional(),
  locals: texts.optional().describe('Local sizes by the names of the passes of the source.'),
  buildOptions: z.string().optional().describe('Added to the build options of the step.'),
});

const launchSchema = z.strictObject({
  global: text.optional().describe('One to three expressions, such as "width / 4, height".'),
  local: text.optional(),
  offset: text.optional(),
  round: roundingSchema.optional().describe('How the global size is rounded up.'),
  repeat: text.optional().describe('A count, such as "10" or "1000 while changed".'),
});

/** What the user has stated for a step, beside its source. */
export const stepSettingsSchema = z.strictObject({
  name: z.string().refine(isStepName, `must be ${STEP_NAME_RULE}`).describe('What later steps call this one.'),
  enabled: z.boolean().optional().describe('False lets the input pass through.'),
  input: z
    .string()
    .min(1)
    .optional()
    .describe('"original", or an earlier output such as "blur.dst". By default the result of the step before.'),
  kernel: z.string().optional().describe('The kernel, where the file has several.'),
  bindings: texts.optional().describe('Bindings by parameter or setting.'),
  defines: texts.optional().describe('-D definitions.'),
  includeFolders: z.array(path).optional(),
  buildOptions: z.string().optional(),
  launch: launchSchema.optional(),
  launches: z.record(z.string(), launchSchema).optional().describe('The launch of single passes of the source.'),
  tuned: z.record(z.string(), tuningSchema).optional().describe('What the tuner chose, by device name.'),
});

const stepSchema = z
  .strictObject({
    name: stepSettingsSchema.shape.name,
    file: path.optional().describe('A .cl file.'),
    library: z.string().min(1).optional().describe('The name of a library entry.'),
    ...stepSettingsSchema.omit({ name: true }).shape,
  })
  .refine(({ file, library }) => (file === undefined) !== (library === undefined), 'needs either "file" or "library"')
  .meta({ id: 'step', oneOf: [{ required: ['file'] }, { required: ['library'] }] });

const stepsSchema = z
  .array(stepSchema)
  .min(1, 'must hold at least one step')
  .max(MAX_STEPS, `may hold up to ${MAX_STEPS} steps`)
  .superRefine((steps, context) => {
    const index = steps.findIndex(({ name }, at) => steps.slice(0, at).some((earlier) => earlier.name === name));
    if (index >= 0) context.addIssue({ code: 'custom', path: [index, 'name'], message: 'is that of an earlier step' });
  });

const inputSchema = z
  .strictObject({
    file: path.optional().describe('The picture that is used unless another is given.'),
    page: z.int().nonnegative().optional().describe('One stored page of that file, from 0. By default all of it.'),
    raw: rawLayoutSchema.optional().describe('The layout of a file that has no header.'),
    ...picksSchema.shape,
  })
  .refine(({ page, file }) => page === undefined || file, 'has a "page", which needs a "file"')
  .refine(
    ({ page, channel, ...picks }) => page === undefined || !hasPicks(picks),
    'has a "page", which is one plane, so it can have no axes, series, slice or time',
  );

const index = z.int().nonnegative();

export const standpointSchema = z
  .strictObject({ x: index, y: index, slice: index, channel: index, time: index })
  .partial();
export type Standpoint = z.infer<typeof standpointSchema>;

export const projectSchema = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(PROJECT_VERSION),
  input: inputSchema.optional().describe('All but "file" and "page" holds for other inputs too.'),
  firstPage: z.boolean().optional().describe('Where no page is named, an input gives its first, as in version 1.'),
  planes: z.boolean().optional().describe('Every step takes each slice of a volume as a picture of its own.'),
  position: standpointSchema.optional().describe('Where the window stands on the axes of the input. No run uses it.'),
  device: text.optional().describe('gpu, cpu, an index or part of a name. By default the best GPU.'),
  timeoutSeconds: z.number().positive().max(MAX_TIMEOUT_SECONDS).optional(),
  steps: stepsSchema,
  tabs: z.array(stepSchema).optional().describe('Other kernels that the window has open. No run uses them.'),
});

export const storedProjectSchema = projectSchema
  .extend({ version: z.literal([1, PROJECT_VERSION]).describe('The version of this format.') })
  .refine(
    ({ version, input, firstPage, planes, position }) =>
      version > 1 || (!hasPicks(input) && (firstPage ?? planes ?? position) === undefined),
    {
      path: ['version'],
      error: 'must be 2 for a project that says anything of axes',
    },
  )
  .meta({ title: 'Kernelscope project', description: 'Paths start from the folder of the project file.' });

export type Project = z.infer<typeof projectSchema>;
export type ProjectStep = Project['steps'][number];
export type StepSettings = z.infer<typeof stepSettingsSchema>;
export type Tuning = z.infer<typeof tuningSchema>;

/** What docs/project.schema.json holds. */
export const projectJsonSchema = (): object => z.toJSONSchema(storedProjectSchema, { io: 'input' });
