// HTML for a game's module. The page's policy lets no string become markup, so it is built from calls.

/** @typedef {Node | string | number | false | null | undefined | Content[]} Content what is empty or false shows nothing */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @typedef {Partial<Omit<HTMLElementTagNameMap[Tag], "style">> & {style?: string}} Properties
 */

/** @type {WeakMap<Node, Record<string, unknown>>} what `el` gave each of its elements */
const given = new WeakMap();

/**
 * @param {Content} content
 * @returns {Node[]}
 */
export function nodesOf(content) {
  if (Array.isArray(content)) return content.flatMap(nodesOf);
  if (content instanceof Node) return [content];
  return content || content === 0 ? [new Text(String(content))] : [];
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Properties<Tag>} [properties]
 * @param {...Content} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  made.append(...nodesOf(children));
  given.set(Object.assign(made, properties), properties);
  return made;
}

/**
 * Makes an element's children look like others. It keeps those that it can, and
 * with them the focus, what is typed, and a press that has begun.
 * @param {Node} parent
 * @param {Node[]} wanted
 */
export function patch(parent, wanted) {
  wanted.forEach((next, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.appendChild(next);
    else if (old !== next && !update(old, next)) parent.replaceChild(next, old);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/**
 * @param {Node} old
 * @param {Node} next
 * @returns {boolean} whether old could be made like next
 */
function update(old, next) {
  if (old instanceof Text && next instanceof Text) {
    if (old.data !== next.data) old.data = next.data;
    return true;
  }
  const [had, has] = [given.get(old), given.get(next)];
  // One that is on the page already is kept by the module, and must stay itself.
  if (!had || !has || next.isConnected || old.nodeName !== next.nodeName) return false;
  if (Object.keys(had).some((name) => !(name in has))) return false;
  patch(old, [...next.childNodes]);
  Object.assign(old, Object.fromEntries(Object.entries(has).filter(([name, value]) => value !== had[name])));
  given.set(old, has);
  return true;
}
