/** Findings that lead to their places, with their remedies. */
import { Bug, Paintbrush, Wrench } from 'lucide-react';
import { type MouseEvent } from 'react';
import { flushSync } from 'react-dom';
import { worstFirst, type Finding } from '../../common/findings/finding.js';
import { documentOfFinding, leadsToWorkItem } from '../model/findings.js';
import { nameOf } from '../model/paths.js';
import { getState, setState } from '../model/store.js';
import { execute } from './commands.js';
import { IconButton } from './IconButton.js';
import { sourceEditor, useLayout } from './layout.js';
import { FindingText, Prose } from './FindingText.js';
import { applyRemedy, showPlaceOf } from './remedies.js';
import { useWorkbench } from './use-workbench.js';

const isInStep = (finding: Finding) =>
  getState().steps.some(({ document }) => document === documentOfFinding(finding)?.id);

function placeOf(finding: Finding): string {
  const { file, pass, line, argument, launch } = finding;
  const inHeader = file !== undefined && line !== undefined && !isInStep(finding);
  const lineText = inHeader ? `${nameOf(file)}:${line}` : line && `line ${line}`;
  return [pass, lineText, argument, launch && (launch === 'offset' ? launch : `${launch} size`)]
    .filter(Boolean)
    .join(' · ');
}

async function select(finding: Finding): Promise<void> {
  if (getState().selectedFinding === finding) {
    setState({ selectedFinding: undefined });
    return;
  }
  const { argument, launch, line, column } = finding;
  await showPlaceOf(finding);
  const field = argument ? `binding-${argument}` : launch && `launch-${launch}`;
  setState({ selectedFinding: finding });
  if (field) flushSync(() => useLayout.setState({ settingsPane: 'arguments' }));
  if (field) document.getElementById(field)?.scrollIntoView({ block: 'nearest' });
  if (line !== undefined && documentOfFinding(finding)) sourceEditor.current?.reveal(line, column);
}

function Problem({ finding }: { finding: Finding }) {
  const selected = useWorkbench((state) => state.selectedFinding === finding);
  const { code, pixels, remedy } = finding;
  function debug(event: MouseEvent): void {
    event.stopPropagation();
    setState({ selectedFinding: finding });
    void execute('debug.finding');
  }
  return (
    <li className="problem" data-code={code} aria-current={selected} onClick={() => void select(finding)}>
      <FindingText finding={finding}>
        {remedy && (
          <button
            className="remedy"
            onClick={(event) => {
              event.stopPropagation();
              void applyRemedy(finding);
            }}
          >
            <Wrench />{' '}
            <span>
              <Prose text={remedy.label} />
            </span>
          </button>
        )}
      </FindingText>
      {leadsToWorkItem(finding) && (
        <IconButton icon={Bug} label="Debug it" title="Step through a work-item in which it happens" onClick={debug} />
      )}
      <button className="quiet place" aria-pressed={selected} title={pixels ? `${code}: paint its pixels` : code}>
        {pixels && <Paintbrush />}
        {placeOf(finding) || code}
      </button>
    </li>
  );
}

export function ProblemList({ name, findings }: { name: string; findings: Finding[] }) {
  return (
    <ul className="problems" aria-label={name}>
      {worstFirst(findings).map((finding, index) => (
        <Problem key={index} finding={finding} />
      ))}
    </ul>
  );
}
