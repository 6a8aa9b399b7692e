/** Drop-down menus for toolbars. */
import { Check, ChevronDown, type LucideIcon } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { useId, type ReactNode } from 'react';
import { useCommand } from './CommandButton.js';
import { execute, keysLabel } from './commands.js';

interface MenuProps {
  /** The button's name, for screen readers and its tooltip. */
  label: string;
  /** What the button shows before its arrow. */
  face?: ReactNode;
  /** Comes before the face. */
  emblem?: LucideIcon;
  /** In place of the arrow. */
  icon?: LucideIcon;
  children: ReactNode;
  onOpen?: () => void;
}

/** An item's command may have put the focus somewhere, and the button would take it back. */
function keepMovedFocus(event: Event): void {
  if (document.activeElement !== document.body) event.preventDefault();
}

export function Menu({ label, face, emblem: Emblem, icon: Icon = ChevronDown, children, onOpen }: MenuProps) {
  const faceId = useId();
  return (
    <DropdownMenu.Root modal={false} onOpenChange={(open) => open && onOpen?.()}>
      <DropdownMenu.Trigger
        className={face ? 'quiet menu-button' : 'quiet icon'}
        aria-label={label}
        aria-describedby={faceId}
        title={label}
      >
        {Emblem && <Emblem />}
        <span id={faceId} style={{ display: 'contents' }}>
          {face}
        </span>
        <Icon className="arrow" />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          className="menu"
          align="start"
          sideOffset={3}
          collisionPadding={8}
          onCloseAutoFocus={keepMovedFocus}
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface ItemProps {
  children: ReactNode;
  onSelect: () => void;
  checked?: boolean;
  disabled?: boolean;
  hint?: string;
}

export function MenuItem({ children, onSelect, checked, disabled, hint }: ItemProps) {
  const Item = checked === undefined ? DropdownMenu.Item : DropdownMenu.CheckboxItem;
  return (
    <Item className="menu-item" checked={checked} disabled={disabled} onSelect={onSelect}>
      <span className="tick">{checked && <Check />}</span>
      {children}
      {hint && <span className="hint">{hint}</span>}
    </Item>
  );
}

export function CommandItem({ command: id }: { command: string }) {
  const { command, enabled, checked } = useCommand(id);
  const hint = command.keys && keysLabel(command.keys);
  return (
    <MenuItem checked={checked} disabled={!enabled} hint={hint} onSelect={() => void execute(id)}>
      {command.label}
    </MenuItem>
  );
}

export const MenuSeparator = () => <DropdownMenu.Separator className="menu-separator" />;

export const MenuHeading = ({ children }: { children: ReactNode }) => (
  <DropdownMenu.Label className="menu-heading">{children}</DropdownMenu.Label>
);

export const CommandItems = ({ of }: { of: string[] }) => of.map((id) => <CommandItem key={id} command={id} />);
