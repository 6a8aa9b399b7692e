import { pathsIn } from '../bindings/binding.js';
import { quote, tokenize, unquote } from '../bindings/tokens.js';
import { peekBinding } from '../plan/infer.js';
import type { Project, ProjectStep } from './schema.js';

type Move = (path: string) => string;

function moveBinding(text: string, move: Move): string {
  // A pattern such as {name}_mask.tif names a file beside each input.
  const paths = pathsIn(peekBinding(text)).filter((path) => !path.includes('{'));
  const literals = paths.length
    ? tokenize(text).filter((each) => each.kind === 'string' && paths.includes(unquote(each.text)))
    : [];
  return literals.reduceRight(
    (moved, { column, text: literal }) =>
      moved.slice(0, column - 1) + quote(move(unquote(literal))) + moved.slice(column - 1 + literal.length),
    text,
  );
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
