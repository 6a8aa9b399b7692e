/** The part of the web page that holds a profile by line. */
import {
  costMapChart,
  listingView,
  rooflineChart,
  sourceView,
  type Linking,
} from '../../../common/charts/line-charts.js';
import { element, type Content } from '../../../common/charts/markup.js';
import { NO_LISTING, showCounting, showRoofline } from '../../../common/lines/tables.js';
import type { CountedPass, LineProfile } from '../../../common/profile/lines.js';
import type { Preview } from '../../../common/profile/profile.js';
import { figure } from './parts.js';

const [WIDTH, HEIGHT] = [420, 240];

/** The page runs no script, so a rule for each line lights it up together with its instructions. */
function passView(pass: CountedPass, place: number, { lines, counting }: LineProfile, picture?: Preview): Content {
  const { name, kernel, listing, costMap } = pass;
  const linked = new Set<string>();
  const linking: Linking = (index, side) => {
    if (side === 'listing') linked.add(`p${place}l${index}`);
    return { class: `p${place}l${index}` };
  };
  const compiled = listing
    ? figure(`${listing.language} by ${listing.origin}`, element('div', {}, listingView(pass, linking)))
    : element('p', { class: 'muted' }, NO_LISTING);
  const rules = [...linked].map((line) => `.by-line:has(.${line}:hover) .${line}`).join(',');
  return [
    element('h3', {}, counting.passes.length > 1 ? `${name}: ${kernel}` : kernel),
    element('p', {}, showRoofline(pass, counting)),
    element('div', { class: 'by-line' }, element('div', {}, sourceView(pass, lines, linking)), compiled),
    rules && element('style', {}, `${rules} { background: var(--linked); }`),
    element(
      'div',
      { class: 'pictures' },
      figure('Roofline', rooflineChart(counting, WIDTH, HEIGHT, name)),
      costMap && figure('Operations and accesses across the picture', costMapChart(costMap, WIDTH, HEIGHT, picture)),
    ),
  ];
}

export const linesView = (profile: LineProfile, picture?: Preview): Content => [
  element('p', { class: 'muted' }, showCounting(profile.counting)),
  profile.counting.passes.map((pass, place) => passView(pass, place, profile, picture)),
];
