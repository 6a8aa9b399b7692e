import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { Theme } from '../../common/ipc.js';
import { bridge } from '../model/bridge.js';
import type { Command } from '../ui/commands.js';

const LABELS: Record<Theme, string> = { system: 'System Theme', light: 'Light Theme', dark: 'Dark Theme' };

export const useTheme = create<{ theme: Theme }>()(
  persist((): { theme: Theme } => ({ theme: 'system' }), { name: 'theme' }),
);

export const applyTheme = (): Promise<void> => bridge.setTheme(useTheme.getState().theme);

export const themeCommands = (Object.keys(LABELS) as Theme[]).map((theme): Command => ({
  id: `view.theme-${theme}`,
  label: LABELS[theme],
  menu: { name: 'View', group: 90 },
  checked: () => useTheme.getState().theme === theme,
  run() {
    useTheme.setState({ theme });
    return applyTheme();
  },
}));
