// Loaded into a command and its hosts. Kills the command as a file is about to get the name in DIE_AT_RENAME.
import fs from 'node:fs';
import { basename } from 'node:path';

const { rename } = fs;
fs.rename = (from, to, done) => {
  if (basename(to) !== process.env.DIE_AT_RENAME) rename(from, to, done);
  else process.kill(process.send ? process.ppid : process.pid, 'SIGKILL');
};
