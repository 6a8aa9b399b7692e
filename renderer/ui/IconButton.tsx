import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

/** `label` is its name for screen readers, and its tooltip unless it has a `title`. */
export const IconButton = ({
  icon: Icon,
  label,
  ...rest
}: { icon: LucideIcon; label: string } & ComponentProps<'button'>) => (
  <button className="quiet icon" aria-label={label} title={label} {...rest}>
    <Icon />
  </button>
);
