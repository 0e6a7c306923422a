// Shows the page that the address names, and keeps it up to date. A page is {title, content, update(), close()?}.
import {get, hasToken, signIn, signOut} from './api.js';
import {application} from './application.js';
import {applications} from './applications.js';
import {h} from './dom.js';
import {node} from './node.js';
import {nodes} from './nodes.js';
import {overview} from './overview.js';
import {policies} from './policies.js';
import {queues} from './queues.js';

const PAUSE_MILLIS = 2000;
const PAGES = new Map([
  ['', overview], ['queues', queues], ['apps', applications], ['apps/', application],
  ['nodes', nodes], ['nodes/', node], ['policies', policies],
]);

const find = selector => document.querySelector(selector);
let page;
let timer;

function showFault(element, message) {
  element.hidden = !message;
  if (element.textContent !== message) {
    element.textContent = message;
  }
}

async function refresh() {
  const current = page;
  const fault = document.hidden ? '' : await current.update().then(() => '', failure => failure.message);
  if (current === page) {
    showFault(find('#fault'), fault);
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MILLIS);
  }
}

function navigate() {
  const [name = '', id] = location.hash.split('/').slice(1).map(decodeURIComponent);
  page?.close?.();
  page = (PAGES.get(id ? `${name}/` : name) ?? overview)(refresh, id);
  document.title = `${page.title} · Bobbin`;
  find('main').replaceChildren(h('h1', page.title), ...page.content);
  for (const tab of document.querySelectorAll('nav a')) {
    tab.ariaCurrent = tab.hash === `#/${name}` ? 'page' : null;
  }
  refresh();
}

async function showUser() {
  find('#sign').textContent = hasToken() ? 'Sign out' : 'Sign in';
  const session = await get('/session').catch(() => ({}));
  const isKnown = session.user && (hasToken() || session.negotiates);
  find('#who').textContent = isKnown ? session.user + (session.administrator ? ' (administrator)' : '') : '';
}

const dialog = find('#sign-in');
dialog.addEventListener('reset', () => dialog.close());
dialog.addEventListener('submit', async event => {
  event.preventDefault();
  const fault = await signIn(event.target.token.value.trim()).then(() => '', refusal => refusal.message);
  showFault(dialog.querySelector('[role=alert]'), fault);
  if (!fault) {
    event.target.reset();
    await showUser();
    refresh();
  }
});
find('#sign').addEventListener('click', async () => {
  if (hasToken()) {
    await signOut();
    await showUser();
    navigate();
  } else {
    dialog.showModal();
  }
});
document.addEventListener('visibilitychange', refresh);
window.addEventListener('hashchange', () => {
  navigate();
  find('main').focus({preventScroll: true});
});
navigate();
showUser();
