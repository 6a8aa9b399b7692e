// Checks the source against .dependency-cruiser.js.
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

/** A cycle is told at the arrow that has the fewest imports, which is most likely the new one. */
function* folderCycles(modules) {
  const arrows = siblingArrows(modules);
  const files = new Set(modules.map(({ source }) => source));
  for (const [from, targets] of arrows) {
    for (const [to, imports] of targets) {
      const back = shortestPath(arrows, to, from);
      if (!back || back.every((entry) => files.has(entry))) continue;
      if (back.slice(1).some((entry, i) => arrows.get(back[i]).get(entry).length < imports.length)) continue;
      const more = imports.length > 1 ? ` and ${imports.length - 1} more` : '';
      yield `no-folder-cycle: ${[from, ...back].join(' → ')}, by ${imports[0]}${more}`;
    }
  }
}

const { output } = await cruise(['common', 'main', 'renderer'], { ...config.options, validate: true, ruleSet: config });
const broken = output.summary.violations
  .filter(({ rule }) => rule.name !== 'no-folder-cycle')
  .map(
    ({ rule, from, to, cycle }) => `${rule.name}: ${[from, ...(cycle?.map(({ name }) => name) ?? [to])].join(' → ')}`,
  );

const lines = [...broken, ...folderCycles(output.modules)];
for (const line of lines.sort()) console.log(line);
process.exitCode = lines.length > 0 ? 1 : 0;
