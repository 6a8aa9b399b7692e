/** What is typed in a field and not yet entered. */

const drafts = new Set<() => void>();

/** A field says how to enter its text, for as long as it has some. Returns the function that takes that back. */
export function holdDraft(commit: () => void): () => void {
  drafts.add(commit);
  return () => void drafts.delete(commit);
}

/** Comes before whatever reads the settings, or shows another step's in the same fields. */
export function commitDraft(): void {
  for (const commit of drafts) if (drafts.delete(commit)) commit();
}
