/** What Node runs for a host: `start-host.cjs [--lean | V8_FLAG…] BUNDLE`. V8 would refuse the bytecode if started with the flags. */
import { setFlagsFromString } from 'node:v8';
import { requirePrecompiled } from '../files/precompiled.js';
import { withDrivers } from '../opencl/drivers.js';
import type * as Host from './main.js';

// The drivers load on a thread while the host does. Its first job meets any failure again, and tells of it.
const loading = withDrivers((platforms) => platforms).catch(() => undefined);
const flags = process.argv.slice(2);
const isLean = flags[0] === '--lean';
const { exports, afterRun } = requirePrecompiled(flags.pop()!, isLean);
(exports as typeof Host).started(loading, afterRun);
for (const flag of isLean ? [] : flags) setFlagsFromString(flag);
