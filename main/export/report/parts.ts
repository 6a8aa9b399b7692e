/** What the web pages are made of. A part without content is left out. */
import { basename } from 'node:path';
import { element, type Content } from '../../../common/charts/markup.js';
import type { Finding } from '../../../common/findings/finding.js';

export const paragraph = (text: string | undefined, style?: string): Content =>
  text && element('p', { class: style }, text);

export const muted = (text: string): Content => element('div', { class: 'muted' }, text);

export function section(title: string, ...content: Content[]): Content {
  const { children } = element('section', {}, content);
  return children.length > 0 && element('section', {}, element('h2', {}, title), children);
}

export const figure = (caption: string, content: Content): Content =>
  content && element('figure', {}, element('figcaption', {}, caption), content);

export const placeOf = ({ file, line }: { file?: string; line?: number } = {}): string =>
  line ? `${file ? `${basename(file)}:` : 'line '}${line}` : '';

function findingItem(finding: Finding): Content {
  const { severity, code, message, fix, pass, calls = [] } = finding;
  return element(
    'li',
    {},
    element('b', { class: severity }, `${severity}: `),
    message,
    muted(`${fix} (${[pass, placeOf(finding), code].filter(Boolean).join(' · ')})`),
    calls.map((each) => muted(`${placeOf(each)} ${each.name}, call ${each.call}: ${each.role}`)),
  );
}

export const findingsSection = (findings: Finding[]): Content =>
  section('Findings', findings.length ? element('ul', {}, findings.map(findingItem)) : paragraph('None.'));
