/** A command is one object, which the menu, its shortcut, its button and the palette share. */
import type { LucideIcon } from 'lucide-react';
import { findingsOf } from '../../common/findings/failure.js';
import type { MenuName } from '../../common/ipc.js';
import { showFindings } from '../model/notices.js';
import { workbench } from '../model/store.js';
import { useLayout } from './layout.js';

export interface Command {
  id: string;
  label: string;
  icon?: LucideIcon;
  /** `Mod+Shift+S`, `Alt+1`, `F5`; Mod is Ctrl, or Cmd on macOS. A plain key does nothing while text is being typed. */
  keys?: string;
  /** Its keys while a capture is in front, where those of the workbench rest. */
  captureKeys?: string;
  /** A text field has a use of its own for `keys`. */
  yieldsToFields?: boolean;
  /** Groups are in rising order, with a line between them. */
  menu?: { name: MenuName; group: number; submenu?: string };
  enabled?(): boolean;
  /** Makes it a toggle. */
  checked?(): boolean;
  run(): unknown;
}

export type CommandEntry = Omit<Command, 'id' | 'menu'>;

/** A group of a menu, by the ids that buttons, tests and other features know its commands by. */
export const inMenu = (name: MenuName, group: number, entries: Record<string, CommandEntry>): Command[] =>
  Object.entries(entries).map(([id, entry]) => ({ ...entry, id, menu: { name, group } }));

export interface Watchable {
  subscribe(listener: () => void): unknown;
}

const commands = new Map<string, Command>();
const listeners = new Set<() => void>();
const changed = () => listeners.forEach((listener) => listener());
workbench.subscribe(changed);
useLayout.subscribe(changed);

export function registerCommands(added: readonly Command[], ...stores: Watchable[]): void {
  for (const command of added) {
    if (commands.has(command.id)) throw new Error(`The command ${command.id} is declared twice.`);
    commands.set(command.id, command);
  }
  for (const store of stores) store.subscribe(changed);
  changed();
}

/** For a list that changes: all commands whose ids start with `prefix` give way to these. */
export function replaceCommands(prefix: string, added: readonly Command[]): void {
  for (const id of commands.keys()) if (id.startsWith(prefix)) commands.delete(id);
  registerCommands(added);
}

export const allCommands = (): Command[] => [...commands.values()];

export function commandOf(id: string): Command {
  const command = commands.get(id);
  if (!command) throw new Error(`No feature declares the command ${id}.`);
  return command;
}

export const isEnabled = (command: Command): boolean => command.enabled?.() ?? true;

export function onCommandsChanged(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export async function execute(id: string): Promise<void> {
  const command = commandOf(id);
  try {
    if (isEnabled(command)) await command.run();
  } catch (thrown) {
    showFindings(findingsOf(thrown));
  }
}

export const MAC = navigator.userAgent.includes('Macintosh');

export const keysLabel = (keys: string): string => keys.replace('Mod', MAC ? 'Cmd' : 'Ctrl');

export const tooltipOf = ({ label, keys }: Command): string => (keys ? `${label} (${keysLabel(keys)})` : label);
