// Builds elements. Every string becomes a text node, so nothing that users wrote can become markup.
import {listen, patch} from './patch.js';

/** @typedef {Node | string | number | boolean | null | undefined | Children} Child what is no node, text or number is left out, and so is '' */
/** @typedef {Child[]} Children */
/** @typedef {{[name: string]: string | number | boolean | undefined | Partial<CSSStyleDeclaration> | ((event: any) => unknown)}} Attributes */
/**
 * @template {string} S
 * @typedef {S extends `${infer Tag}.${string}` ? ElementOf<Tag> : S extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[S] : HTMLElement} ElementOf
 */

/**
 * @param {Child} child
 * @returns {ChildNode[]}
 */
function nodesOf(child) {
  if (Array.isArray(child)) {
    return child.flatMap(nodesOf);
  }
  if (child instanceof Node) {
    return [/** @type {ChildNode} */ (child)];
  }
  return typeof child === 'number' || (typeof child === 'string' && child) ? [new Text(String(child))] : [];
}

/**
 * An element, from "tag.class", optional attributes and listeners, and children.
 * @template {string} S
 * @param {S} spec
 * @param {Attributes | Child} [first]
 * @param {Children} rest
 */
export function h(spec, first, ...rest) {
  const [tag, ...classes] = spec.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const hasAttributes = first?.constructor === Object;
  /** @type {Record<string, EventListener>} */
  const listeners = {};
  for (const [name, value] of Object.entries(hasAttributes ? /** @type {Attributes} */ (first) : {})) {
    if (typeof value === 'function') {
      listeners[name.replace(/^on/, '')] = value;
    } else if (name === 'style') {
      Object.assign(element.style, value);
    } else if (value !== false && value !== undefined) {
      element.setAttribute(name, String(value));
    }
  }
  listen(element, listeners);
  nodesOf(hasAttributes ? rest : [/** @type {Child} */ (first), rest]).forEach(node => element.append(node));
  return /** @type {ElementOf<S>} */ (element);
}

/**
 * A part of a page that follows its data, and keeps the selection, the focus and scrolling.
 * `draw` makes all its elements anew. One with a `data-key` is taken for the one that had that key before.
 * @template {unknown[]} D
 * @param {(...data: D) => Child} draw
 */
export function region(draw, spec = 'div') {
  const element = h(spec);
  return Object.assign(element, {
    /** @param {D} data */
    show: (...data) => patch(element, nodesOf(draw(...data))),
  });
}

/**
 * On a narrow screen, each row becomes a list of its own.
 * @template R
 * @param {R[]} rows
 * @param {Record<string, (row: R) => Child>} columns by heading
 * @param {object} [settings]
 * @param {string} [settings.empty] what to say if there are no rows
 * @param {(row: R) => string} [settings.key] tells rows apart from one update to the next; by default, the text of the first cell does
 * @param {number} [settings.most]
 * @returns {Child}
 */
export function table(rows, columns, {empty = 'None.', key, most = 500} = {}) {
  if (rows.length === 0) {
    return h('p.faint', empty);
  }
  /** @param {R} row */
  function line(row) {
    const cells = Object.entries(columns).map(([heading, cell]) => h('td', {'data-heading': heading}, h('div', [cell(row)])));
    return h('tr', {'data-key': key?.(row) ?? cells[0].textContent}, cells);
  }
  return [
    h('table.rows',
      h('thead', h('tr', Object.keys(columns).map(heading => h('th', {scope: 'col'}, heading)))),
      h('tbody', rows.slice(0, most).map(line))),
    rows.length > most && h('p.faint', `Only the first ${most} are shown.`),
  ];
}

/** @type {(title: string, ...content: Children) => HTMLElement} */
export const card = (title, ...content) => h('section', {'data-key': title}, h('h2', title), content);

/** @type {(path: string, text: Child) => HTMLAnchorElement} */
export const link = (path, text) => h('a', {href: `#${path}`}, text);

/** @param {Record<string, Child>} entries */
export const facts = entries => h('dl', Object.entries(entries).map(([name, value]) =>
  [h('dt', {'data-key': name}, name), h('dd', {'data-key': name}, value)]));

/** @param {(string | number)[][]} entries each a value and its text */
export const options = entries => entries.map(([value, text]) => h('option', {value}, text));

/**
 * Bars over one another.
 * @param {Record<string, number>} fractions of the width, by class
 */
export function gauge(fractions) {
  return h('div.gauge', {'aria-hidden': true}, Object.entries(fractions).map(([kind, fraction]) =>
    h(`div.${kind}`, {style: {width: `${100 * Math.min(1, fraction || 0)}%`}})));
}

/** @typedef {'good' | 'warn' | 'bad' | 'faint'} Tone */

/** @type {[Tone, RegExp][]} */
const TONES = [
  ['good', /^(RUNNING|SUCCEEDED|done)$/],
  ['warn', /ACCEPTED|NOT_NOW|DRAINING|DECOMMISSIONING/],
  ['bad', /FAILED|KILLED|LOST|UNHEALTHY|NEVER|refused/],
];

/** @type {(state: string, tone?: Tone) => HTMLElement} */
export function badge(state, tone = TONES.find(([, states]) => states.test(state))?.[0] ?? 'faint') {
  return h(`span.badge.${tone}`, state.toLowerCase().replaceAll('_', ' '));
}

/**
 * Buttons for the pages of a list that has the newest first.
 * @param {{offset: number, size: number, total: number}} page
 * @param {(offset: number) => void} turnTo
 */
export function pager({offset, size, total}, turnTo) {
  const [first, last] = [offset + 1, Math.min(total, offset + size)].map(place => place.toLocaleString());
  return (total > 0 || offset > 0) && h('div.bar',
    h('button', {disabled: offset === 0, onclick: () => turnTo(Math.max(0, Math.min(offset, total) - size))}, 'Newer'),
    h('button', {disabled: offset + size >= total, onclick: () => turnTo(offset + size)}, 'Older'),
    h('span.faint', offset < total ? `${first} to ${last} of ${total.toLocaleString()}` : `There are only ${total.toLocaleString()}.`));
}
