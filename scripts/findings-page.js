// The text of docs/findings.md.

const INTRODUCTION = `# Findings

<!-- Written by \`npm run docs:findings\` from common/findings/codes. -->

Each code stands here with its meaning and then its fix. A finding's own message gives the particulars, and
[Checking](checking.md) says when each kind is looked for.`;

/** Outside backticks, C's operators would be taken for Markdown. */
const escaped = (text) => text.replace(/`[^`]*`|[*<[\\]|\b_/g, (found) => (found.length > 1 ? found : `\\${found}`));

function section([area, codes]) {
  const items = Object.keys(codes)
    .sort()
    .map((code) => `- \`${code}\`: ${escaped(`${codes[code].meaning} ${codes[code].fix}`)}`);
  return `## ${area}\n\n${items.join('\n')}`;
}

export const findingsPage = (catalogue) =>
  `${[INTRODUCTION, ...Object.entries(catalogue).map(section)].join('\n\n')}\n`;
