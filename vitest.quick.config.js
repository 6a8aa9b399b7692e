// The tests that need no driver, window or other program.
import { defineConfig } from 'vitest/config';
import whole from './vitest.config.js';

export default defineConfig({
  test: {
    ...whole.test,
    include: [
      'test/{bindings,document,plan,project,source,view}/*.test.js',
      'test/{check/findings-page,docs/lists,profile/figures,profile/search,window/controls}.test.js',
    ],
    exclude: ['test/{bindings/arithmetic,project/format,source/build-log,source/instrument,source/probe}.test.js'],
    // So that a test which does need a driver fails here, and not only on a machine without one.
    env: { KERNELSCOPE_OPENCL_LIBRARY: 'none' },
  },
});
