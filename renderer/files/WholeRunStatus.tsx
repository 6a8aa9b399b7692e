import { useStore } from 'zustand';
import { wholeRunStore } from '../model/whole-run.js';
import { CommandButton } from '../ui/CommandButton.js';

export function WholeRunStatus() {
  const { doing, progress } = useStore(wholeRunStore);
  if (!doing) return null;
  return (
    <span className="inline whole-run">
      {doing}
      <progress aria-label={doing} value={progress?.done} max={progress?.total} />
      {progress && `${progress.done} of ${progress.total}`}
      <CommandButton command="run.cancel-whole" />
    </span>
  );
}
