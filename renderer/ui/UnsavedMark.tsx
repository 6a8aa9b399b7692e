export const UnsavedMark = () => <span className="unsaved" role="img" aria-label="Unsaved" title="Unsaved" />;
