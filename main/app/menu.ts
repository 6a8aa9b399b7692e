/** The menu bar, built from the page's commands and the items that only the system can perform. */
import { Menu, type MenuItemConstructorOptions } from 'electron';
import { MENUS, type MenuItem, type MenuName } from '../../common/ipc.js';

type Entry = { group: number; options: MenuItemConstructorOptions };

const MAC = process.platform === 'darwin';

const SYSTEM_ROLES: Partial<Record<MenuName, { group: number; roles: MenuItemConstructorOptions['role'][] }>> = {
  File: { group: 99, roles: [MAC ? 'close' : 'quit'] },
  Edit: { group: 1.5, roles: ['cut', 'copy', 'paste', 'selectAll'] },
  View: { group: 99, roles: ['togglefullscreen'] },
  Help: { group: 99, roles: ['about', 'toggleDevTools'] },
};

function entryOf({ id, label, group, keys, enabled, checked }: MenuItem, execute: (id: string) => void): Entry {
  // The page listens for the keys itself. macOS would act on one that it shows, so a plain key is not shown there.
  const shown = MAC && !keys?.includes('Mod') ? undefined : keys;
  return {
    group,
    options: {
      id,
      label: label.replaceAll('&', '&&'),
      enabled,
      checked,
      type: checked === undefined ? 'normal' : 'checkbox',
      accelerator: shown?.replace('Mod', 'CommandOrControl'),
      registerAccelerator: false,
      click: () => execute(id),
    },
  };
}

function separated(entries: Entry[]): MenuItemConstructorOptions[] {
  return entries
    .toSorted((a, b) => a.group - b.group)
    .flatMap(({ group, options }, index, sorted) =>
      index > 0 && sorted[index - 1]?.group !== group ? [{ type: 'separator' }, options] : [options],
    );
}

function entriesOf(items: MenuItem[], execute: (id: string) => void): Entry[] {
  return items.flatMap((item) => {
    if (item.submenu === undefined) return entryOf(item, execute);
    const inside = items.filter(({ submenu }) => submenu === item.submenu);
    const submenu = inside.map((each) => entryOf(each, execute).options);
    return item === inside[0] ? { group: item.group, options: { label: item.submenu, submenu } } : [];
  });
}

/** The menu that is up, without its ticks and greyed items. */
let shownOutline = '';

/**
 * A change of state alone, such as every run's enabling of Stop, is made in place. Building a menu holds up this
 * process, and Electron never frees all of one that is replaced.
 */
export function showMenu(items: MenuItem[], execute: (id: string) => void): void {
  const outline = JSON.stringify(
    items.map((item) => ({ ...item, enabled: true, checked: item.checked !== undefined })),
  );
  const shown = Menu.getApplicationMenu();
  if (shown && outline === shownOutline) {
    for (const { id, enabled, checked = false } of items)
      Object.assign(shown.getMenuItemById(id)!, { enabled, checked });
    return;
  }
  shownOutline = outline;
  const menus = MENUS.map((name) => {
    const system = SYSTEM_ROLES[name];
    const entries = [
      ...entriesOf(
        items.filter(({ menu }) => menu === name),
        execute,
      ),
      ...(system?.roles.map((role) => ({ group: system.group, options: { role } })) ?? []),
    ];
    return { label: `&${name}`, submenu: separated(entries) };
  }).filter(({ submenu }) => submenu.length > 0);
  Menu.setApplicationMenu(Menu.buildFromTemplate(MAC ? [{ role: 'appMenu' }, ...menus] : menus));
}
