// Runs the addon's tests under AddressSanitizer, on Linux, and then restores the ordinary addon.
import { handOver, mustRun } from './setup/commands.js';

const SANITIZE = '-fsanitize=address -fno-omit-frame-pointer -g';
const buildAddon = (env) => handOver(process.execPath, ['scripts/setup.js', 'addon'], env);

const sanitized = {
  // Node is built without the sanitizer, whose runtime must be the first library in the process.
  LD_PRELOAD: mustRun('g++', ['-print-file-name=libasan.so']).trim(),
  // Node and the drivers' compilers free little at exit. bench/objects.js watches for growth.
  // LLVM, in PoCL, replaces a thread's signal stack, which the sanitizer would then fail to unmap.
  ASAN_OPTIONS: 'detect_leaks=0:use_sigaltstack=0:detect_stack_use_after_return=1:abort_on_error=1',
};

const tests = process.argv.length > 2 ? process.argv.slice(2) : ['test/opencl', 'test/view', 'test/engine/pictures'];
process.exitCode =
  (await buildAddon({ CXXFLAGS: SANITIZE, LDFLAGS: SANITIZE })) ||
  (await handOver(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...tests], sanitized));
await buildAddon();
