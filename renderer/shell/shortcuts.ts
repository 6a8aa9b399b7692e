import { useCapture } from '../capture/state.js';
import { allCommands, execute, isEnabled, MAC, type Command } from '../ui/commands.js';

/** A `Field` that shows its committed value has no typing of its own to undo. */
const TEXT_BEING_TYPED = 'textarea, input:not([type=range], [type=checkbox], [data-committed])';

function matches(keys: string, event: KeyboardEvent): boolean {
  const held = keys.split(/\+(?=.)/);
  const key = held.pop()?.toLowerCase();
  const typed = event.key.replace(/^Arrow/, '').replace(' ', 'Space');
  // Alt on macOS, and other alphabets, change the character but not the key's place.
  const placed = /^[a-z0-9]$/i.test(typed) ? undefined : /^(?:Key|Digit)(.)$/.exec(event.code)?.[1];
  return (
    (typed.toLowerCase() === key || placed?.toLowerCase() === key) &&
    held.includes('Mod') === (MAC ? event.metaKey : event.ctrlKey) &&
    held.includes('Alt') === event.altKey &&
    held.includes('Shift') === event.shiftKey
  );
}

/** A key without Mod or Alt belongs to a focused field, menu or dialog. */
function belongsToFocus(event: KeyboardEvent, command: Command): boolean {
  const target = event.target as Element;
  if (target.closest('[role=dialog]')) return true;
  if (command.yieldsToFields && target.matches(TEXT_BEING_TYPED)) return true;
  if (event.ctrlKey || event.metaKey || event.altKey || /^F\d+$/.test(event.key)) return false;
  if (event.key === ' ' && target.closest('button')) return true;
  return target.closest('input, textarea, select, [role=menu], .monaco-editor') !== null;
}

/** Behind a capture, only those commands of the workbench have keys that open something. */
function keysOf({ id, keys, captureKeys }: Command): string | undefined {
  if (!useCapture.getState().isShown) return keys;
  return captureKeys ?? (/^(capture\.|file\.(new|open)|view\.palette)/.test(id) ? keys : undefined);
}

export function listenForShortcuts(): void {
  const onKey = (event: KeyboardEvent) => {
    // On Windows AltGr, which types letters, also counts as Ctrl and Alt.
    if (event.getModifierState('AltGraph')) return;
    const command = allCommands().find((each) => {
      const keys = keysOf(each);
      return keys && matches(keys, event) && isEnabled(each);
    });
    if (!command || belongsToFocus(event, command)) return;
    event.preventDefault();
    event.stopPropagation();
    void execute(command.id);
  };
  window.addEventListener('keydown', onKey, { capture: true });
}
