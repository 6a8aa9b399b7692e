/** A capture's folder. One that a release writes must open in every later one, so fields are only ever added. */
import * as z from 'zod';

export const CAPTURE_VERSION = 1;
export const MANIFEST_FILE = 'capture.json';
export const CALLS_FILE = 'calls.jsonl';

export const contentsPath = (digest: string): string => `contents/${digest}.bin`;

const count = z.int().nonnegative();
/** As the program gave it, which may be nonsense past 2^53. */
const size = z.number().nonnegative();
const sizes = z.array(size).max(3);
const id = count.describe('An object. Each has its own number, even where a driver reuses a handle. 0 is NULL.');
const time = z.number().describe('Nanoseconds since the first call.');
const digest = z
  .string()
  .regex(/^[0-9a-f]{64}$/)
  .describe('The SHA-256 of a file.');
/** It can never lead out of the folder. */
const inside = z.string().regex(/^(\w[\w.+-]*\/)*\w[\w.+-]*$/, 'must be a plain path inside the capture');

const frameSchema = z.strictObject({ file: z.string(), line: count, function: z.string().optional() });

const deviceSchema = z.strictObject({
  id,
  name: z.string(),
  version: z.string(),
  driverVersion: z.string(),
  workGroupSize: size,
  workItemSizes: z.array(size),
  allocationBytes: size,
  globalMemoryBytes: size,
  constantMemoryBytes: size,
  localMemoryBytes: size,
  alignmentBytes: size,
  imageSizes: sizes,
  volumeSizes: sizes,
});

const formatSchema = z.tuple([count, count]).describe('OpenCL’s numbers for a channel order and a channel type.');

const storageSchema = z.strictObject({
  bytes: size.describe('An image’s rows are counted as touching.'),
  flags: size,
  parent: id.optional(),
  offset: size.optional(),
  image: z
    .strictObject({ type: count, format: formatSchema, pixelBytes: count, sizes: z.tuple([size, size, size]) })
    .optional(),
});

const snapshotSchema = z
  .array(z.strictObject({ memory: id, arguments: z.array(count), file: digest }))
  .describe(
    'What each memory held: contents/FILE.bin. Arguments that are parts of one buffer share that of the whole.',
  );

export const LEFT_OUT = ['kernel', 'number', 'size', 'total', 'unread'] as const;

/** The parameters of all calls, as the specification has them. `from` is read and `to` is written. */
const parameters = {
  ...{ context: id, device: id, queue: id, program: id, kernel: id, memory: id, from: id, to: id, object: id },
  ...{ devices: z.array(id), objects: z.array(id), waits: z.array(id), waitCount: count },
  ...{ flags: size, query: count, state: z.int(), index: count, blocking: z.boolean() },
  ...{ size, offset: size, toOffset: size, patternSize: size, host: size },
  ...{ origin: sizes, toOrigin: sizes, hostOrigin: sizes, region: sizes },
  ...{ rowPitch: size, slicePitch: size, toRowPitch: size, toSlicePitch: size },
  ...{ hostRowPitch: size, hostSlicePitch: size },
  ...{ format: formatSchema, imageType: count, width: size, height: size, depth: size, layers: size },
  ...{ normalized: count, addressing: count, filter: count },
  ...{ options: z.string(), kernelName: z.string() },
  ...{ dimensions: count, globalOffset: sizes, global: sizes, local: sizes },
  value: z
    .string()
    .regex(/^[0-9a-f]*$/)
    .describe('An argument’s bytes. `object` is set too where they are a handle.'),
};

const observations = {
  status: z.int().describe('Missing if the call never returned.'),
  entered: time.describe('When the driver was called.'),
  spent: count.describe('Nanoseconds in the driver. The rest, from start to end, is the recorder’s.'),
  end: time,
  ran: z.tuple([time, time]).describe('When the device began and ended the command.'),
  fault: z.int().describe('The status that the command’s event ended with, if not complete.'),
  made: id,
  event: id,
  limits: z.array(deviceSchema).describe('A new context’s devices.'),
  storage: storageSchema.describe('A new memory object, as the driver describes it.'),
  kernels: z.array(z.strictObject({ id, name: z.string(), parameters: count })),
  source: inside.describe('The .cl file that a build had, with its headers beside it.'),
  log: z.string().describe('The compiler’s.'),
  formats: z.array(formatSchema).describe('What the driver has, after it has refused one.'),
  groups: z
    .strictObject({ most: size, required: sizes, localBytes: size })
    .describe('The kernel’s work-groups, after a refused launch.'),
  hostRange: z.tuple([size, size]).describe('The addresses that a transfer spans in the program.'),
  digest: z.string().describe('Equal for uploads of equal bytes.'),
  changedBy: count.describe('The upload’s source had changed when this call, counted from 0, began.'),
  touched: z.boolean().describe('The program used the read’s target before it had waited for it.'),
  before: snapshotSchema,
  after: snapshotSchema,
  leftOut: z.enum(LEFT_OUT).describe('Why a launch has no contents.'),
  project: inside.describe('The launch as a project.'),
  obstacle: z.string().describe('Why it has none, though it is not left out.'),
};

export const callSchema = z
  .strictObject({ ...parameters, ...observations })
  .partial()
  .extend({
    name: z.string(),
    process: count,
    thread: count,
    start: time,
    stack: count.describe('Its place in `stacks`.'),
  })
  .meta({ description: `A line of ${CALLS_FILE}. Each process’s calls are in the order that they began.` });

export const filtersSchema = z.strictObject({
  kernels: z.array(z.string().regex(/^[^\n\0]+$/)).optional(),
  launches: z.array(z.tuple([z.int().positive(), z.int().positive()])).optional(),
  launchBytes: count,
  totalBytes: count,
});

export const manifestSchema = z
  .strictObject({
    version: z.literal(CAPTURE_VERSION),
    command: z.array(z.string()).min(1),
    ending: z.union([
      z.strictObject({ status: z.int() }),
      z.strictObject({ signal: z.string() }),
      z.strictObject({ stopped: z.enum(['timeout', 'request']) }),
    ]),
    filters: filtersSchema,
    cutShort: z.enum(['calls', 'disk']).optional().describe('Why recording ended before the program did.'),
    drivers: z
      .array(z.strictObject({ name: z.string(), problem: z.string().optional() }))
      .describe('Empty if the program never asked the loader for a platform.'),
    stacks: z.array(z.array(frameSchema)).describe('The user’s own frames, innermost first.'),
    calls: digest.describe(`The SHA-256 of ${CALLS_FILE}.`),
  })
  .meta({ title: 'Kernelscope capture', description: `${MANIFEST_FILE}, which stands beside ${CALLS_FILE}.` });

export type Call = z.infer<typeof callSchema>;
export type Frame = z.infer<typeof frameSchema>;
export type CapturedDevice = z.infer<typeof deviceSchema>;
export type Storage = z.infer<typeof storageSchema>;
export type Snapshot = z.infer<typeof snapshotSchema>;
export type Filters = z.infer<typeof filtersSchema>;
export type Manifest = z.infer<typeof manifestSchema>;

/** All of a capture but its contents, as plain data. */
export interface Capture extends Omit<Manifest, 'calls'> {
  calls: Call[];
  /** Sources and headers, by their paths in the folder. */
  texts: Record<string, string>;
}

/** What docs/capture.schema.json holds. */
export function captureJsonSchema(): object {
  const { $schema, ...call } = z.toJSONSchema(callSchema);
  const manifest = z.toJSONSchema(manifestSchema);
  return { ...manifest, $defs: { ...manifest.$defs, call } };
}
