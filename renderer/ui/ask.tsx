/** Questions that a button answers. */
import { showDialog } from './Dialog.js';

/** The last answer is the one that Enter gives. */
function ask<Answer extends string>(title: string, text: string, answers: Answer[]): Promise<Answer | undefined> {
  return showDialog(title, (close) => (
    <>
      <p className="muted">{text}</p>
      <footer>
        {answers.map((answer) => (
          <button
            key={answer}
            {...(answer === answers.at(-1) && { className: 'primary', autoFocus: true })}
            onClick={() => close(answer)}
          >
            {answer}
          </button>
        ))}
      </footer>
    </>
  ));
}

/** Whether the window may close although that ends some work. `loss` says what becomes of it. */
export const askToEnd = async (title: string, loss: string, action: string): Promise<boolean> =>
  (await ask(title, loss, [action, 'Keep Running'])) === action;

export async function askToSave(names: string[]): Promise<'save' | 'discard' | undefined> {
  const title = `Save the changes to ${new Intl.ListFormat('en-GB').format(names)}?`;
  const answer = await ask(title, 'They will be lost if you do not save them.', ['Don’t Save', 'Cancel', 'Save']);
  return answer === 'Save' ? 'save' : answer === 'Don’t Save' ? 'discard' : undefined;
}
