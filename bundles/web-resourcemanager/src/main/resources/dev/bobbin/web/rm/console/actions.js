// What the user does: each action happens once, asks first if it has to, and has its outcome shown in view.
import {Refusal} from './api.js';
import {h, region} from './dom.js';
import {signInButton} from './session.js';

/** @import {Child, Tone} from './dom.js' */

const GOOD_NEWS_MILLIS = 15_000;

/** Fires "done" after each action, whatever came of it. */
export const actions = new EventTarget();

/** @type {WeakSet<EventTarget>} */
const busy = new WeakSet();
let fading = 0;

export const outcome = region(/** @type {(tone: Tone, message: Child) => Child} */ (tone, message) =>
  message && h(`div.notice.${tone}`, h('div', message), h('button', {onclick: () => say(tone, '')}, 'Dismiss')));

/** @type {(tone: Tone, message: Child) => void} */
function say(tone, message) {
  clearTimeout(fading);
  outcome.show(tone, message);
  if (tone === 'good') {
    fading = setTimeout(dismissGoodNews, GOOD_NEWS_MILLIS);
  }
}

/** For when something has happened that may have made it untrue. */
export function dismissGoodNews() {
  if (outcome.querySelector('.notice.good')) {
    outcome.show('good', '');
  }
}

/**
 * Says what went wrong, with a way to sign in if that may help.
 * @param {unknown} failure
 * @returns {Child}
 */
export function explain(failure) {
  if (failure instanceof Refusal) {
    return [failure.message, failure.status === 401 && [' ', signInButton()]];
  }
  reportError(failure);
  return `The console has failed: ${failure}`;
}

/** @param {Event} event */
const isSecondClick = event => event instanceof MouseEvent && event.detail > 1;

/**
 * A listener that ignores its control while the work goes on, and the second click of a double click. The page is updated afterwards.
 * @param {() => Promise<string | void>} work may return a sentence that says what was done
 * @returns {(event: Event) => Promise<void>}
 */
export const action = work => async event => {
  const control = /** @type {EventTarget} */ (event.currentTarget);
  if (busy.has(control) || isSecondClick(event)) {
    return;
  }
  busy.add(control);
  say('faint', 'Working…');
  try {
    say('good', (await work()) ?? '');
  } catch (failure) {
    say('bad', explain(failure));
  } finally {
    busy.delete(control);
    actions.dispatchEvent(new Event('done'));
  }
};

/**
 * Within an action, asks whether to go on. The focus starts on the title, so that a key pressed twice agrees to nothing.
 * @param {string} title
 * @param {string} verb on the button that agrees
 * @param {Child[]} content its controls can be read once the answer has come
 * @returns {Promise<boolean>}
 */
export function ask(title, verb, ...content) {
  const {promise, resolve} = Promise.withResolvers();
  const dialog = h('dialog.question', {'aria-label': title},
    h('form', {method: 'dialog', onclick: (/** @type {Event} */ event) => isSecondClick(event) && event.target instanceof HTMLButtonElement && event.preventDefault()},
      h('h2', {tabindex: -1, autofocus: true}, title),
      content,
      h('div.bar', h('button.primary', {value: 'yes'}, verb), h('button', {formnovalidate: true}, 'Cancel'))));
  dialog.addEventListener('close', () => {
    dialog.remove();
    say('faint', dialog.returnValue && 'Working…');
    resolve(dialog.returnValue === 'yes');
  });
  say('faint', '');
  document.body.append(dialog);
  dialog.showModal();
  return promise;
}
