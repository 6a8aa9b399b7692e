import { worstFirst, type Finding } from '../../common/findings/finding.js';
import { isOfSelectedPass } from '../model/findings.js';
import { currentFindings } from '../model/selectors.js';
import { useWorkbench } from '../ui/use-workbench.js';

/** The worst finding that concerns a row or a field. */
export function useMark(concerns: (finding: Finding) => boolean): Finding | undefined {
  return useWorkbench(
    (state) =>
      worstFirst(currentFindings(state).filter((finding) => concerns(finding) && isOfSelectedPass(state, finding)))[0],
  );
}

export const markAttributes = (finding?: Finding) => ({
  'data-severity': finding?.severity,
  title: finding && `${finding.message}\n${finding.fix}`,
});
