import { PanelBottom, PanelLeft, type LucideIcon } from 'lucide-react';
import { flushSync } from 'react-dom';
import { inMenu, type Command, type CommandEntry } from '../ui/commands.js';
import { allPanes } from '../ui/feature.js';
import { panels, useLayout } from '../ui/layout.js';

const toggle = (panel: keyof typeof panels, label: string, icon: LucideIcon, keys: string): CommandEntry => ({
  label,
  icon,
  keys,
  run() {
    const handle = panels[panel].current;
    if (handle?.isCollapsed()) handle.expand();
    else handle?.collapse();
  },
});

type Tab = { settingsPane: 'arguments' | 'build' } | { bottomPane: string };

const goTo = (label: string, keys: string | undefined, tab: Tab): Command => ({
  id: `view.${'bottomPane' in tab ? tab.bottomPane : tab.settingsPane}`,
  label,
  keys,
  menu: { name: 'View', group: 80 },
  run() {
    const panel = 'bottomPane' in tab ? 'bottom' : 'source';
    panels[panel].current?.expand();
    flushSync(() => useLayout.setState(tab));
    // The editor's own tabs come before these.
    [...document.querySelectorAll<HTMLElement>(`#${panel} [role=tab][aria-selected=true]`)].at(-1)?.focus();
  },
});

const PANE_KEYS = ['Alt+4', 'Alt+5', 'Alt+6', 'Alt+7', 'Alt+8'];

export const layoutCommands = (): Command[] => [
  goTo('Arguments', 'Alt+2', { settingsPane: 'arguments' }),
  goTo('Build', 'Alt+3', { settingsPane: 'build' }),
  ...allPanes().map(({ id, title }, index) => goTo(title, PANE_KEYS[index], { bottomPane: id })),
  ...inMenu('View', 80, {
    'view.viewer': {
      label: 'Viewer',
      keys: 'Alt+9',
      run: () => document.querySelector<HTMLElement>('#stage canvas')?.focus(),
    },
  }),
  ...inMenu('View', 81, {
    'view.toggle-source': toggle('source', 'Show or Hide the Source', PanelLeft, 'Mod+B'),
    'view.toggle-bottom': toggle('bottom', 'Show or Hide the Bottom Panel', PanelBottom, 'Mod+J'),
  }),
];
