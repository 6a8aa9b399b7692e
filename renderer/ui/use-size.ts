import { useLayoutEffect, useRef, useState } from 'react';

/** The size of an element in CSS pixels, and the ref that names it. */
export function useSize<E extends Element>() {
  const ref = useRef<E>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current!;
    const resizes = new ResizeObserver(() => setSize({ width: element.clientWidth, height: element.clientHeight }));
    resizes.observe(element);
    return () => resizes.disconnect();
  }, []);
  return [ref, size] as const;
}
