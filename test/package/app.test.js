// The packaged app, away from the checkout and in the hands of an ordinary user.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeImage } from '../../dist/index.js';
import { ensureDisplay } from '../../scripts/display.js';
import { isRoot } from '../../scripts/setup/commands.js';
import { compiled } from '../capture/programs.js';
import { picture, scratchFolder } from '../engine/engine.js';
import { App } from '../window/app.js';
import { pointKernel } from '../window/samples.js';
import { eventually } from '../window/shared-app.js';

const NOBODY = 65534;
const { folder, write } = scratchFolder();
const installed = join(folder, 'Програми', 'Kernel scope');
const home = join(folder, 'home');
const deb = join(folder, 'deb');
let child, browser, app;
let logged = '';

// electron-builder downloads fpm to make a deb. This takes its place, and keeps the single files and the
// dependencies that it is given.
const FPM = `#!${process.execPath}
const { cpSync, statSync, writeFileSync } = require('node:fs');
const words = process.argv.slice(2);
for (const [from, to] of words.filter((word) => word.includes('=/usr/')).map((word) => word.split('=')))
  if (statSync(from).isFile()) cpSync(from, ${JSON.stringify(deb)} + to);
const after = (flag) => words.filter((_, i) => words[i - 1] === flag).join(', ');
cpSync(after('--after-install'), ${JSON.stringify(join(deb, 'postinst'))});
writeFileSync(${JSON.stringify(join(deb, 'depends'))}, after('-d'));
writeFileSync(after('--package'), '');
`;

function build() {
  const fpm = write('fpm.cjs', FPM);
  chmodSync(fpm, 0o755);
  execFileSync(process.execPath, ['scripts/package.js', '--out', join(folder, 'release'), 'deb'], {
    env: { ...process.env, CUSTOM_FPM_PATH: fpm },
  });
  const unpacked = process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`;
  cpSync(join(folder, 'release', unpacked), installed, { recursive: true });
}

async function start(files) {
  await ensureDisplay();
  mkdirSync(home);
  chmodSync(home, 0o777);
  chmodSync(folder, 0o755);
  // As the deb does, for systems that keep user namespaces from ordinary users.
  if (isRoot) chmodSync(join(installed, 'chrome-sandbox'), 0o4755);
  const { DISPLAY, XAUTHORITY } = process.env;
  child = spawn(join(installed, 'kernelscope-app'), ['--remote-debugging-port=0', '--inspect=0', ...files], {
    cwd: home,
    env: { HOME: home, PATH: '/usr/bin:/bin', LANG: 'C.UTF-8', DISPLAY, XAUTHORITY, ELECTRON_RUN_AS_NODE: '1' },
    ...(isRoot && { uid: NOBODY, gid: NOBODY }),
  });
  const address = await new Promise((resolve, reject) => {
    child.once('exit', () => reject(new Error(`The app ended:\n${logged}`)));
    child.stderr.on('data', (text) => {
      const found = /DevTools listening on (\S+)\n/.exec((logged += text));
      if (found) resolve(found[1]);
    });
  });
  browser = await chromium.connectOverCDP(address);
  const [context] = browser.contexts();
  app = new App({ process: () => child }, context.pages()[0] ?? (await context.waitForEvent('page')), home);
}

beforeAll(async () => {
  build();
  const tiff = join(folder, 'flat.tif');
  await writeImage(tiff, picture(48, 64, { channels: 3, valueAt: (x, y, channel) => 10 + 10 * channel }));
  await start([write('swap.cl', pointKernel('p.xyz = p.zyx;')), tiff]);
}, 600_000);

afterAll(async () => {
  if (child?.kill('SIGKILL')) await once(child, 'close');
});

test('it runs a kernel on a TIFF, both named on its command line', async () => {
  await app.until('Not run');
  await app.page.getByRole('button', { name: 'Run', exact: true }).click();
  await eventually(() => app.colour('after')).toEqual([30, 20, 10]);
  expect(app.errors).toEqual([]);
});

test('it reads a PNG, whose codec lies outside the archive', async () => {
  const png = join(folder, 'flat.png');
  await writeImage(png, picture(48, 64, { channels: 3, valueAt: (x, y, channel) => 70 + channel }));
  await app.drop(png);
  await eventually(() => app.colour('after')).toEqual([72, 71, 70]);
});

test('the library, its headers and the examples are read from the archive', async () => {
  const sample = await app.page.evaluate(() => window.kernelscope.call('holdSample', []));
  expect(sample.value).toMatchObject({ ok: true });
  await app.page.getByRole('button', { name: 'Library', exact: true }).click();
  await app.page.getByRole('combobox', { name: 'Search the library' }).fill('coins');
  await app.page.keyboard.press('Enter');
  await app.page.getByText('24 objects').waitFor({ timeout: 300_000 });
}, 360_000);

test('it captures a program, whose loader finds the recorder outside the archive', async () => {
  await app.page.getByRole('button', { name: 'Capture a Program…' }).click();
  await app.page.getByLabel('Check: run the kernel detectors').uncheck();
  await app.fill('Program', compiled('mirror.c', folder, '-g'));
  await app.page.locator('.capture [data-code=call-failed]').getByText('mirror.c:').waitFor();
  await app.page.getByRole('button', { name: 'Replay' }).click();
  await app.page.getByText('Replayed: 1 of 1 identical').waitFor();
}, 180_000);

test('its page is sandboxed, and belongs to an ordinary user', async () => {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const { id } = processInfo.find(({ type }) => type === 'renderer');
  const status = readFileSync(`/proc/${id}/status`, 'utf8');
  expect(status).toMatch(/^Uid:\s+[1-9]/m);
  expect(status).toMatch(/^Seccomp:\s+2/m);
  const depth = (text) => /^NSpid:.*/m.exec(text)[0].split(/\s+/).length;
  expect(depth(status)).toBeGreaterThan(depth(readFileSync(`/proc/${child.pid}/status`, 'utf8')));
});

test('its fuses are hardened, so that it took neither ELECTRON_RUN_AS_NODE nor --inspect', async () => {
  expect(logged).not.toContain('Debugger listening');
  const { getCurrentFuseWire, FuseV1Options: fuse } = await import('@electron/fuses');
  const [off, on] = [...Buffer.from('01')];
  expect(await getCurrentFuseWire(join(installed, 'kernelscope-app'))).toMatchObject({
    [fuse.RunAsNode]: off,
    [fuse.EnableNodeOptionsEnvironmentVariable]: off,
    [fuse.EnableNodeCliInspectArguments]: off,
    [fuse.GrantFileProtocolExtraPrivileges]: off,
    [fuse.EnableEmbeddedAsarIntegrityValidation]: on,
    [fuse.OnlyLoadAppFromAsar]: on,
  });
});

test('it carries the licences of installed packages, bundled ones and the LGPL parts', () => {
  const licences = readFileSync(join(installed, 'resources/THIRD-PARTY-LICENCES.txt'), 'utf8');
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const name of [...Object.keys(dependencies), 'monaco-editor', 'react-dom', '@radix-ui/react-menu'])
    expect(licences).toContain(`=\n${name} `);
  expect(licences).toMatch(/libvips \d[^]*GNU LESSER GENERAL PUBLIC LICENSE[^]*GNU GENERAL PUBLIC LICENSE/);
  expect(licences).not.toMatch(/^vitest /m);
});

test('the deb gets a desktop entry, an icon, and the types of kernels and projects', () => {
  const shared = (path) => readFileSync(join(deb, 'usr/share', path), 'latin1');
  const entry = shared('applications/kernelscope-app.desktop');
  expect(entry).toContain('Exec=/opt/Kernelscope/kernelscope-app %F\n');
  expect(entry).toMatch(/^MimeType=.*text\/x-opencl-src;.*application\/x-kernelscope-project;/m);
  expect(shared(`icons/hicolor/512x512/apps/${/^Icon=(.*)/m.exec(entry)[1]}.png`)).toMatch(/^\x89PNG/);
  expect(shared('mime/packages/kernelscope-app.xml')).toMatch(/"\*\.cl"[^]*"\*\.kernelscope\.json"/);
});

test('the deb depends on the libraries that Electron opens, and always readies the sandbox helper', () => {
  const control = (name) => readFileSync(join(deb, name), 'utf8');
  expect(control('depends').split(', ')).toEqual(expect.arrayContaining(['libnss3', 'libudev1', 'libx11-xcb1']));
  expect(control('postinst')).toMatch(/^folder='\/opt\/Kernelscope'$[^]*^chmod 4755 "\$folder\/chrome-sandbox"$/m);
});
