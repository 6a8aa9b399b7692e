// Loaded into a command and its hosts. Adds a line to the file in EDIT whenever a host is given a job.
import { appendFileSync } from 'node:fs';

const { emit } = process;
process.emit = (event, message, ...rest) => {
  if (event === 'message' && message.m === 'perform') appendFileSync(process.env.EDIT, '//\n');
  return emit.call(process, event, message, ...rest);
};
