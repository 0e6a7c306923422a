// Shows the page that the address names, and keeps it up to date.
import {actions, dismissGoodNews, explain, outcome} from './actions.js';
import {address, segments} from './address.js';
import {credentials, hasToken, NO_ANSWER, Refusal} from './api.js';
import {application} from './application.js';
import {applications} from './applications.js';
import {h, link, region} from './dom.js';
import {followFailover} from './failover.js';
import {log} from './log.js';
import {logs} from './logs.js';
import {node} from './node.js';
import {nodes} from './nodes.js';
import {notices, updateNotices} from './notices.js';
import {overview} from './overview.js';
import {plugins} from './plugins.js';
import {policies} from './policies.js';
import {queueEditor} from './queue-editor.js';
import {queues} from './queues.js';
import {account, expiry, signInDialog, updateSession} from './session.js';
import {usage} from './usage.js';
import {time} from './words.js';

/** @import {Child} from './dom.js' */

/**
 * @typedef {object} Page
 * @property {string} title
 * @property {Child} content
 * @property {() => Promise<unknown>} update called every few seconds, after an action and when a parameter is set; never twice at once
 * @property {() => void} [close]
 */

const PAUSE_MILLIS = 2000;

/** By the first part of the address. A slash stands for a second part, which the page is given. */
const PAGES = new Map(/** @type {[string, (id: string) => Page][]} */ ([
  ['', overview],
  ['queues', queues],
  ['queue-editor', queueEditor],
  ['apps', applications],
  ['apps/', application],
  ['logs/', logs],
  ['log/', log],
  ['nodes', nodes],
  ['nodes/', node],
  ['usage', usage],
  ['policies', policies],
  ['plugins', plugins],
]));

/** The tabs of the pages that have none of their own. */
const TABS = new Map([['queue-editor', 'queues'], ['logs', 'apps'], ['log', 'apps']]);

/** @returns {Page} */
const missing = () => ({
  title: 'No such page',
  content: h('p', 'The console has no page at this address. Go to ', link('/', 'the overview'), '.'),
  update: async () => {},
});

const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

const fault = region(/** @type {(failure?: unknown, shownAt?: number) => Child} */ (failure, shownAt) => Boolean(failure) &&
  h('div.notice.bad', {id: 'fault'}, h('div', explain(failure), Boolean(shownAt) && ` What is shown is from ${time(shownAt ?? 0)}.`)));

/** The page in view, and the state of its updates. */
let visit = {page: missing(), isUpdating: false, isOutdated: false, shownAt: 0, scrollY: 0};
let timer = 0;

/** @param {Page} page */
async function update(page) {
  await Promise.all([updateSession(), updateNotices()]);
  await page.update();
}

async function refresh() {
  const current = visit;
  current.isOutdated = current.isUpdating;
  if (current.isUpdating || document.hidden) {
    return;
  }
  clearTimeout(timer);
  current.isUpdating = true;
  const failure = await update(current.page).catch(thrown => thrown);
  current.isUpdating = false;
  if (current !== visit) {
    return;
  }
  if (!failure && !current.shownAt) {
    scrollTo({top: current.scrollY});
  }
  current.shownAt = failure ? current.shownAt : Date.now();
  fault.show(failure, current.shownAt);
  const isAway = failure instanceof Refusal && failure.status === NO_ANSWER;
  // One call that goes unanswered is no failover.
  if (isAway && find('main').classList.contains('stale')) {
    followFailover();
  }
  find('main').classList.toggle('stale', isAway);
  find('main').ariaBusy = 'false';
  timer = setTimeout(refresh, current.isOutdated ? 0 : PAUSE_MILLIS);
}

function navigate() {
  const [name = '', id = '', ...excess] = segments() ?? ['?'];
  const create = excess.length === 0 && PAGES.get(id ? `${name}/` : name);
  visit.page.close?.();
  const page = (create || missing)(id);
  visit = {page, isUpdating: false, isOutdated: false, shownAt: 0, scrollY: history.state?.scrollY ?? 0};
  document.title = `${page.title} · Bobbin`;
  find('main').replaceChildren(h('div', h('h1', page.title), page.content));
  find('main').ariaBusy = 'true';
  for (const tab of document.querySelectorAll('nav a')) {
    tab.ariaCurrent = tab.getAttribute('href') === `#/${TABS.get(name) ?? name}` ? 'page' : null;
  }
  fault.show();
  refresh();
}

find('header').append(account);
find('#notices').append(expiry, fault, notices);
find('#outcome').append(outcome);
document.body.append(signInDialog);

// A page is empty until its first update, so the browser cannot find the reader's place by itself.
history.scrollRestoration = 'manual';
document.addEventListener('scrollend', () => visit.shownAt && history.replaceState({scrollY}, ''));
document.addEventListener('visibilitychange', refresh);
address.addEventListener('change', refresh);
actions.addEventListener('done', refresh);
credentials.addEventListener('change', () => {
  outcome.show('faint', '');
  // Signing in keeps what has been typed. Signing out leaves nothing for the next user.
  if (hasToken()) {
    refresh();
  } else {
    navigate();
  }
});
window.addEventListener('hashchange', () => {
  /** @type {HTMLDialogElement | null} */ (document.querySelector('dialog.question'))?.close();
  dismissGoodNews();
  navigate();
  find('main').focus({preventScroll: true});
});
navigate();
