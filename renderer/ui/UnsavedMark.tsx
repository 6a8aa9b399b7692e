export const UnsavedMark = () => <span className="dot" role="img" aria-label="Unsaved" title="Unsaved" />;
