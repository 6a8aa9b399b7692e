import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { announce, SetupError } from './commands.js';
import { manifestOf } from './packages.js';
import { projectCache } from './paths.js';
import { makeIfStale, stampedFiles } from './stamps.js';

/** Finding and loading their hundreds of files would be half of the time that each process takes to start. */
const BUNDLED = [
  'atomically',
  'birpc',
  'commander',
  'csv-parse',
  'csv-stringify',
  'fzstd',
  'jsonc-parser',
  'lru-cache',
  'p-limit',
  'zod',
];

const withDependencies = (name) => [
  name,
  ...Object.keys(manifestOf(`node_modules/${name}`).dependencies ?? {}).flatMap(withDependencies),
];

function licenceOf(name) {
  const file = readdirSync(`node_modules/${name}`).find((each) => /^licen[cs]e/i.test(each));
  return `${name}:\n${readFileSync(`node_modules/${name}/${file}`, 'utf8')}`;
}

/** esbuild's options for each bundle. They share no chunks, so an edit rebuilds only the bundles that hold it. */
export function bundles() {
  const { dependencies, bin } = manifestOf('.');
  const licences = [...new Set(BUNDLED.flatMap(withDependencies))].map(licenceOf);
  const node = (entry, outfile, options) => ({
    entryPoints: [entry],
    outfile,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    sourcemap: true,
    // The CommonJS build of jsonc-parser hides its own files from a bundler.
    mainFields: ['module', 'main'],
    loader: { '.h': 'text', '.hpp': 'text', '.py': 'text' },
    external: ['electron', ...Object.keys(dependencies).filter((name) => !BUNDLED.includes(name))],
    footer: { js: `/*! May hold:\n${licences.join('\n')}*/` },
    ...options,
  });
  // Node loads these sooner than modules, and only these can be loaded from bytecode.
  const script = (entry, name) =>
    node(entry, `dist/${name}.cjs`, { format: 'cjs', define: { 'import.meta.url': '__filename' } });
  const browser = { platform: 'browser', target: 'chrome140', minify: true, outdir: 'dist/renderer' };
  return {
    cli: node('main/cli/main.ts', bin.kernelscope, { banner: { js: '#!/usr/bin/env node' }, footer: {} }),
    commands: script('main/cli/commands.ts', 'commands'),
    library: node('main/index.ts', 'dist/index.js'),
    host: script('main/host/main.ts', 'host'),
    'start-host': { ...script('main/host/start.ts', 'start-host'), footer: {} },
    'image-worker': script('main/images/worker.ts', 'image-worker'),
    app: node('main/app/main.ts', 'dist/app.js'),
    'capture-thread': node('main/app/capture-thread.ts', 'dist/capture-thread.js'),
    // A sandboxed preload script is CommonJS, and can require nothing but Electron.
    preload: node('main/app/preload.ts', 'dist/preload.cjs', {
      format: 'cjs',
      external: ['electron'],
      footer: {},
      sourcemap: false,
    }),
    renderer: {
      ...browser,
      entryPoints: ['renderer/main.tsx', 'renderer/index.html'],
      format: 'esm',
      jsx: 'automatic',
      define: { 'process.env.NODE_ENV': '"production"' },
      loader: {
        '.html': 'copy',
        '.ttf': 'file',
        '.woff2': 'file',
        '.wasm': 'file',
        '.png': 'dataurl',
        '.svg': 'dataurl',
      },
    },
    'inbox-worker': { ...browser, entryPoints: ['renderer/model/view/inbox.worker.ts'], format: 'iife' },
    'editor-worker': {
      ...browser,
      entryPoints: ['node_modules/monaco-editor/esm/vs/editor/editor.worker.js'],
      format: 'iife',
    },
  };
}

async function bundle(name, options) {
  announce(`bundling ${name}`);
  const { build } = await import('esbuild');
  const { metafile } = await build({ ...options, bundle: true, metafile: true, logLevel: 'warning' });
  if (options.banner?.js.startsWith('#!')) chmodSync(options.outfile, 0o755);
  return {
    inputs: [
      ...Object.keys(metafile.inputs).map((file) => file.replace(/\?raw$/, '')),
      'tsconfig.json',
      'package-lock.json',
    ],
    outputs: Object.keys(metafile.outputs),
  };
}

const stampOf = (name) => join(projectCache, `bundle-${name}.json`);

/** What the bundles were last made from, and into. */
export const bundledFiles = () => Object.keys(bundles()).flatMap((name) => stampedFiles(stampOf(name)));

export async function buildBundles() {
  const results = await Promise.allSettled(
    Object.entries(bundles()).map(([name, options]) =>
      makeIfStale(stampOf(name), options, () => bundle(name, options)),
    ),
  );
  const failed = results.find((result) => result.status === 'rejected');
  // esbuild has printed the errors that it lists.
  if (failed) throw failed.reason.errors ? new SetupError('The sources have the errors above.') : failed.reason;
}
