/** Runs a program under the recorder, and leaves a capture. */
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import {
  CALLS_FILE,
  CAPTURE_VERSION,
  MANIFEST_FILE,
  type Capture,
  type Filters,
} from '../../../common/capture/format/schema.js';
import { projectsOf } from '../../../common/capture/project/launch-project.js';
import { fail } from '../../../common/findings/failure.js';
import { systemCause } from '../../images/refusal.js';
import { assemble } from './assemble.js';
import { recorderPath, recordingEnvironment } from './environment.js';
import { writeCapture } from './folder.js';
import { runProgram, type ProgramOptions } from './program.js';

export const DEFAULT_FILTERS: Filters = { launchBytes: 2 ** 30, totalBytes: 2 ** 32 };

const RECORDING = '.recording';
const OWN_ENTRIES = [MANIFEST_FILE, CALLS_FILE, RECORDING, 'contents', 'sources', 'launches'];

export interface RecordOptions extends ProgramOptions {
  filters: Filters;
  /** An earlier capture in the folder goes, with whatever has been edited in it. */
  overwrite?: boolean;
  /** The targets of non-blocking reads are watched. */
  guardsReads?: boolean;
}

function unwritable(folder: string, thrown: unknown): never {
  if (!(thrown instanceof Error && 'code' in thrown)) throw thrown;
  return fail('file-unwritable', {
    message: `Cannot write to ${folder}: ${systemCause(thrown)}.`,
    fix: 'Choose another folder.',
  });
}

async function makeRoom(folder: string, overwrite = false): Promise<void> {
  await mkdir(folder, { recursive: true });
  const entries = await readdir(folder);
  const taken = entries.filter((each) => OWN_ENTRIES.includes(each));
  const isCapture = entries.includes(RECORDING) || (entries.includes(MANIFEST_FILE) && entries.includes(CALLS_FILE));
  if (taken.length && !(isCapture && overwrite)) {
    fail('output-in-the-way', {
      message: isCapture ? `${folder} holds a capture already.` : `${folder} has its own ${taken.join(', ')}.`,
      fix: `Choose another folder${isCapture ? ', or have it replaced (--overwrite on the command line)' : ''}.`,
    });
  }
  for (const entry of taken) await rm(join(folder, entry), { recursive: true });
  await mkdir(join(folder, RECORDING));
}

/** `folder` is absolute. */
export async function record(command: string[], folder: string, options: RecordOptions): Promise<Capture> {
  const { filters, env = process.env, overwrite, guardsReads = false } = options;
  const recording = join(folder, RECORDING);
  recorderPath();
  await makeRoom(folder, overwrite).catch((thrown: unknown) => unwritable(folder, thrown));
  try {
    const ending = await runProgram(command, {
      ...options,
      env: recordingEnvironment(env, recording, filters, guardsReads),
    });
    const capture: Capture = {
      version: CAPTURE_VERSION,
      command,
      ending,
      filters,
      ...(await assemble(recording, folder)),
    };
    const { texts, outcomes } = projectsOf(capture);
    for (const [call, outcome] of outcomes) Object.assign(capture.calls[call]!, outcome);
    await writeCapture(folder, capture, texts);
    return capture;
  } catch (thrown) {
    return unwritable(folder, thrown);
  } finally {
    await rm(recording, { recursive: true, force: true });
  }
}
