import type { FindingCode } from '../../findings/catalogue.js';
import { error, type Finding, type Severity } from '../../findings/finding.js';
import { remedyOf } from '../edits.js';
import { lintKernel } from '../lint/lint.js';
import type { Source } from '../read.js';
import { looksQuoted, unquoteSource } from '../unquote.js';
import { readLog, type Entry } from './entries.js';
import { adviseOnError } from './errors.js';
import { Site, type Advice } from './site.js';
import { adviseOnTypography } from './typography.js';

const MAX_ENTRIES = 100;

/** PoCL says this of every wide vector on a processor without AVX-512. A kernel is linked to nothing that it affects. */
const OF_THE_PROCESSOR = /^AVX vector .* changes the ABI/;

type Rule = [pattern: RegExp, fix: string, code?: FindingCode];

/** Only those of the compiler's warnings that mean wrong results stay warnings. */
const WARNINGS: Rule[] = [
  [
    /(?:is|may be) uninitialized|is used uninitialized/,
    'Give the variable a value where it is declared.',
    'read-before-written',
  ],
  [
    /does not return a value|control (?:reaches|may reach) end|should return a value/,
    'Return a value on every path through the function.',
  ],
  [
    /^array index .* (?:past the end|before the beginning)/,
    'An array of N elements has the indices 0 to N - 1.',
    'array-index-out-of-bounds',
  ],
  [/(?:division|remainder) by zero/, 'Divide by something other than 0.', 'division-by-zero'],
  [/has lower precedence than [=!<>]/, 'Put brackets around the part that should be computed first.'],
  [/comparison result unused/, 'To assign, write = in place of ==.'],
  [/^if statement has empty body|loop has empty body/, 'Remove the semicolon after the condition.'],
  [/address of stack memory/, 'Return the value itself, or fill an array that the caller passes.'],
  [
    /incompatible (?:integer to pointer|pointer to integer)/,
    'Index the pointer to get a value, or take the address with &.',
  ],
  [/^excess elements/, 'Make the array as long as its list of values.'],
];

const NOTES: Rule[] = [
  [
    /^incompatible pointer types/,
    'The bytes are read as the other type, not converted. Use the same element type, or cast if that is meant.',
  ],
  [/assignment as a condition/, 'To compare, write ==. If the assignment is meant, put brackets around it.'],
  [
    /^format|conversion specifier|'%' conversions|data argument|length modifier/,
    'Make each conversion fit its argument: %d for int, %lu for size_t, %f for float, %v4hlf for float4.',
    'printf-format',
  ],
  [
    /comparison of .* is always/,
    'If the value can lie outside that type’s range, keep it in an int.',
    'comparison-always-same',
  ],
  [
    /comma operator|expression result unused/,
    'A vector needs its type in front, as in (int2)(x, y).',
    'comma-expression',
  ],
  [/changes value from/, 'Use a type that holds the value, or cast if that is meant.', 'fraction-lost'],
  [/double precision constant/, 'Write float numbers with the suffix f.'],
];

/** Clang takes a `local` variable for private, and so for unset where another work-item sets it. */
function isSetByAnother(warning: string, { syntax }: Source): boolean {
  const [, name] = /^variable '(\w+)' .*uninitialized/.exec(warning) ?? [];
  const named = syntax.unit.variables.filter((each) => each.name === name);
  return named.length > 0 && named.every(({ space }) => space === 'local');
}

function adviseOnWarning(site: Site): Advice & { severity: Severity } {
  const { text } = site.entry;
  if (text.startsWith('implicit declaration')) return { severity: 'note', ...adviseOnError(site) };
  const typography = /unicode/i.test(text) ? adviseOnTypography(site) : undefined;
  const [warned, noted] = [WARNINGS, NOTES].map((rules) => rules.find(([pattern]) => pattern.test(text)));
  const [, fix = 'Nothing, if the code is as you mean it.', code = 'compiler-warning'] = warned ?? noted ?? [];
  return { severity: warned ? 'warning' : 'note', code, fix, ...typography };
}

function explainEntry(entry: Entry, source: Source): Finding {
  const site = new Site(source, entry);
  const {
    severity,
    code = 'build-error',
    message,
    repair,
    ...advice
  } = entry.isError ? { severity: 'error' as const, ...adviseOnError(site) } : adviseOnWarning(site);
  const { place, definition, text } = entry;
  const label =
    definition?.file === place?.file
      ? ''
      : ` of ${source.syntax.files.find(({ file }) => file === definition?.file)?.label}`;
  const origin =
    definition && (label || definition.line !== place?.line)
      ? ` It comes from the macro on line ${definition.line}${label}.`
      : '';
  const sentence =
    message ?? `${text.charAt(0).toUpperCase()}${text.slice(1).replace(/[.?]?$/, (mark) => mark || '.')}`;
  return {
    severity,
    code,
    message: sentence + origin,
    ...place,
    ...remedyOf(repair, source.syntax.files[0]?.file),
    ...advice,
  };
}

function quotedFinding(source: Source): Finding | undefined {
  const { text = '', file } = source.syntax.files[0] ?? {};
  if (!looksQuoted(text)) return undefined;
  const lines = text.split('\n');
  const edit = {
    line: 1,
    column: 1,
    endLine: lines.length,
    endColumn: (lines.at(-1)?.length ?? 0) + 1,
    text: unquoteSource(text),
  };
  return error('source-is-quoted', {
    ...(file === undefined ? {} : { file }),
    line: 1,
    message: 'The kernel is still inside the string literals of its host program.',
    remedy: { kind: 'edit', label: 'Unquote the source', edits: [edit] },
  });
}

/** A missing type breaks each declaration that it starts, and then each use of what was declared. */
function withoutSequels(findings: Finding[], { syntax }: Source): Finding[] {
  const definedBy = ({ remedy }: Finding) => (remedy?.kind === 'define' ? [remedy.name] : []);
  const isMissing = ({ code }: Finding) => code === 'definition-missing';
  const missing = new Set(findings.filter(isMissing).flatMap(definedBy));
  if (!missing.size) return findings;
  const declared = syntax.unit.tokens.filter(
    ({ kind }, at) => kind === 'name' && missing.has(syntax.unit.tokens[at - 1]?.text ?? ''),
  );
  const isSequel = ({ file, line, message }: Finding) =>
    declared.some(
      (token) => (token.file === file && token.line === line) || message.startsWith(`${token.text} is not declared`),
    );
  return findings.filter((finding) => isMissing(finding) || !isSequel(finding));
}

/**
 * Turns the log of building `source.driverText`, below so many other lines, into findings at the user's lines.
 * A failed build always gives an error, and a successful one never does.
 * What `lintKernel` reports is left out, so the two lists can be joined.
 */
export function explainBuildLog(log: string, source: Source, built: boolean, linesAbove = 0): Finding[] {
  const quoted = built ? undefined : quotedFinding(source);
  if (quoted) return [quoted];
  const entries = readLog(log, source, linesAbove).filter(({ isError, place, text }) =>
    isError ? !built : place && !OF_THE_PROCESSOR.test(text) && !isSetByAnother(text, source),
  );
  const linted = built && entries.length > 0 ? source.kernels.flatMap(({ name }) => lintKernel(source, name)) : [];
  const findings = new Map<string, Finding>();
  for (const entry of entries.sort((a, b) => Number(b.isError) - Number(a.isError)).slice(0, MAX_ENTRIES)) {
    const finding = explainEntry(entry, source);
    const { code, file, line, message, severity } = finding;
    if (linted.some((other) => other.code === code && other.file === file && other.line === line)) continue;
    const isOneCause = ['definition-missing', 'not-opencl-c', 'typographic-characters', 'double-unsupported'].includes(
      code,
    );
    const cause = code === 'definition-missing' && finding.remedy ? finding.fix : message;
    const key = isOneCause ? `${severity} ${cause}` : `${file} ${line} ${message}`;
    if (!findings.has(key)) findings.set(key, finding);
  }
  if (built || entries.some(({ isError }) => isError)) return withoutSequels([...findings.values()], source);
  const said = log.trim().slice(0, 500);
  const unexplained = error('build-error', {
    message: said
      ? `The driver did not build the source. It says: ${said}`
      : 'The driver did not build the source, and gave no reason.',
    fix: 'Check the build options and definitions, and that the driver can write its temporary files (a full disk, ulimit -f). Or build on another device, whose compiler may say more.',
  });
  return [unexplained, ...findings.values()];
}
