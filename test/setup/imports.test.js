import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import config from '../../.dependency-cruiser.js';
import { root } from '../../scripts/setup/paths.js';

/** Checks a made-up project in which each `from` imports a type of its `to`. */
function check(imports) {
  const folder = mkdtempSync(join(tmpdir(), 'kernelscope-imports-'));
  const append = (file, text) => {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    appendFileSync(join(folder, file), text);
  };
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'), 'junction');
  for (const [from, to] of imports) {
    const isFile = to.endsWith('.ts');
    if (isFile) append(to, '');
    const specifier = isFile ? `./${posix.relative(posix.dirname(from), to).replace(/ts$/, 'js')}` : to;
    append(from, `import type {} from '${specifier}';\n`);
  }
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(root, 'scripts/check-imports.js')], {
    cwd: folder,
    encoding: 'utf8',
  });
  rmSync(folder, { recursive: true });
  expect(stderr).toBe('');
  return { status, lines: stdout.split('\n').filter(Boolean) };
}

const FORBIDDEN = [
  ['no-file-cycle', 'common/ring/a.ts', 'common/ring/b.ts'],
  ['no-file-cycle', 'common/ring/b.ts', 'common/ring/a.ts'],
  ['no-folder-cycle', 'common/deep/x/in/a.ts', 'common/deep/y/in/b.ts'],
  ['no-folder-cycle', 'common/deep/y/out/c.ts', 'common/deep/x/out/d.ts'],
  ['no-unresolved', 'common/lost.ts', './nowhere.js'],
  ['source-imports-no-tooling', 'main/cli/tool.ts', 'scripts/a.ts'],
  ['common-stands-alone', 'common/up.ts', 'renderer/z.ts'],
  ['no-node-outside-main', 'common/node.ts', 'path'],
  ['no-node-outside-main', 'renderer/viewer/node.ts', 'node:fs'],
  ['electron-only-in-app', 'main/engine/electron.ts', 'electron'],
  ['addon-only-in-opencl', 'main/host/addon.ts', '#addon'],
  ['arrows-of-app', 'main/app/a.ts', 'main/host/z.ts'],
  ['arrows-of-cli', 'main/cli/a.ts', 'main/app/z.ts'],
  ['arrows-of-engine', 'main/engine/a.ts', 'main/opencl/z.ts'],
  ['arrows-of-export', 'main/export/a.ts', 'main/engine/z.ts'],
  ['arrows-of-host', 'main/host/a.ts', 'main/engine/z.ts'],
  ['arrows-of-images', 'main/images/a.ts', 'main/opencl/z.ts'],
  ['arrows-of-opencl', 'main/opencl/a.ts', 'renderer/z.ts'],
  ['arrows-of-files', 'main/files/a.ts', 'main/host/z.ts'],
  ['arrows-of-sharing', 'main/sharing/a.ts', 'main/opencl/z.ts'],
  ['arrows-of-index.ts', 'main/index.ts', 'main/host/z.ts'],
  ['part-has-no-arrows', 'main/new/a.ts', 'common/z.ts'],
  ['executor-knows-no-job', 'main/host/execute/a.ts', 'main/host/jobs/check/z.ts'],
  ['executor-knows-no-job', 'main/host/prepare/a.ts', 'main/host/jobs/z.ts'],
  ['job-knows-no-job', 'main/host/jobs/tune/a.ts', 'main/host/jobs/check/z.ts'],
  ['renderer-imports-no-main', 'renderer/shell/a.ts', 'main/engine/z.ts'],
  ['model-stands-alone', 'renderer/model/a.ts', 'renderer/ui/z.ts'],
  ['model-has-no-toolkit', 'renderer/model/react.ts', 'react'],
  ['model-has-no-toolkit', 'renderer/model/hooks.ts', 'zustand'],
  ['model-has-no-toolkit', 'renderer/model/monaco.ts', 'monaco-editor'],
  ['ui-knows-no-feature', 'renderer/ui/a.ts', 'renderer/viewer/z.ts'],
  ['feature-knows-no-feature', 'renderer/editor/a.ts', 'renderer/viewer/z.ts'],
  ['feature-knows-no-feature', 'renderer/editor/b.ts', 'renderer/shell/z.ts'],
  ['only-shell-knows-features', 'renderer/main.ts', 'renderer/viewer/z.ts'],
];

let broken;
beforeAll(() => {
  broken = check(FORBIDDEN.map(([, from, to]) => [from, to]));
});

it('fails, and has a case for each rule', () => {
  expect(broken.status).toBe(1);
  expect(new Set(FORBIDDEN.map(([rule]) => rule))).toEqual(new Set(config.forbidden.map(({ name }) => name)));
});

it.each(FORBIDDEN)('%s: %s may not import %s', (rule, from) => {
  expect(broken.lines.filter((line) => line.startsWith(`${rule}: `) && line.includes(from))).not.toEqual([]);
});

it('passes imports that follow the arrows', () => {
  const allowed = check([
    ['renderer/main.ts', 'renderer/shell/a.ts'],
    ['renderer/shell/a.ts', 'renderer/viewer/a.ts'],
    ['renderer/viewer/a.ts', 'renderer/viewer/paint/a.ts'],
    ['renderer/viewer/a.ts', 'renderer/ui/a.ts'],
    ['renderer/ui/a.ts', 'react'],
    ['renderer/ui/a.ts', 'renderer/model/a.ts'],
    ['renderer/model/a.ts', 'zustand/vanilla'],
    ['renderer/model/a.ts', 'common/a.ts'],
    ['main/app/a.ts', 'electron'],
    ['main/app/a.ts', 'main/engine/a.ts'],
    ['main/host/jobs/tune/a.ts', 'main/host/jobs/tune/b.ts'],
    ['main/host/jobs/tune/a.ts', 'main/host/execute/a.ts'],
    ['main/host/execute/a.ts', 'main/opencl/a.ts'],
    ['main/opencl/a.ts', 'node:fs'],
  ]);
  expect(allowed).toEqual({ status: 0, lines: [] });
});
