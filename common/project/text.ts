/** A project as the text of its file. */
import { findNodeAtLocation, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import type { z } from 'zod';
import type { FindingCode } from '../findings/catalogue.js';
import { Failure } from '../findings/failure.js';
import { error } from '../findings/finding.js';
import { anyProjectSchema } from './migrate.js';
import { PROJECT_VERSION, projectSchema, type Project } from './schema.js';

interface Fault {
  offset: number;
  cause: string;
}

const MOST_FAULTS = 5;

const SYNTAX_CAUSES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'this is not JSON, whose names and texts stand in double quotes',
  InvalidCommentToken: 'JSON has no comments',
  InvalidEscapeCharacter: 'a backslash must be doubled; in a path, write /',
  PropertyNameExpected: 'a name in quotes should come here, or the comma before should go',
  ValueExpected: 'a value should come here',
  ColonExpected: 'a colon is missing',
  CommaExpected: 'a comma is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is more after the project has ended',
  UnexpectedEndOfString: 'a quote is never closed',
};

/** JSON readers keep the last of two equal names without a word, and a merge can leave two. */
function repeatedNames({ type, children = [] }: Node): Fault[] {
  const seen = new Set<unknown>();
  return children.flatMap((child) => {
    const name: unknown = child.children?.[0]?.value;
    const repeats = type === 'object' && seen.size === seen.add(name).size;
    return repeats ? { offset: child.offset, cause: `"${String(name)}" is given twice` } : repeatedNames(child);
  });
}

const pathText = (path: (string | number)[]): string =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index ? `.${key}` : key)).join('') || 'the project';

function faultsOf(issue: z.core.$ZodIssue, tree: Node): Fault[] {
  const path = issue.path as (string | number)[];
  const offsetOf = (at: typeof path): number => findNodeAtLocation(tree, at)?.offset ?? offsetOf(at.slice(0, -1));
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      offset: findNodeAtLocation(tree, [...path, key])?.parent?.offset ?? offsetOf(path),
      cause: `${pathText(path)} has no field "${key}"`,
    }));
  }
  // The schema's own messages continue a sentence; zod's are sentences that start with a kind of fault.
  const wrong = issue.message.replace(/^[A-Z][^:]*:/, 'is wrong:');
  const cause = `${pathText(path)} ${findNodeAtLocation(tree, path) ? wrong : 'is missing'}`;
  return [{ offset: offsetOf(path), cause }];
}

/** `file` names the text in findings. */
export function parseProject(text: string, file: string): Project {
  const refusal = (code: FindingCode, fix: string, faults: Fault[]) =>
    new Failure(
      faults.slice(0, MOST_FAULTS).map(({ offset, cause }) => {
        const lines = text.slice(0, offset).split(/\r\n?|\n/);
        const [line, column] = [lines.length, lines.at(-1)!.length + 1];
        return error(code, { message: `Cannot open ${file}: on line ${line}, ${cause}.`, fix, file, line, column });
      }),
    );
  const invalid = (faults: Fault[]) => refusal('project-invalid', 'Mend that line in a text editor.', faults);

  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true });
  const [broken] = errors;
  if (broken || !tree) {
    const cause = broken && SYNTAX_CAUSES[printParseErrorCode(broken.error)];
    throw invalid([{ offset: broken?.offset ?? 0, cause: cause ?? 'this is not valid JSON' }]);
  }

  const version = findNodeAtLocation(tree, ['version']);
  if (version?.type === 'number' && version.value > PROJECT_VERSION) {
    const cause = `its format version is ${version.value}, and this Kernelscope reads up to version ${PROJECT_VERSION}`;
    throw refusal('project-too-new', 'Open it in a newer Kernelscope.', [{ offset: version.offset, cause }]);
  }

  const parsed = anyProjectSchema.safeParse(JSON.parse(text));
  const faults = [...repeatedNames(tree), ...(parsed.error?.issues.flatMap((issue) => faultsOf(issue, tree)) ?? [])];
  if (!parsed.success || faults.length) throw invalid(faults);
  return parsed.data;
}

export const isBlank = (value: unknown): boolean =>
  value === undefined || (typeof value === 'object' && value !== null && Object.values(value).every(isBlank));

const BY_NAME = new Set(['bindings', 'defines', 'launches', 'tuned']);

/** One value a line, in a fixed order and without what is empty, so that a change makes a small diff. */
export function printProject(project: Project): string {
  const steps = project.steps.map((step) => ({
    ...step,
    enabled: step.enabled === false ? false : undefined,
    buildOptions: step.buildOptions || undefined,
  }));
  const tidy = (key: string, value: unknown) => {
    if (isBlank(value)) return undefined;
    if (!BY_NAME.has(key) || typeof value !== 'object') return value;
    return Object.fromEntries(Object.entries(value!).sort(([a], [b]) => (a < b ? -1 : 1)));
  };
  return `${JSON.stringify(projectSchema.parse({ ...project, steps }), tidy, 2)}\n`;
}
