// What has happened to policies and plugins, a page at a time.
import {count, setParameters, withQuery} from './address.js';
import {getPage} from './api.js';
import {badge, h, pager, region, table} from './dom.js';
import {titledFrom} from './policy-words.js';
import {number, time} from './words.js';

const PAGE = 25;
const KEPT = 2000;

/** @param {HistoryInfo} event */
const what = event => [
  [event.action, event.kind, event.previous && `${titledFrom(event.previous, event.previousOrigin)} →`, titledFrom(event.name, event.origin)].filter(Boolean).join(' '),
  event.jar && h('div.faint', {title: `SHA-256 ${event.jar.sha256}`}, h('code', event.jar.sha256.slice(0, 12)), ', ', event.jar.signer || 'unsigned'),
];

/** @type {(events: HistoryInfo[], offset: number, total: number) => import('./dom.js').Child} */
const list = (events, offset, total) => [
  h('h2', 'History'),
  table(events.toReversed(), {
    When: event => h('span.whole', time(event.at)),
    What: what,
    Outcome: event => badge(event.outcome),
    Who: event => event.who,
    Why: event => [event.reason, event.cause].filter(Boolean).join(': '),
    Pause: event => event.pauseMillis > 0 && h('span.whole', `${number(event.pauseMillis)} ms`),
  }, {key: event => `${event.at} ${event.action} ${event.kind}`}),
  pager({offset, size: PAGE, total}, next => setParameters({offset: next})),
  total >= KEPT && h('p.faint', `Only the latest ${number(KEPT)} are kept. The audit log has earlier ones.`),
];

export function policyHistory() {
  const element = region(list, 'section.history');
  return Object.assign(element, {
    async update() {
      const offset = count('offset');
      const {entries, total} = await getPage(withQuery('/policies/history', {limit: PAGE, offset}));
      element.show(entries, offset, total);
    },
  });
}
