// What a page shows is in its address, as in #/apps?status=WAITING, so that Back, a reload and a link all keep it.

/** @typedef {Record<string, string | number | null | undefined>} Query */

/** Fires "change" when a page has set its own parameters. */
export const address = new EventTarget();

function split() {
  const [path, ...query] = location.hash.slice(1).split('?');
  return {path, query: new URLSearchParams(query.join('?'))};
}

/** The parts between the slashes. Null if the address is malformed. */
export function segments() {
  try {
    const parts = split().path.split('/').slice(1).map(decodeURIComponent);
    // In a call, these would lead to another route.
    return parts.includes('.') || parts.includes('..') ? null : parts;
  } catch {
    return null;
  }
}

/**
 * A path with its query, less the values that are empty. It suits links and calls alike.
 * @param {string} path
 * @param {Query} values
 */
export function withQuery(path, values) {
  const query = String(new URLSearchParams(Object.entries(values).flatMap(([name, value]) => (value ? [[name, String(value)]] : []))));
  return query ? `${path}?${query}` : path;
}

/** @param {string} name */
export const parameter = (name, fallback = '') => split().query.get(name) ?? fallback;

/**
 * A parameter that counts. Anything else is zero.
 * @param {string} name
 */
export const count = name => (/^\d{1,9}$/.test(parameter(name)) ? Number(parameter(name)) : 0);

/**
 * Changes some parameters, and has the page updated. It adds no step for Back.
 * @param {Query} values an empty one is removed
 */
export function setParameters(values) {
  const {path, query} = split();
  history.replaceState(history.state, '', `#${withQuery(path || '/', {...Object.fromEntries(query), ...values})}`);
  address.dispatchEvent(new Event('change'));
}

/**
 * Keeps a control's value in a parameter. A list keeps its own choice if the address names none of its options.
 * @template {HTMLInputElement | HTMLSelectElement} C
 * @param {string} name
 * @param {C} control
 * @param {Query} others what to set with each change, such as the first page
 */
export function bound(name, control, others = {}) {
  const wanted = parameter(name, control.value);
  if (control instanceof HTMLInputElement || [...control.options].some(option => option.value === wanted)) {
    control.value = wanted;
  }
  control.addEventListener('input', () => setParameters({...others, [name]: control.value}));
  return control;
}
