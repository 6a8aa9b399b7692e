/** Shows the margin's figures between the line numbers and the code. Monaco's own margin takes no text. */
import { marginStore, type MarginCell, type MarginRow } from '../model/line-margin.js';
import { follow, getState } from '../model/store.js';
import { editor } from './monaco.js';
import { codeEditor } from './view.js';
import './line-margin.css';

/** In pixels. */
const [CHARACTER, GAP, PLAIN_WIDTH, PLAIN_TOP, HEAD_HEIGHT] = [6.1, 7, 4, 6, 18];

const element = Object.assign(document.createElement('div'), {
  className: 'line-margin',
  role: 'table',
  ariaLabel: 'Figures by line',
});
let shown: { row: MarginRow; element: HTMLElement }[] = [];

function rowElement(cells: MarginCell[], title: string, role: string): HTMLElement {
  const row = Object.assign(document.createElement('div'), { title, role: 'row' });
  row.append(
    ...cells.map(({ text, stands }) =>
      Object.assign(document.createElement('span'), { role, textContent: text, className: stands ? 'warning' : '' }),
    ),
  );
  return row;
}

function position(): void {
  const { decorationsLeft, height } = codeEditor.getLayoutInfo();
  Object.assign(element.style, { left: `${decorationsLeft}px`, height: `${height}px` });
  const ranges = codeEditor.getVisibleRanges();
  for (const { row, element } of shown) {
    element.hidden = !ranges.some(
      ({ startLineNumber, endLineNumber }) => startLineNumber - 1 <= row.line && row.line <= endLineNumber + 1,
    );
    if (!element.hidden)
      element.style.top = `${codeEditor.getTopForLineNumber(row.line) - codeEditor.getScrollTop()}px`;
  }
}

function fill(): void {
  const { margin } = marginStore.getState();
  const rows = margin?.rows.get(getState().document) ?? [];
  if (!rows.length && !shown.length) return;
  const head = rows.length ? margin!.head : [];
  const widths = head.map(
    (title, i) =>
      GAP + Math.ceil(CHARACTER * Math.max(title.length, ...rows.map(({ cells }) => cells[i]!.text.length))),
  );
  const width = widths.reduce((a, b) => a + b, 0) + (rows.length && GAP);
  shown = rows.map((row) => ({ row, element: rowElement(row.cells, row.details, 'cell') }));
  for (const { row, element } of shown) element.style.setProperty('--share', `${100 * row.share}%`);
  const heading = rowElement(
    head.map((text) => ({ text })),
    margin?.about ?? '',
    'columnheader',
  );
  heading.className = 'head';
  element.replaceChildren(...(rows.length ? [heading] : []), ...shown.map((each) => each.element));
  element.style.setProperty('--columns', widths.map((each) => `${each}px`).join(' '));
  element.style.width = `${width}px`;
  element.hidden = !rows.length;
  codeEditor.updateOptions({
    lineDecorationsWidth: PLAIN_WIDTH + width,
    padding: { ...codeEditor.getOption(editor.EditorOption.padding), top: rows.length ? HEAD_HEIGHT + 2 : PLAIN_TOP },
  });
  position();
}

export function showLineMargin(): void {
  element.hidden = true;
  codeEditor.addOverlayWidget({
    getId: () => 'kernelscope.line-margin',
    getDomNode: () => element,
    getPosition: () => null,
  });
  codeEditor.onDidScrollChange(position);
  codeEditor.onDidLayoutChange(position);
  codeEditor.onDidChangeHiddenAreas(position);
  marginStore.subscribe(fill);
  follow(({ document }) => [document], fill);
}
