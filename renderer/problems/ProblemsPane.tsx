import { Paintbrush, Wrench } from 'lucide-react';
import { flushSync } from 'react-dom';
import type { Finding } from '../../common/findings/finding.js';
import { keysLabel } from '../commands/shortcuts.js';
import { revealPlace } from '../editor/view.js';
import { nameOf } from '../files/input.js';
import { documentOfFinding } from '../passes/selection.js';
import { runCommands } from '../run/commands.js';
import { currentFindings, useWorkbench } from '../store.js';
import { Prose } from '../ui/Prose.js';
import { SeverityIcon } from '../ui/SeverityIcon.js';
import { SEVERITIES, worstFirst } from './order.js';
import './problems.css';
import { applyRemedy, showPlaceOf } from './remedy.js';

const isInStep = (finding: Finding) =>
  useWorkbench.getState().steps.some(({ document }) => document === documentOfFinding(finding)?.id);

function placeOf(finding: Finding): string {
  const { file, pass, line, argument, launch } = finding;
  const inHeader = file !== undefined && line !== undefined && !isInStep(finding);
  const lineText = inHeader ? `${nameOf(file)}:${line}` : line && `line ${line}`;
  return [pass, lineText, argument, launch && (launch === 'offset' ? launch : `${launch} size`)]
    .filter(Boolean)
    .join(' · ');
}

async function select(finding: Finding): Promise<void> {
  if (useWorkbench.getState().selectedFinding === finding) {
    useWorkbench.setState({ selectedFinding: undefined });
    return;
  }
  const { argument, launch, line, column } = finding;
  await showPlaceOf(finding);
  const field = argument ? `binding-${argument}` : launch && `launch-${launch}`;
  flushSync(() => useWorkbench.setState({ selectedFinding: finding, ...(field && { settingsPane: 'arguments' }) }));
  if (field) document.getElementById(field)?.scrollIntoView({ block: 'nearest' });
  if (line !== undefined && documentOfFinding(finding)) revealPlace(line, column);
}

function Problem({ finding }: { finding: Finding }) {
  const selected = useWorkbench((state) => state.selectedFinding === finding);
  const { severity, code, message, fix, count = 1, pixels, remedy } = finding;
  return (
    <li className="problem" data-code={code} aria-current={selected} onClick={() => void select(finding)}>
      <SeverityIcon severity={severity} />
      <div className="words">
        <Prose text={message} />
        <div className="muted">
          <Prose text={fix} />
        </div>
        {remedy && (
          <button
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
      </div>
      {count > 1 && <span className={`chip ${severity}`}>× {count.toLocaleString('en')}</span>}
      <button className="quiet place" aria-pressed={selected} title={pixels ? `${code}: paint its pixels` : code}>
        {pixels && <Paintbrush />}
        {placeOf(finding) || code}
      </button>
    </li>
  );
}

export function ProblemCounts() {
  const findings = useWorkbench(currentFindings);
  return SEVERITIES.map((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return (
      length > 0 && (
        <span key={severity} className={`chip ${severity}`}>
          <SeverityIcon severity={severity} />
          {length}
        </span>
      )
    );
  });
}

export function ProblemsPane() {
  const findings = useWorkbench(currentFindings);
  const isVerdictLate = useWorkbench((state) => state.lateVerdict !== undefined);
  if (!findings.length && !isVerdictLate) {
    return (
      <p className="empty">
        <span>
          No problems. Check (<kbd>{keysLabel(runCommands.check.keys)}</kbd>) looks deeper: for stray reads and writes,
          races and unwritten pixels.
        </span>
      </p>
    );
  }
  return <ProblemList name="Problems" findings={findings} />;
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
