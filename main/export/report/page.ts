/** A page that needs no other file, runs no script, and prints on A4 or Letter. */
import { element, type Content, type Markup } from '../../../common/charts/markup.js';

const STYLE = `
:root { color-scheme: light dark; --surface: #fff; --text: #1f2329; --muted: #626a76; --border: #dcdfe4;
  --border-strong: #c0c5cd; --hover: #1f232910; --accent: #0b68cb; --error: #c62f2f; --warning: #966300; --good: #1a7f45; --linked: #0b68cb26; }
@media screen and (prefers-color-scheme: dark) {
  :root { --surface: #1b1d21; --text: #dadde3; --muted: #939ba8; --border: #31353c; --border-strong: #474d57;
    --hover: #ffffff12; --accent: #5aa7f7; --error: #f47c78; --warning: #e2b34f; --good: #62c58b; --linked: #5aa7f733; }
}
body { max-width: 860px; margin: 32px auto; padding: 0 20px; background: var(--surface); color: var(--text);
  font: 13px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums; print-color-adjust: exact; }
h1 { margin: 0; font-size: 22px; overflow-wrap: anywhere; }
h2 { margin: 28px 0 10px; border-bottom: 1px solid var(--border); font-size: 15px; }
h3 { margin: 16px 0 4px; font-size: 13px; }
h2, h3 { break-after: avoid; }
p { margin: 8px 0; }
header p, figcaption, th, dt, .muted { color: var(--muted); }
.lead { font-size: 15px; }
table { margin: 8px 0; border-collapse: collapse; }
th, td { padding: 2px 14px 2px 0; border-bottom: 1px solid var(--border); text-align: right; vertical-align: top; white-space: nowrap; }
th { font-weight: 500; }
.words { text-align: left; white-space: normal; overflow-wrap: anywhere; min-width: 7ch; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 1px 16px; margin: 8px 0; }
dd { margin: 0; }
.abreast { display: flex; flex-wrap: wrap; gap: 8px 20px; }
figure { margin: 8px 0; max-width: 100%; }
.pictures { display: grid; grid-template-columns: 1fr 1fr; gap: 20px; }
img { width: 100%; height: auto; max-height: 360px; object-fit: contain; object-position: left; }
svg { display: block; max-width: 100%; height: auto; white-space: pre; }
tr, figure, li, dl, p { break-inside: avoid; }
ul { padding: 0; list-style: none; }
li { margin: 8px 0; overflow-wrap: anywhere; }
.error { color: var(--error); } .warning { color: var(--warning); } .note { color: var(--accent); }
pre { margin: 0; font: 11px/1.45 ui-monospace, 'DejaVu Sans Mono', Consolas, monospace; white-space: pre-wrap;
  overflow-wrap: anywhere; tab-size: 4; counter-reset: line; }
pre span { display: block; padding-left: 6ch; text-indent: -6ch; }
pre span::before { display: inline-block; width: 4ch; margin-right: 2ch; text-indent: 0; text-align: right;
  color: var(--muted); counter-increment: line; content: counter(line); }
.by-line { display: flex; flex-wrap: wrap; gap: 0 20px; align-items: start; }
.by-line > * { flex: 3 1 700px; min-width: 0; }
.by-line > figure { flex: 2 1 400px; break-inside: auto; }
.by-line table { width: 100%; }
.by-line td { padding: 0 10px 0 0; border: 0; font-size: 12px; line-height: 18px; }
.by-line .code, .by-line .memory { text-align: left; }
.by-line td.memory { white-space: normal; min-width: 15ch; }
.by-line td.code { width: 60%; font: 11px/18px ui-monospace, 'DejaVu Sans Mono', Consolas, monospace; white-space: pre-wrap;
  overflow-wrap: anywhere; tab-size: 2; }
.listing-view td.code { width: 100%; }
.number { color: var(--muted); }
.cost { min-width: 76px; }
meter { float: left; width: 38px; margin-top: 5px; height: 8px; }
meter::-webkit-meter-bar { height: 8px; border: 0; border-radius: 0; background: var(--hover); }
meter::-webkit-meter-optimum-value { background: var(--accent); }
meter::-moz-meter-bar { background: var(--accent); }
@media screen {
  section:not(:has(.by-line)), .by-line > div { overflow-x: auto; }
  .by-line > figure > div { max-height: 480px; overflow: auto; }
}
@media screen and (min-width: 1260px) { .by-line { margin-inline: max(-280px, 450px - 50vw); } }
@page { margin: 16mm; }
@media print { :root { color-scheme: light; } body { margin: 0; padding: 0; font-size: 11px; } }
`;

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";
const VOID_TAGS = new Set(['img', 'meta']);

const escaped = (text: string): string => text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function printed(node: Markup | string): string {
  if (typeof node === 'string') return escaped(node);
  const attributes = Object.entries(node.attributes).map(([name, value]) =>
    value === undefined ? '' : ` ${name}="${escaped(String(value))}"`,
  );
  const start = `<${node.tag}${attributes.join('')}>`;
  return VOID_TAGS.has(node.tag) ? start : `${start}${node.children.map(printed).join('')}</${node.tag}>`;
}

export function page(title: string, about: string, content: Content): string {
  return [
    '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    printed(element('title', {}, `${title} · Kernelscope report`)),
    `<style>${STYLE}</style>\n</head>\n<body>`,
    printed(element('header', {}, element('h1', {}, title), element('p', {}, about))),
    ...element('body', {}, content).children.map(printed),
    '</body>\n</html>\n',
  ].join('\n');
}
