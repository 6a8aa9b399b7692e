import type { Finding } from '../../common/findings/finding.js';
import { MessageAndFix } from '../ui/Prose.js';
import { SeverityIcon } from '../ui/SeverityIcon.js';

const MOST_SHOWN = 200;

export function FindingList({ findings }: { findings: Finding[] }) {
  if (!findings.length) return null;
  return (
    <ul className="batch-findings" aria-label="Findings" aria-live="polite">
      {findings.slice(0, MOST_SHOWN).map(({ severity, message, fix, count = 1 }, index) => (
        <li key={index}>
          <SeverityIcon severity={severity} />
          <div>
            <MessageAndFix message={count > 1 ? `${message} (${count} times)` : message} fix={fix} />
          </div>
        </li>
      ))}
      {findings.length > MOST_SHOWN && <li className="muted">And {findings.length - MOST_SHOWN} more.</li>}
    </ul>
  );
}
