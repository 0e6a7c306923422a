// Changes what is shown into what has been drawn anew. Nodes that are the same stay, and so do the selection, focus and scrolling in them.

/**
 * The listeners of elements, by the event's type. They are kept here so that an element can take over those of another.
 * @type {WeakMap<Element, Record<string, EventListener>>}
 */
const LISTENERS = new WeakMap();

/** @param {Event} event */
const dispatch = event => LISTENERS.get(/** @type {Element} */ (event.currentTarget))?.[event.type]?.(event);

/**
 * @param {Element} element
 * @param {Record<string, EventListener>} listeners in the place of those that it had
 */
export function listen(element, listeners) {
  LISTENERS.set(element, listeners);
  Object.keys(listeners).forEach(type => element.addEventListener(type, dispatch));
}

/**
 * Controls for different things are never the same, so a click or the focus cannot pass from one to another.
 * @param {Node} node
 */
function identity(node) {
  if (!(node instanceof HTMLElement)) {
    return node.nodeName;
  }
  const purpose = node.matches('button') ? node.ariaLabel ?? node.textContent : node.getAttribute('href');
  return `${node.nodeName} ${node.dataset.key ?? purpose ?? ''}`;
}

/**
 * Replaces only what lies between the parts that are the same.
 * @param {Text} shown
 * @param {string} text
 */
function patchText(shown, text) {
  const old = shown.data;
  const shorter = Math.min(old.length, text.length);
  let [head, tail] = [0, 0];
  while (head < shorter && old[head] === text[head]) {
    head++;
  }
  while (head + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) {
    tail++;
  }
  shown.replaceData(head, old.length - head - tail, text.slice(head, text.length - tail));
}

/**
 * @param {HTMLElement} shown
 * @param {HTMLElement} drawn
 */
function patchElement(shown, drawn) {
  const names = new Set([...shown.getAttributeNames(), ...drawn.getAttributeNames()]);
  // Whether details are open is the reader's choice.
  names.delete('open');
  for (const name of [...names].filter(each => shown.getAttribute(each) !== drawn.getAttribute(each))) {
    const value = drawn.getAttribute(name);
    if (value === null) {
      shown.removeAttribute(name);
    } else if (name === 'style') {
      // The page's security policy forbids the attribute.
      shown.style.cssText = drawn.style.cssText;
    } else {
      shown.setAttribute(name, value);
    }
  }
  listen(shown, LISTENERS.get(drawn) ?? {});
  patch(shown, [...drawn.childNodes]);
}

/**
 * @param {Element} parent
 * @param {ChildNode[]} children what it should have. They are new, and are used up
 */
export function patch(parent, children) {
  const spare = Map.groupBy(parent.childNodes, identity);
  const pairs = children.map(drawn => ({drawn, shown: spare.get(identity(drawn))?.shift()}));
  [...spare.values()].flat().forEach(node => node.remove());
  let next = parent.firstChild;
  for (const {drawn, shown} of pairs) {
    if (shown instanceof Text && drawn instanceof Text) {
      if (shown.data !== drawn.data) {
        patchText(shown, drawn.data);
      }
    } else if (shown instanceof HTMLElement && drawn instanceof HTMLElement) {
      patchElement(shown, drawn);
    }
    if (shown && shown === next) {
      next = shown.nextSibling;
    } else {
      parent.insertBefore(shown ?? drawn, next);
    }
  }
}
