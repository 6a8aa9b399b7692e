/** Compiler options as people copy them from host code or a makefile. */
import { fail } from '../findings/failure.js';

export interface BuildOptions {
  defines: Record<string, string>;
  includeFolders: string[];
  /** Everything but -D and -I, for the driver. */
  others: string[];
}

/** `NAME=VALUE`, or `NAME` alone for 1. */
export function splitDefinition(text: string): [string, string] {
  const at = text.indexOf('=');
  return at < 0 ? [text.trim(), '1'] : [text.slice(0, at).trim(), text.slice(at + 1).trim()];
}

export function checkDefinition(name: string, value: string): void {
  if (/^[A-Za-z_]\w*(\([\w\s,.]*\))?$/.test(name) && !/[\r\n]|\\$|\s-D\s*\w+=(?!=)/.test(value)) return;
  fail('definition-invalid', {
    message: `\`${name}=${value}\` is not one definition: that is a C name with a value on one line.`,
  });
}

const QUOTED = /(["'])(.*?)\1/g;

/** A minus inside brackets or quotes, or after an operator, belongs to a value. */
function hasSeveralOptions(text: string): boolean {
  const outside = text.replace(QUOTED, '0').replace(/\(.*?\)/g, '0');
  return /[\w.]\s+-([DI]|cl-)/.test(outside);
}

/** What is typed where one definition is asked for: `T=unsigned int`, but also `-DA=1 -DB=2` or `A=1, B=2`. */
export function parseDefinitions(typed: string): [string, string][] {
  const text = typed.trim().replace(/^-D\s*/, '');
  if (/^\w+=-?[\w.]+([\s,;]+\w+=-?[\w.]+)+$/.test(text)) return text.split(/[\s,;]+/).map(splitDefinition);
  if (!hasSeveralOptions(text)) return text ? [splitDefinition(text)] : [];
  const { defines, includeFolders, others } = parseBuildOptions(`-D${text}`);
  const stray = [...others, ...includeFolders.map((folder) => `-I${folder}`)];
  if (!stray.length) return Object.entries(defines);
  fail('definition-invalid', {
    message: `In \`${typed}\`, \`${stray.join(' ')}\` is no definition.`,
    fix: 'Give it all as build options, with quotes round a value that has spaces.',
  });
}

/** What is typed where one folder is asked for: a path, perhaps in quotes as file managers copy it, or `-I a -I b`. */
export function parseFolders(typed: string): string[] {
  const parsed = /^(-I|["'])/.test(typed) ? parseBuildOptions(typed.replace(/^(?!-I)/, '-I')) : undefined;
  return parsed ? [...parsed.includeFolders, ...parsed.others] : [typed].filter(Boolean);
}

/** Quotes keep spaces inside a word. */
export const splitWords = (text: string): string[] =>
  (text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(QUOTED, '$2'));

export function parseBuildOptions(text: string): BuildOptions {
  const words = splitWords(text);
  const options: BuildOptions = { defines: {}, includeFolders: [], others: [] };
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    if (!/^-[DI]/.test(word)) {
      options.others.push(word);
      continue;
    }
    const value =
      word.slice(2) ||
      (words.shift() ??
        fail('definition-invalid', {
          message: `The build options end with ${word}, which needs a value.`,
          fix: 'Write it as in -D RADIUS=3 or -I include.',
        }));
    if (word.startsWith('-I')) options.includeFolders.push(value);
    else options.defines = { ...options.defines, ...Object.fromEntries([splitDefinition(value)]) };
  }
  return options;
}
