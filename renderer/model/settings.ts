/** Changes to what the user has stated for the selected pass. An empty text goes back to the source, or to inference. */
import type { StepSettings } from '../../common/project/schema.js';
import { bindingKey } from '../../common/project/settle.js';
import type { ArgumentRow } from '../../common/run/report.js';
import type { LaunchRequest } from '../../common/run/request.js';
import { bridge } from './bridge.js';
import { shownInner } from './overview.js';
import { selectedPass, selectedStep } from './selectors.js';
import { changeStep } from './steps.js';
import { getState, type Workbench } from './store.js';

export function changeSettings(change: Partial<StepSettings>, setting?: string): void {
  changeStep(selectedStep(getState()).id, (step) => ({ ...step, ...change }), setting);
}

const withText = (texts: object | undefined, name: string, text: string): Record<string, string> =>
  Object.fromEntries(Object.entries({ ...texts, [name]: text }).filter(([, value]) => value));

type Named = Pick<ArgumentRow, 'name' | 'role'>;

const groupOf = ({ role }: Named) => (role === 'definition' ? 'defines' : 'bindings');

/** The row's own key comes first. A name without a pass holds for every pass that has no key of its own. */
function statedKey(state: Workbench, row: Named): string | undefined {
  const stated = selectedStep(state)[groupOf(row)] ?? {};
  return [bindingKey(row, shownInner(state)), row.name].find((key) => Object.hasOwn(stated, key));
}

export function bind(row: Named, binding: string): void {
  const state = getState();
  const inner = shownInner(state);
  const key = (binding ? undefined : statedKey(state, row)) ?? bindingKey(row, inner);
  // What is stated, or reset, for the whole step takes the place of what its passes had.
  const isReplaced = (own: string) => inner === undefined && own.endsWith(`.${key}`);
  const kept = Object.entries(selectedStep(state)[groupOf(row)] ?? {}).filter(([own]) => !isReplaced(own));
  changeSettings({ [groupOf(row)]: withText(Object.fromEntries(kept), key, binding) }, key);
}

export function statedBinding(state: Workbench, row: Named): string | undefined {
  const key = statedKey(state, row);
  return key && selectedStep(state)[groupOf(row)]?.[key];
}

export function statedLaunch(state: Workbench, field: keyof LaunchRequest): string | undefined {
  const { launch, launches } = selectedStep(state);
  return launches?.[selectedPass(state)?.inner ?? '']?.[field] ?? launch?.[field];
}

export function stateLaunch(field: keyof LaunchRequest, text: string): void {
  const state = getState();
  const { launch, launches } = selectedStep(state);
  const inner = selectedPass(state)?.inner;
  const isShared = inner === undefined || (launch?.[field] && !launches?.[inner]?.[field]);
  if (isShared) changeSettings({ launch: withText(launch, field, text) });
  else changeSettings({ launches: { ...launches, [inner]: withText(launches?.[inner], field, text) } });
}

export async function addIncludeFolder(): Promise<void> {
  const folder = await bridge.chooseOpenPath({ title: 'Add an include folder', folder: true });
  const { includeFolders = [] } = selectedStep(getState());
  if (folder) changeSettings({ includeFolders: [...new Set([...includeFolders, folder])] });
}
