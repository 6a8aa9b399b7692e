import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { announce, npm } from './commands.js';
import { manifestOf } from './packages.js';
import { projectCache } from './paths.js';
import { makeIfStale } from './stamps.js';

/** Most installations of Node have its headers, which spares node-gyp a download. */
function localHeaders() {
  const prefix = resolve(process.execPath, '../..');
  return existsSync(join(prefix, 'include/node/node_api.h')) ? { npm_config_nodedir: prefix } : {};
}

export function compileAddon() {
  announce('compiling the OpenCL addon and the recorder');
  npm(['run', '--silent', 'build:addon'], localHeaders());
}

export async function buildAddon() {
  const sources = readdirSync('native', { recursive: true }).filter((name) => /\.(cc|h)$/.test(name));
  const inputs = ['binding.gyp', ...sources.map((name) => join('native', name))];
  const { CXXFLAGS, LDFLAGS } = process.env;
  const { version } = manifestOf('node_modules/node-addon-api');
  const settings = [inputs, process.platform, process.arch, version, CXXFLAGS, LDFLAGS];
  await makeIfStale(join(projectCache, 'addon.json'), settings, () => {
    compileAddon();
    return { inputs, outputs: [manifestOf('.').imports['#addon'], 'build/Release/recorder.node'] };
  });
}
