/** What a Check found in work that has changed since. Its lines are those of the text as it was, so they lead nowhere. */
import { worstFirst } from '../../common/findings/finding.js';
import { nameOf } from '../model/paths.js';
import { setState } from '../model/store.js';
import { Banner } from '../ui/Banner.js';
import { CommandButton } from '../ui/CommandButton.js';
import { FindingText } from '../ui/FindingText.js';
import { useWorkbench } from '../ui/use-workbench.js';

export function LateVerdict() {
  const verdict = useWorkbench((state) => state.lateVerdict);
  if (!verdict) return null;
  const names = verdict.steps.map(({ name }) => name).join(', ');
  const problems = worstFirst(verdict.findings).filter(({ severity }) => severity !== 'note');
  return (
    <section className="late-verdict" aria-label="Check of an earlier version">
      <Banner
        text={`The work changed during Check. In ${names} as it was, it found${problems.length ? ':' : ' nothing wrong.'}`}
      >
        <CommandButton command="run.check" text="Check Again" className="" />
        <button onClick={() => setState({ lateVerdict: undefined })}>Dismiss</button>
      </Banner>
      <ul className="problems">
        {problems.map(({ severity, code, message, file, line }, index) => (
          <li key={index} className="problem" data-earlier={code}>
            <FindingText finding={{ severity, message }} />
            <span className="muted">{line && `was ${file ? `${nameOf(file)}:` : 'line '}${line}`}</span>
          </li>
        ))}
      </ul>
    </section>
  );
}
