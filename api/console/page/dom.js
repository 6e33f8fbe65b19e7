/** Building elements. A string only ever becomes a text node, so no text can become markup. */

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly Leaf[])[]} Content */
/** @typedef {(event: Event) => unknown} Listener */
/** @typedef {Record<string, string | number | boolean | null | undefined | Listener>} Attributes */

/**
 * An HTML element, such as `h("p.hint", { id }, "Text")`. Among the attributes, a function is a
 * listener, and a name that starts with `--` is a CSS variable.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K | `${K}.${string}`} selector
 * @param {(Content | Attributes)[]} parts
 */
export function h(selector, ...parts) {
  const [tag = "", ...classes] = selector.split(".");
  const element = document.createElement(tag);
  fill(element, classes, parts);
  return /** @type {HTMLElementTagNameMap[K]} */ (element);
}

/**
 * An SVG element, written as for `h`.
 * @param {string} selector
 * @param {(Content | Attributes)[]} parts
 */
export function svg(selector, ...parts) {
  const [tag = "", ...classes] = selector.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  fill(element, classes, parts);
  return element;
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {string[]} classes
 * @param {(Content | Attributes)[]} parts
 */
function fill(element, classes, parts) {
  if (classes.length) element.classList.add(...classes.filter(Boolean));
  for (const part of parts.flat(2)) {
    if (part === null || part === undefined || part === false) continue;
    if (part instanceof Node) element.append(part);
    else if (typeof part === "object") assign(element, part);
    else element.append(String(part));
  }
}

/**
 * @param {HTMLElement | SVGElement} element
 * @param {Attributes} attributes
 */
function assign(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (typeof value === "function") Reflect.set(element, name, value);
    else if (name.startsWith("--")) element.style.setProperty(name, String(value));
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}

let ids = 0;

/** An id that ties a label or a description to its control. */
export const newId = () => `id-${++ids}`;

/**
 * @template T
 * @param {number} count
 * @param {(index: number) => T} make
 */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
