import { useEffect, useRef, useState } from 'react';

/**
 * The newest reply of the main process. One question is under way at a time, so a drag skips those that it passes.
 * `ask` must keep its identity for as long as the question is the same.
 */
export function useReply<T>(ask: () => Promise<T>): T | undefined {
  const [reply, setReply] = useState<T>();
  const turn = useRef<Promise<unknown>>(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    // A question fails only where its capture has been closed meanwhile.
    turn.current = turn.current.then(() => (isWanted ? ask().then(setReply, () => undefined) : undefined));
    return () => void (isWanted = false);
  }, [ask]);
  return reply;
}
