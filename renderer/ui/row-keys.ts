/** How many rows a key moves the selection of a list by. */
export const rowsMovedBy = (key: string, page: number): number | undefined =>
  ({ ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity })[key];
