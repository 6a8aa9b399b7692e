/** Mounts the charts and tables that the window shares with reports. */
import { createElement, type HTMLAttributes, type ReactNode } from 'react';
import type { Markup } from '../../common/charts/markup.js';
import { useSize } from '../ui/use-size.js';

export function mounted(node: Markup | string | undefined, more?: HTMLAttributes<HTMLElement>): ReactNode {
  if (typeof node !== 'object') return node;
  const { class: className, ...attributes } = node.attributes;
  return createElement(
    node.tag,
    { className, ...attributes, ...more },
    ...node.children.map((child) => mounted(child)),
  );
}

interface Props {
  caption: ReactNode;
  draw: (width: number) => Markup | undefined;
}

/** A chart as wide as its place. */
export function Drawing({ caption, draw }: Props) {
  const [figure, { width }] = useSize<HTMLElement>();
  return (
    <figure ref={figure}>
      <figcaption>{caption}</figcaption>
      {width > 0 && mounted(draw(width))}
    </figure>
  );
}
