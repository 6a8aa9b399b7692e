import type { ReactNode } from 'react';
import type { Finding } from '../../common/findings/finding.js';
import { SeverityIcon } from './SeverityIcon.js';
import './problem-list.css';

const MOST_LISTED = 200;

/** As much of a finding as is to be shown. */
export type Told = Pick<Finding, 'message'> & Partial<Finding>;

/** A finding's words, with what stands between backticks set as code. */
export function Prose({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

/** For a row of the class `problem`. `children` go under the words. */
export function FindingText({ finding, children }: { finding: Told; children?: ReactNode }) {
  const { severity = 'error', message, fix = '', count = 1 } = finding;
  return (
    <>
      <SeverityIcon severity={severity} />
      <div className="words">
        <Prose text={message} />
        <div className="muted">
          <Prose text={fix === 'Nothing.' ? '' : fix} />
        </div>
        {children}
      </div>
      {count > 1 && <span className={`chip ${severity}`}>× {count.toLocaleString('en')}</span>}
    </>
  );
}

/** In a dialog, where they lead nowhere. */
export function FindingList({ findings }: { findings: Told[] }) {
  if (!findings.length) return null;
  return (
    <ul className="finding-list" aria-label="Findings" aria-live="polite">
      {findings.slice(0, MOST_LISTED).map((finding, index) => (
        <li key={index} className="problem">
          <FindingText finding={finding} />
        </li>
      ))}
      {findings.length > MOST_LISTED && <li className="muted">And {findings.length - MOST_LISTED} more.</li>}
    </ul>
  );
}
