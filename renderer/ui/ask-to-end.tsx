import { showDialog } from './Dialog.js';

/** Whether the window may close although that ends some work. `loss` says what becomes of it. */
export async function askToEnd(title: string, loss: string, action: string): Promise<boolean> {
  const answer = await showDialog<boolean>(title, (close) => (
    <>
      <p className="muted">{loss}</p>
      <footer>
        <button onClick={() => close(true)}>{action}</button>
        <button className="primary" autoFocus onClick={() => close()}>
          Keep Running
        </button>
      </footer>
    </>
  ));
  return answer ?? false;
}
