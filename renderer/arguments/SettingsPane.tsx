import { Tabs } from 'radix-ui';
import { useShallow } from 'zustand/react/shallow';
import type { PassReport } from '../../common/run/report.js';
import { adjustableRows, overviewOf, shownInner } from '../model/overview.js';
import { selectPass } from '../model/selection.js';
import { selectedPass, selectedStep } from '../model/selectors.js';
import { changeSettings } from '../model/settings.js';
import type { Workbench } from '../model/store.js';
import { useLayout } from '../ui/layout.js';
import { Select } from '../ui/Select.js';
import { useWorkbench } from '../ui/use-workbench.js';
import { ArgumentTable } from './ArgumentTable.js';
import { BuildSettings } from './BuildSettings.js';
import { LaunchFields } from './LaunchFields.js';
import './arguments.css';

function PassChooser() {
  const { id } = useWorkbench(selectedStep);
  const inners = useWorkbench(useShallow(({ signatures }) => signatures[id]?.map(({ inner }) => inner!) ?? []));
  const hasOverview = useWorkbench(({ signatures }) => signatures[id] && adjustableRows(signatures[id]).length > 0);
  const chosen = useWorkbench(shownInner);
  const choices = [...(hasOverview ? [[undefined, 'All: settings'] as const] : []), ...inners];
  return (
    <label className="inline muted">
      Pass
      <Select value={chosen} choices={choices} onChange={(inner) => selectPass(id, inner)} />
    </label>
  );
}

/** The newest report names a source's kernels even where the chosen one has no signature. */
function namingPass(state: Workbench): PassReport | undefined {
  const newest = state.report?.passes.find(({ step }) => state.report?.steps[step]?.id === selectedStep(state).id);
  return newest?.kernels.length && !newest.inner ? newest : selectedPass(state);
}

function KernelChooser() {
  const { kernel: stated } = useWorkbench(selectedStep);
  const kernels = useWorkbench(useShallow((state) => namingPass(state)?.kernels));
  const used = useWorkbench((state) => namingPass(state)?.kernel);
  const hasInners = useWorkbench((state) => namingPass(state)?.inner !== undefined);
  if (!kernels) return null;
  if (hasInners) return <PassChooser />;
  const chosen = kernels.find((name) => name === stated) ?? used;
  if (kernels.length < 2) return <code className="muted ellipsis kernel-name">{chosen}</code>;
  return (
    <label className="inline muted">
      Kernel
      <Select className="mono" value={chosen} choices={kernels} onChange={(kernel) => changeSettings({ kernel })} />
    </label>
  );
}

function BuildCount() {
  const { defines = {}, includeFolders = [], buildOptions } = useWorkbench(selectedStep);
  const count = Object.keys(defines).length + includeFolders.length + (buildOptions ? 1 : 0);
  return count > 0 && <span className="chip">{count}</span>;
}

export function SettingsPane() {
  const pane = useLayout((layout) => layout.settingsPane);
  const passKey = useWorkbench((state) => `${selectedStep(state).id} ${shownInner(state)}`);
  const isOverview = useWorkbench((state) => overviewOf(state) !== undefined);
  const show = (value: string) => useLayout.setState({ settingsPane: value as typeof pane });
  return (
    <Tabs.Root className="pane" value={pane} onValueChange={show}>
      <div className="bar">
        <Tabs.List aria-label="Kernel settings">
          <Tabs.Trigger value="arguments">Arguments</Tabs.Trigger>
          <Tabs.Trigger value="build">
            Build <BuildCount />
          </Tabs.Trigger>
        </Tabs.List>
        <span className="spacer" />
        <KernelChooser />
      </div>
      <Tabs.Content value="arguments" className="pane-body">
        <ArgumentTable key={passKey} />
      </Tabs.Content>
      <Tabs.Content value="build" className="pane-body">
        <BuildSettings />
      </Tabs.Content>
      {pane === 'arguments' && !isOverview && <LaunchFields />}
    </Tabs.Root>
  );
}
