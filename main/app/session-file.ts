/** The page's session, in the profile's folder. Each write is whole and flushed, so that it outlasts a power cut. */
import { existsSync } from 'node:fs';
import { copyFile, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { app } from 'electron';
import { attempt } from '../../common/findings/failure.js';
import { sessionSchema, type Session } from '../../common/session.js';
import { writeText } from '../engine/text-files.js';
import type { ChosenPaths } from './chosen-paths.js';
import { lastPaste } from './clipboard.js';

const file = () => join(app.getPath('userData'), 'session-1.json');

const pathsIn = ({ recovery }: Session): string[] =>
  [recovery?.project, ...(recovery?.documents ?? [])].flatMap((each) => each?.path ?? []);

export async function readSession(chosen: ChosenPaths): Promise<Session> {
  const read = await attempt(async () => sessionSchema.parse(JSON.parse(await readFile(file(), 'utf8'))));
  const session = read.ok ? read.value : { recent: [], reopen: [] };
  // The next write would take with it whatever a later release, or a bad disk, has left there.
  if (!read.ok) await attempt(() => copyFile(file(), `${file()}.unread`));
  else if (!session.recovery?.pasted) await rm(lastPaste(), { force: true });
  for (const path of [...session.recent, ...session.reopen, ...pathsIn(session)]) chosen.add(path);
  return { ...session, reopen: session.reopen.filter((path) => existsSync(path)) };
}

/** The next start takes its paths as chosen, so it may hold only those that are. */
export function writeSession(session: Session, chosen: ChosenPaths): Promise<void> {
  for (const path of pathsIn(session)) chosen.admit(path);
  const [recent, reopen] = [session.recent, session.reopen].map((paths) => paths.filter((path) => chosen.has(path)));
  return writeText(file(), JSON.stringify({ ...session, recent, reopen }));
}
