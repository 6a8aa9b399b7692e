// Opens the window and keeps it in step with the sources: `npm run dev [-- FILE... --inspect --inspect-host]`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { watch } from 'node:fs';
import { join } from 'node:path';
import { context } from 'esbuild';
import { electronArguments, electronPath } from './electron.js';
import { bundles } from './setup/bundles.js';
import { projectCache } from './setup/paths.js';

/** One save can end in several builds, and the window should follow them once. */
const SETTLE_MS = 300;
/** The maps are inline so that none is left behind for a package to pick up. */
const READABLE = { minify: false, sourcemap: 'inline', define: { 'process.env.NODE_ENV': '"development"' } };

/** The builds that are under way or have failed. The window keeps its old code until there are none. */
const unready = new Set();
const due = { reload: false, restart: true };
let app, timer;

function open() {
  const own = [`--user-data-dir=${join(projectCache, 'dev')}`, ...process.argv.slice(2)];
  app = spawn(electronPath(), ['--require', './scripts/dev-remote.cjs', ...electronArguments(own)], {
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  });
  app.on('exit', (status) => (due.restart ? open() : process.exit(status ?? 1)));
  due.restart = due.reload = false;
}

function follow() {
  if (unready.size > 0) return;
  const action = due.restart ? 'restart' : due.reload && 'reload';
  if (!app) return open();
  if (action && app.connected) app.send(action);
  if (action) console.error(`dev: ${action}`);
  due.reload = false;
}

function built(name, action) {
  unready.delete(name);
  due[action] = true;
  clearTimeout(timer);
  timer = setTimeout(follow, SETTLE_MS);
}

async function watchBundle([name, options]) {
  const isPage = options.platform === 'browser';
  function setup(build) {
    build.onStart(() => void unready.add(name));
    build.onEnd(({ errors }) => void (errors.length || built(name, isPage ? 'reload' : 'restart')));
  }
  unready.add(name);
  const plugins = [...(options.plugins ?? []), { name: 'follow', setup }];
  const bundler = await context({ ...options, ...(isPage && READABLE), bundle: true, logLevel: 'warning', plugins });
  await bundler.watch();
}

let compiling = Promise.resolve();
let newest;
function compileAddon() {
  const mine = (newest = Symbol());
  unready.add('addon');
  compiling = compiling.then(async () => {
    if (mine !== newest) return;
    const [status] = await once(spawn(process.execPath, ['scripts/setup.js', 'addon'], { stdio: 'inherit' }), 'exit');
    if (status === 0 && mine === newest) built('addon', 'restart');
  });
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit());
watch('native', { recursive: true }, compileAddon);
watch('kernels', { recursive: true }, () => built('kernels', 'restart'));
await Promise.all(Object.entries(bundles()).map(watchBundle));
