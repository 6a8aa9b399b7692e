/** The findings of all units, each said once, with where it arose. */
import type { FindingCode } from '../../../common/findings/catalogue.js';
import type { Finding } from '../../../common/findings/finding.js';
import { countIn } from '../../../common/maps.js';

/** These speak of a whole output. An empty slice or a tile of background is no sign of a fault. */
const OF_THE_WHOLE = new Set<FindingCode>([
  'output-all-zero',
  'output-nearly-black',
  'output-constant',
  'output-equals-input',
  'output-transparent',
  'output-never-written',
  'expectation-met',
]);

interface Met {
  first: Finding;
  place: string;
  units: number;
  isAlike: boolean;
}

export class MergedFindings {
  private readonly met = new Map<string, Met>();
  private units = 0;
  private kept = 0;

  /** A unit that is not kept only leads up to one that is. `place` is empty where any unit would have met the same. */
  add(findings: Finding[], place: string, isKept: boolean): void {
    this.units++;
    this.kept += Number(isKept);
    const seen = new Map<string, number>();
    for (const finding of findings) {
      const { severity, code, pass, line, argument, message } = finding;
      if (!isKept && OF_THE_WHOLE.has(code)) continue;
      const kind = JSON.stringify([severity, code, pass, line, argument]);
      const key = `${kind} ${countIn(seen, kind)}`;
      const met = this.met.get(key) ?? { first: finding, place, units: 0, isAlike: true };
      this.met.set(key, { ...met, units: met.units + 1, isAlike: met.isAlike && met.first.message === message });
    }
  }

  /** Masks belong to a unit's run, and go with it. */
  get all(): Finding[] {
    return [...this.met.values()].flatMap(({ first: { pixels, ...first }, place, units, isAlike }) => {
      const isEverywhere = units === (OF_THE_WHOLE.has(first.code) ? this.kept : this.units);
      if (!isEverywhere && OF_THE_WHOLE.has(first.code) && first.severity === 'note') return [];
      if (!place || (isEverywhere && isAlike && units > 1)) return first;
      const others = units > 1 ? `, and likewise in ${units - 1} more` : '';
      return { ...first, message: `In ${place}${others}: ${first.message}` };
    });
  }
}
