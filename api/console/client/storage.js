/** Lists that this browser keeps. Where storage is refused, they last as long as the page. */

/** @type {Map<string, unknown[]>} */
const unsaved = new Map();

/**
 * @template T
 * @param {string} name
 * @returns {T[]}
 */
export function recall(name) {
  try {
    const kept = /** @type {T[] | undefined} */ (unsaved.get(name));
    return kept ?? JSON.parse(localStorage.getItem(`nightledger.${name}`) ?? "[]");
  } catch {
    return [];
  }
}

/**
 * @param {string} name
 * @param {unknown[]} items
 */
export function keep(name, items) {
  try {
    localStorage.setItem(`nightledger.${name}`, JSON.stringify(items));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, items);
  }
}
