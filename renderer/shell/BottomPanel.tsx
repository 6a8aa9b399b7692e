import { Tabs } from 'radix-ui';
import { allPanes } from '../ui/feature.js';
import { panels, showBottomPane, useLayout } from '../ui/layout.js';

export function BottomPanel() {
  const panes = allPanes();
  const shown = useLayout(({ bottomPane }) => (panes.find(({ id }) => id === bottomPane) ?? panes[0])?.id);
  return (
    <Tabs.Root className="pane" value={shown} onValueChange={showBottomPane}>
      <div className="bar">
        <Tabs.List aria-label="Reports" onClick={() => panels.bottom.current?.expand()}>
          {panes.map(({ id, title, Badge }) => (
            <Tabs.Trigger key={id} value={id}>
              {title} {Badge && <Badge />}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        <span className="spacer" />
        {panes.map(({ id, Tools }) => id === shown && Tools && <Tools key={id} />)}
      </div>
      {panes.map(({ id, Body }) => (
        <Tabs.Content key={id} value={id} className="pane-body">
          <Body />
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
