// Builds elements. Every string becomes a text node, so nothing that users wrote can become markup.

/** An element, from "tag.class", optional attributes and listeners, and children. */
export function h(spec, ...children) {
  const [tag, ...classes] = spec.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      element.addEventListener(name.slice(2), value);
    } else if (name === 'style') {
      Object.assign(element.style, value);
    } else if (value !== false) {
      element.setAttribute(name, value);
    }
  }
  element.append(...present(children));
  return element;
}

const present = children => children.flat(Infinity).filter(child => child !== false && child != null);

/** A part of a page that is drawn again when its data changes, and keeps the keyboard's place. */
export function region(draw, spec = 'div') {
  const element = h(spec);
  let shown;
  element.show = (...data) => {
    const fingerprint = JSON.stringify(data);
    if (fingerprint !== shown) {
      shown = fingerprint;
      const controls = () => [...element.querySelectorAll('a, button, [tabindex]')];
      const identity = control => control.getAttribute('href') ?? control.dataset.key ?? control.textContent;
      const focused = element.contains(document.activeElement) && identity(document.activeElement);
      element.replaceChildren(...present([draw(...data)]));
      controls().find(control => identity(control) === focused)?.focus({preventScroll: true});
    }
  };
  return element;
}

/** Columns are by heading, each a function from a row to its cell. */
export function table(rows, columns, whenEmpty = 'None.', most = 500) {
  if (rows.length === 0) {
    return h('p.faint', whenEmpty);
  }
  return [
    h('table',
      h('thead', h('tr', Object.keys(columns).map(heading => h('th', {scope: 'col'}, heading)))),
      h('tbody', rows.slice(0, most).map(row => h('tr', Object.values(columns).map(cell => h('td', [cell(row)])))))),
    rows.length > most && h('p.faint', `Only the first ${most} are shown.`),
  ];
}

export const card = (title, ...content) => h('section', h('h2', title), content);
export const link = (path, text) => h('a', {href: `#${path}`}, text);
export const facts = entries => h('dl', Object.entries(entries).map(([name, value]) => [h('dt', name), h('dd', [value])]));
export const options = entries => entries.map(([value, text]) => h('option', {value}, text));

/** Bars over one another, by class, each as a fraction of the width. */
export function gauge(fractions) {
  return h('div.gauge', {'aria-hidden': true}, Object.entries(fractions).map(([kind, fraction]) =>
    h(`div.${kind}`, {style: {width: `${100 * Math.min(1, fraction || 0)}%`}})));
}

const TONES = {good: /^(RUNNING|SUCCEEDED|done)$/, warn: /ACCEPTED|NOT_NOW|DRAINING|DECOMMISSIONING/, bad: /FAILED|KILLED|LOST|UNHEALTHY|NEVER|refused/};

export function badge(state) {
  const tone = Object.keys(TONES).find(each => TONES[each].test(state)) ?? 'faint';
  return h(`span.badge.${tone}`, state.toLowerCase().replaceAll('_', ' '));
}

/** Where the outcome of what the user does is announced. `attempt` runs work that may return a sentence. */
export function outcome() {
  const element = h('p', {role: 'status', hidden: true});
  const say = (tone, text) => Object.assign(element, {className: `notice ${tone}`, textContent: text ?? '', hidden: !text});
  element.attempt = async work => {
    say('faint', 'Working…');
    try {
      say('good', await work());
    } catch (refusal) {
      say('bad', refusal.message);
    }
  };
  return element;
}
