import type { TextTable } from '../profile/tables.js';
import { element, type Markup } from './markup.js';

/** `marking` gives the attributes of each row of the body. */
export function tableMarkup({ head, rows, words }: TextTable, marking?: (row: number) => Markup['attributes']): Markup {
  const cellsOf = (tag: string, texts: string[]) =>
    texts.map((text, i) => element(tag, { class: words.includes(i) ? 'words' : undefined }, text));
  const top = element('tr', {}, cellsOf('th', head));
  const body = rows.map((texts, row) => element('tr', marking?.(row), cellsOf('td', texts)));
  return element('table', { class: 'figures' }, element('thead', {}, top), element('tbody', {}, body));
}
