/** What Node runs for a host: `start-host.cjs [V8_FLAG…] BUNDLE`. V8 would refuse the bytecode if started with the flags. */
import { setFlagsFromString } from 'node:v8';
import { requirePrecompiled } from '../files/precompiled.js';
import { startThread } from '../images/thread.js';
import type * as Host from './main.js';

// Nearly every first job reads a file, and its thread can load while the host does.
const thread = startThread();
const flags = process.argv.slice(2);
(requirePrecompiled(flags.pop()!) as typeof Host).adoptThread(thread);
for (const flag of flags) setFlagsFromString(flag);
