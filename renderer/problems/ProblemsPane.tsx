import { SEVERITIES } from '../../common/findings/finding.js';
import { currentFindings } from '../model/selectors.js';
import { KeysOf } from '../ui/CommandButton.js';
import { ProblemList } from '../ui/ProblemList.js';
import { SeverityIcon } from '../ui/SeverityIcon.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { LateVerdict } from './LateVerdict.js';
import './problems.css';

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
        No problems. Check (<KeysOf id="run.check" />) looks deeper: for stray reads and writes, races and unwritten
        pixels.
      </p>
    );
  }
  return (
    <>
      <LateVerdict />
      <ProblemList name="Problems" findings={findings} />
    </>
  );
}
