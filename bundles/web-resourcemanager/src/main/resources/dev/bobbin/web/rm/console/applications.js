import {bound, count, setParameters, withQuery} from './address.js';
import {get, segment} from './api.js';
import {badge, h, link, options, pager, region, table} from './dom.js';
import {resources, time} from './words.js';

/** @import {Page} from './main.js' */

const PAGE = 50;
const STATUSES = [['', 'Any status'], ['WAITING', 'Waiting'], ['RUNNING', 'Running'], ['SUCCEEDED', 'Succeeded'], ['FAILED,KILLED', 'Failed or killed']];

/** @param {ApplicationInfo} application */
export const statusOf = ({status, state}) => badge(status ?? state, status === 'WAITING' ? 'warn' : undefined);

/** @param {string} id */
export const applicationLink = id => link(`/apps/${segment(id)}`, id);

/** @type {(found: ApplicationPage, offset: number) => import('./dom.js').Child} */
const list = (found, offset) => [
  table(found.applications, {
    Application: each => applicationLink(each.id),
    Name: each => h('span.written', each.name.slice(0, 200)),
    User: each => each.user,
    Queue: each => each.queue,
    Status: statusOf,
    Holds: each => (each.withheld ? h('span.faint', 'You may not view it.') : resources(each.used)),
    'Waits for': each => !each.withheld && resources(each.pending),
    Submitted: each => time(each.submittedAt),
  }, {empty: 'No application is found.'}),
  pager({offset, size: PAGE, total: found.total}, first => setParameters({offset: first})),
];

/** @returns {Page} */
export function applications() {
  const text = bound('text', h('input', {type: 'search', placeholder: 'Id, name, user, queue, type or tag', 'aria-label': 'Search'}), {offset: 0});
  const status = bound('status', h('select', {'aria-label': 'Status'}, options(STATUSES)), {offset: 0});
  const rows = region(list, 'section');
  return {
    title: 'Applications',
    content: [h('div.bar', text, status), rows],
    async update() {
      const offset = count('offset');
      rows.show(await get(withQuery('/search', {text: text.value.trim(), status: status.value, offset, limit: PAGE})), offset);
    },
  };
}
