import { useSyncExternalStore } from 'react';
import { commandOf, execute, isEnabled, keysLabel, onCommandsChanged, tooltipOf } from './commands.js';

/** A command, with its state as it is now. */
export function useCommand(id: string) {
  const command = commandOf(id);
  return {
    command,
    enabled: useSyncExternalStore(onCommandsChanged, () => isEnabled(command)),
    checked: useSyncExternalStore(onCommandsChanged, () => command.checked?.()),
  };
}

interface Props {
  command: string;
  /** Shown beside the icon. Without it the icon stands alone. */
  text?: string;
  className?: string;
}

export function CommandButton({ command: id, text, className = 'quiet' }: Props) {
  const { command, enabled, checked } = useCommand(id);
  return (
    <button
      className={text ? className : `${className} icon`}
      aria-label={text ? undefined : command.label}
      aria-pressed={checked}
      title={tooltipOf(command)}
      disabled={!enabled}
      onClick={() => void execute(id)}
    >
      {command.icon && <command.icon />}
      {text && <span className="label">{text}</span>}
    </button>
  );
}

export const KeysOf = ({ id }: { id: string }) => <kbd>{keysLabel(commandOf(id).keys ?? '')}</kbd>;
