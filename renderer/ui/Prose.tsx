/** A finding's words, with what stands between backticks set as code. */
export function Prose({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function MessageAndFix({ message, fix = '' }: { message: string; fix?: string }) {
  return (
    <>
      <Prose text={message} />
      <div className="muted">
        <Prose text={fix} />
      </div>
    </>
  );
}
