import { pictureIn } from '../bindings/binding.js';
import { quote, tokenize, unquote } from '../bindings/tokens.js';
import { peekBinding } from '../plan/infer.js';
import type { Project, ProjectStep } from './schema.js';

type Move = (path: string) => string;

function moveBinding(text: string, move: Move): string {
  if (pictureIn(peekBinding(text))?.kind !== 'file') return text;
  const literal = tokenize(text).find(({ kind }) => kind === 'string')!;
  const path = unquote(literal.text);
  // A pattern such as {name}_mask.tif names a file beside each input.
  if (path.includes('{')) return text;
  const start = literal.column - 1;
  return text.slice(0, start) + quote(move(path)) + text.slice(start + literal.text.length);
}

/** The project with every path in it, those of `file(...)` bindings too, replaced. */
export function movePaths(project: Project, move: Move): Project {
  const { input, steps, tabs } = project;
  const moved = (step: ProjectStep): ProjectStep => ({
    ...step,
    file: step.file && move(step.file),
    includeFolders: step.includeFolders?.map(move),
    bindings:
      step.bindings &&
      Object.fromEntries(Object.entries(step.bindings).map(([name, text]) => [name, moveBinding(text, move)])),
  });
  return {
    ...project,
    input: input && { ...input, file: input.file && move(input.file) },
    steps: steps.map(moved),
    tabs: tabs?.map(moved),
  };
}
