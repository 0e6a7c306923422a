// Who is signed in, and the dialog for it.
import {credentials, get, hasToken, Refusal, signIn, signOut, unless} from './api.js';
import {h, region} from './dom.js';

/** @type {SessionInfo | null} */
let current = null;
let hasExpired = false;

const token = h('input', {name: 'token', type: 'password', autocomplete: 'off', required: true});
const fault = region((/** @type {string} */ message) => message && h('p.notice.bad', {role: 'alert'}, message));

/** @type {HTMLDialogElement} */
export const signInDialog = h('dialog', {id: 'sign-in', 'aria-label': 'Sign in', onclose: clear},
  h('form', {onsubmit: submit},
    h('h2', 'Sign in'),
    h('p', "The administrator's token is in the file ", h('code', 'admin-token'), " in the ResourceManager's state directory. ",
      h('code', 'bobbin token USER'), ' makes one for a user.'),
    h('label', 'Token ', token),
    fault,
    h('div.bar', h('button.primary', 'Sign in'), h('button', {type: 'button', onclick: () => signInDialog.close()}, 'Cancel'))));

function clear() {
  token.value = '';
  fault.show('');
}

/** @param {SubmitEvent} event */
async function submit(event) {
  event.preventDefault();
  try {
    await signIn(token.value.trim());
    signInDialog.close();
  } catch (failure) {
    if (!(failure instanceof Refusal)) {
      throw failure;
    }
    fault.show(failure.message);
  }
}

export const signInButton = () => h('button', {onclick: () => signInDialog.showModal()}, 'Sign in');

/** The user who has proved a name, by a token or a ticket, as of the last update. Otherwise null. */
export const user = () => (current?.user && (hasToken() || current.negotiates) ? current : null);

export const account = region(() => [
  h('span', {id: 'who'}, user()?.user, user()?.administrator && ' (administrator)'),
  h('button', {id: 'sign', 'data-key': 'sign', onclick: () => (hasToken() ? signOut() : signInDialog.showModal())}, hasToken() ? 'Sign out' : 'Sign in'),
], 'div.account');

export const expiry = region(() => hasExpired && h('div.notice.warn', h('div', 'Your token has expired, so you are signed out.'), signInButton()));

function show() {
  account.show();
  expiry.show();
}

export async function updateSession() {
  current = await get('/session').catch(unless(401));
  show();
}

for (const type of ['change', 'expiry']) {
  credentials.addEventListener(type, () => {
    current = null;
    hasExpired = type === 'expiry';
    show();
  });
}
show();
