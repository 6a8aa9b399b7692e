/** Serves the page from a scheme of its own, so that `'self'` means the bundle and not the whole disk. */
import { net, protocol, session, type WebContents } from 'electron';

const SCHEME = 'kernelscope';
const ORIGIN = `${SCHEME}://app/`;
export const PAGE_URL = `${ORIGIN}index.html`;

// Monaco writes style elements, and draws its squiggles with data: images. MediaInfo fetches its WebAssembly.
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "connect-src 'self'",
  "font-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  'img-src data:',
  'media-src blob:',
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ]);
}

export function servePage(): void {
  const folder = new URL('renderer/', import.meta.url).href;
  protocol.handle(SCHEME, async ({ url }) => {
    const file = new URL(url.slice(ORIGIN.length), folder).href;
    if (!url.startsWith(ORIGIN) || !file.startsWith(folder)) return new Response(null, { status: 404 });
    const { body, headers } = await net.fetch(file);
    return new Response(body, {
      headers: { ...Object.fromEntries(headers), 'content-security-policy': CONTENT_SECURITY_POLICY },
    });
  });
}

/** The page stays where it is, opens no window, and may use a camera but no other device. */
export function confine(page: WebContents): void {
  page.on('will-frame-navigate', (event) => event.preventDefault());
  page.setWindowOpenHandler(() => ({ action: 'deny' }));

  const isOurs = (asker: WebContents | null, url?: string) => asker === page && url === PAGE_URL;
  session.defaultSession.setPermissionRequestHandler((asker, permission, answer, details) => {
    const videoOnly = permission === 'media' && 'mediaTypes' in details && details.mediaTypes?.join() === 'video';
    answer(videoOnly && isOurs(asker, details.requestingUrl));
  });
  session.defaultSession.setPermissionCheckHandler(
    (asker, permission, _origin, { mediaType, requestingUrl }) =>
      permission === 'media' && mediaType === 'video' && isOurs(asker, requestingUrl),
  );
}
