// Checks the source against .dependency-cruiser.js. Arguments narrow the list to the folders that they name.
import { cruise } from 'dependency-cruiser';
import config from '../.dependency-cruiser.js';

/**
 * Each import as an arrow between two entries of one folder: `a/x/f.ts → a/y/z/g.ts` is `a/x → a/y`.
 * dependency-cruiser's own folder rule ends the arrow at `a/y/z`, and so misses cycles through subfolders.
 */
function siblingArrows(modules) {
  const arrows = new Map();
  for (const { source, dependencies } of modules) {
    for (const { resolved } of dependencies) {
      const paths = [source.split('/'), resolved.split('/')];
      const depth = paths[0].findIndex((name, index) => name !== paths[1][index]);
      const [from, to] = paths.map((path) => path.slice(0, depth + 1).join('/'));
      if (!arrows.has(from)) arrows.set(from, new Map());
      arrows.get(from).set(to, [...(arrows.get(from).get(to) ?? []), `${source} → ${resolved}`]);
    }
  }
  return arrows;
}

function shortestPath(arrows, from, to) {
  const paths = new Map([[from, [from]]]);
  for (const [entry, path] of paths) {
    for (const next of arrows.get(entry)?.keys() ?? []) if (!paths.has(next)) paths.set(next, [...path, next]);
  }
  return paths.get(to);
}

function* folderCycles(modules) {
  const arrows = siblingArrows(modules);
  const files = new Set(modules.map(({ source }) => source));
  for (const [from, targets] of arrows) {
    for (const [to, imports] of targets) {
      const back = shortestPath(arrows, to, from);
      if (!back || back.every((entry) => files.has(entry))) continue;
      const more = imports.length > 1 ? ` and ${imports.length - 1} more` : '';
      yield { from, line: `no-folder-cycle: ${[from, ...back].join(' → ')}, by ${imports[0]}${more}` };
    }
  }
}

const { output } = await cruise(['common', 'main', 'renderer'], { ...config.options, validate: true, ruleSet: config });
const broken = output.summary.violations
  .filter(({ rule }) => rule.name !== 'no-folder-cycle')
  .map(({ rule, from, to, cycle }) => ({
    from,
    line: `${rule.name}: ${[from, ...(cycle?.map(({ name }) => name) ?? [to])].join(' → ')}`,
  }));

const folders = process.argv.slice(2).map((folder) => folder.replace(/\/?$/, '/'));
const lines = [...broken, ...folderCycles(output.modules)]
  .filter(({ from }) => folders.length === 0 || folders.some((folder) => `${from}/`.startsWith(folder)))
  .map(({ line }) => line);
for (const line of lines.sort()) console.log(line);
process.exitCode = lines.length > 0 ? 1 : 0;
