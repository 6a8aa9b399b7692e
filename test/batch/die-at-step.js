// Loaded into a command and its hosts. Kills them all in place of the rename or removal that DIE_AT_STEP counts.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

let left = Number(process.env.DIE_AT_STEP);
for (const name of ['rename', 'renameSync', 'rmSync']) {
  const original = fs[name];
  fs[name] = (...args) => (--left === 0 ? process.kill(0, 'SIGKILL') : original(...args));
}
syncBuiltinESMExports();
