import { useSyncExternalStore } from 'react';
import { commandNamed, execute, isEnabled, keysLabel, onCommandsChanged, tooltipOf, type Command } from './commands.js';

export function useCommandState(command: Command): { enabled: boolean; checked?: boolean } {
  return {
    enabled: useSyncExternalStore(onCommandsChanged, () => isEnabled(command)),
    checked: useSyncExternalStore(onCommandsChanged, () => command.checked?.()),
  };
}

interface Props {
  command: Command;
  /** Shown beside the icon. Without it the icon stands alone. */
  text?: string;
  className?: string;
}

export function CommandButton({ command, text, className = 'quiet' }: Props) {
  const { enabled, checked } = useCommandState(command);
  return (
    <button
      className={text ? className : `${className} icon`}
      aria-label={text ? undefined : command.label}
      aria-pressed={checked}
      title={tooltipOf(command)}
      disabled={!enabled}
      onClick={() => void execute(command)}
    >
      {command.icon && <command.icon />}
      {text && <span className="label">{text}</span>}
    </button>
  );
}

export const KeysOf = ({ id }: { id: string }) => <kbd>{keysLabel(commandNamed(id).keys ?? '')}</kbd>;
