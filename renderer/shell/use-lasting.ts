import { useEffect, useState } from 'react';

/** A slider starts many runs a second, and showing each would flicker, and cost more than some of them do. */
const NOTICEABLE_MS = 200;

/** Whether something has gone on for long enough to be seen. Another value of `what` starts anew; false is nothing. */
export function useLasting(what: unknown): boolean {
  const [lasted, setLasted] = useState<unknown>(false);
  useEffect(() => {
    const timer = what === false ? undefined : setTimeout(setLasted, NOTICEABLE_MS, what);
    return () => {
      clearTimeout(timer);
      setLasted(false);
    };
  }, [what]);
  return lasted !== false;
}
