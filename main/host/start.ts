/** What Node runs for a host: `start-host.cjs [V8_FLAG…] BUNDLE`. V8 would refuse the bytecode if started with the flags. */
import { setFlagsFromString } from 'node:v8';
import { requirePrecompiled } from '../files/precompiled.js';

const flags = process.argv.slice(2);
requirePrecompiled(flags.pop()!);
for (const flag of flags) setFlagsFromString(flag);
