import type { ReactNode } from 'react';
import { Group, Separator, useDefaultLayout, type Orientation } from 'react-resizable-panels';

interface Props {
  id: string;
  /** What the line between them resizes. */
  label: string;
  orientation: Orientation;
  children: [ReactNode, ReactNode];
}

/** Two panels, whose sizes are remembered. */
export function Split({ id, label, orientation, children }: Props) {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id, storage: localStorage });
  return (
    <Group id={id} orientation={orientation} defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
      {children[0]}
      <Separator className="sash" aria-label={`Resize ${label}`} />
      {children[1]}
    </Group>
  );
}
