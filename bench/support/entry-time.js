/**
 * As the peers are timed: calls follow each other in batches on a picture that is on the device, and each has its share
 * of the batch's time. That holds the gaps between launches, what is cleared between them, and flags that are read back.
 */
export async function millisecondsOf(engine, entry, input, options) {
  const { profile } = await engine.profile(entry, input, { seconds: 0.5, timeoutSeconds: 120, ...options });
  return profile.sampling.periodMs;
}
