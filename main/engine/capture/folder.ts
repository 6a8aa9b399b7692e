/** A capture on disk. Opening one reads files inside its folder, and runs nothing. */
import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { mkdir, readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { parseCall, parseManifest, refuseDamaged } from '../../../common/capture/format/parse.js';
import { CALLS_FILE, contentsPath, MANIFEST_FILE } from '../../../common/capture/format/schema.js';
import type { Call, Capture, Manifest } from '../../../common/capture/format/schema.js';
import { objectsOf } from '../../../common/capture/trace/objects.js';
import { fail } from '../../../common/findings/failure.js';
import { decodeSource, encodeSource } from '../../../common/source/encoding.js';
import { systemCause } from '../../images/refusal.js';

const LINES_AT_ONCE = 4096;

export async function digestOfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

function* linesOf(calls: Call[]): Generator<string> {
  for (let at = 0; at < calls.length; at += LINES_AT_ONCE)
    yield calls
      .slice(at, at + LINES_AT_ONCE)
      .reduce((text, { name, ...rest }) => `${text}${JSON.stringify({ name, ...rest })}\n`, '');
}

/** The contents are there already. The manifest comes last, so a folder that has one is whole. */
export async function writeCapture(folder: string, capture: Capture, projects: Map<string, string>): Promise<void> {
  const { calls, texts, ...rest } = capture;
  for (const [path, text] of [...Object.entries(texts), ...projects]) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), encodeSource(text));
  }
  await writeFile(join(folder, CALLS_FILE), linesOf(calls));
  const manifest: Manifest = { ...rest, calls: await digestOfFile(join(folder, CALLS_FILE)) };
  await writeFile(join(folder, MANIFEST_FILE), `${JSON.stringify(manifest, undefined, 1)}\n`);
}

/** A pipe or a device would never end. */
async function reading<T>(
  folder: string,
  path: string,
  read: (path: string, bytes: number) => Promise<T> | T,
): Promise<T> {
  const unreadable = (thrown: unknown) => refuseDamaged(`${path} cannot be read, since ${systemCause(thrown)}`);
  const status = await stat(join(folder, path)).catch(unreadable);
  if (!status.isFile()) refuseDamaged(`${path} is no file`);
  try {
    return await read(join(folder, path), status.size);
  } catch (thrown) {
    if (thrown instanceof Error && 'code' in thrown) unreadable(thrown);
    throw thrown;
  }
}

async function readCalls(path: string, digest: string): Promise<Call[]> {
  const calls: Call[] = [];
  // The digest is of the lines, whose ends Git or a mail program may have changed on the way.
  const hash = createHash('sha256');
  for await (const read of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
    const line = read.trim();
    if (!line) continue;
    calls.push(parseCall(line, calls.length));
    hash.update(`${line}\n`);
  }
  if (hash.digest('hex') !== digest) refuseDamaged(`${CALLS_FILE} has been changed or cut short`);
  return calls;
}

async function readTexts(folder: string, calls: Call[]): Promise<Capture['texts']> {
  const texts: Capture['texts'] = {};
  const read = (path: string) => reading(folder, path, async (file) => decodeSource(await readFile(file)));
  for (const source of new Set(calls.flatMap(({ source }) => source ?? []))) {
    texts[source] = await read(source);
    for (const entry of await readdir(join(folder, dirname(source)), { withFileTypes: true }))
      if (entry.isFile()) texts[`${dirname(source)}/${entry.name}`] ??= await read(`${dirname(source)}/${entry.name}`);
  }
  return texts;
}

/** With `thoroughly` their bytes are checked too, and not just their number. */
export async function checkContents(folder: string, capture: Capture, thoroughly: boolean): Promise<void> {
  const { memories } = objectsOf(capture);
  const stored = capture.calls.flatMap(({ before = [], after = [] }) => [...before, ...after]);
  for (const [digest, memory] of new Map(stored.map(({ file, memory }) => [file, memories.get(memory)]))) {
    const path = contentsPath(digest);
    await reading(folder, path, async (file, bytes) => {
      if (memory && bytes !== memory.bytes) refuseDamaged(`${path} has ${bytes} bytes, and had ${memory.bytes}`);
      if (thoroughly && (await digestOfFile(file)) !== digest) refuseDamaged(`${path} has been changed`);
    });
  }
}

/** Takes the folder, or the manifest in it. */
export const folderOf = (path: string): string => resolve(basename(path) === MANIFEST_FILE ? dirname(path) : path);

export async function readCapture(folder: string): Promise<Capture> {
  if (!existsSync(join(folder, MANIFEST_FILE))) {
    fail('file-unreadable', {
      message: `${folder} is no capture: ${existsSync(folder) ? `it has no ${MANIFEST_FILE}` : 'there is no such folder'}.`,
      fix: 'Name the folder that a capture was written to.',
    });
  }
  const manifest = parseManifest(
    await reading(folder, MANIFEST_FILE, async (path) => new TextDecoder().decode(await readFile(path))),
  );
  const calls = await reading(folder, CALLS_FILE, (path) => readCalls(path, manifest.calls));
  const capture = { ...manifest, calls, texts: await readTexts(folder, calls) };
  await checkContents(folder, capture, false);
  return capture;
}
