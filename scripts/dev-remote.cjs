// Loaded into Electron's main process by dev.js, so that the app itself holds nothing for development.
const { app, BrowserWindow, utilityProcess } = require('electron');

// The app would take this file for one that it is to open.
process.argv.splice(process.argv.indexOf('--require'), 2);
process.on('disconnect', () => app.exit());
process.on('message', (action) => {
  if (action === 'restart') app.exit();
  else for (const window of BrowserWindow.getAllWindows()) window.webContents.reloadIgnoringCache();
});
app.on('web-contents-created', (_, page) =>
  page.on('before-input-event', (_, { type, key }) => type === 'keyDown' && key === 'F12' && page.toggleDevTools()),
);

// A utility process opens its inspector by a flag only, not on a signal as Node does.
const { fork } = utilityProcess;
utilityProcess.fork = (script, args, options) => {
  const isInspected = app.commandLine.hasSwitch('inspect-host') && options.serviceName.includes('workbench');
  const host = fork(script, args, { ...options, execArgv: isInspected ? ['--inspect=9230'] : [] });
  host.stderr.on('data', (text) => process.stderr.write(text));
  return host.once('spawn', () => console.error(`dev: ${options.serviceName} is process ${host.pid}`));
};
