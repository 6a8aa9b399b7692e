/** The one place where messages from the page come in. */
import { ipcMain, type IpcMainInvokeEvent, type WebContents } from 'electron';
import * as z from 'zod';
import { attempt, fail } from '../../common/findings/failure.js';
import { CALL_CHANNEL, DROP_CHANNEL } from '../../common/ipc-channels.js';
import { CALL_SCHEMAS, type WindowApi } from '../../common/ipc.js';
import { PAGE_URL } from './page.js';

/** The page awaits every call, but one that has nothing to wait for can answer at once. */
export type Handlers = {
  [M in keyof WindowApi]: (
    ...parameters: Parameters<WindowApi[M]>
  ) => ReturnType<WindowApi[M]> | Awaited<ReturnType<WindowApi[M]>>;
};

const methodSchema = z.enum(Object.keys(CALL_SCHEMAS) as (keyof WindowApi)[]);

function refuse(reason: string): never {
  fail('message-refused', { message: `A message from the window was refused: ${reason}` });
}

function validated<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  return parsed.success ? parsed.data : refuse(z.prettifyError(parsed.error));
}

export function openGate(page: WebContents, handlers: Handlers, onDropped: (path: string) => void): void {
  const handle = (channel: string, serve: (...message: unknown[]) => unknown) =>
    ipcMain.handle(channel, ({ senderFrame }: IpcMainInvokeEvent, ...message: unknown[]) =>
      attempt(() => {
        if (senderFrame !== page.mainFrame || senderFrame.url !== PAGE_URL) refuse('it came from another page.');
        return serve(...message);
      }),
    );

  handle(CALL_CHANNEL, (name, parameters) => {
    const method = validated(methodSchema, name);
    return Reflect.apply(handlers[method], undefined, validated<unknown[]>(CALL_SCHEMAS[method], parameters));
  });
  handle(DROP_CHANNEL, (path) => onDropped(validated(z.string().min(1), path)));
}
