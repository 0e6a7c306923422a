// @ts-nocheck
import {bound, count, setParameters, withQuery} from './address.js';
import {get} from './api.js';
import {badge, h, link, options, pager, region, table} from './dom.js';
import {resources, time} from './words.js';

const PAGE = 50;
const STATES = [['', 'Any state'], ['ACCEPTED', 'Accepted'], ['RUNNING', 'Running'], ['FINISHED', 'Finished'], ['FAILED,KILLED', 'Failed or killed']];

export const stateOf = application => badge(application.state === 'FINISHED' ? application.finalStatus : application.state);

export function applications() {
  const text = bound('text', h('input', {type: 'search', placeholder: 'Id, name, user, queue, type or tag', 'aria-label': 'Search'}), {offset: 0});
  const states = bound('states', h('select', {'aria-label': 'State'}, options(STATES)), {offset: 0});
  const rows = region((found, first) => [
    table(found.applications, {
      Application: each => link(`/apps/${each.id}`, each.id),
      Name: each => each.name.slice(0, 200),
      User: each => each.user,
      Queue: each => each.queue,
      State: stateOf,
      Holds: each => resources(each.used),
      'Waits for': each => resources(each.pending),
      Submitted: each => time(each.submittedAt),
    }, {empty: 'No application is found.'}),
    pager({offset: first, size: PAGE, total: found.total}, offset => setParameters({offset})),
  ], 'section');
  return {
    title: 'Applications',
    content: [h('div.bar', text, states), rows],
    async update() {
      const offset = count('offset');
      rows.show(await get(withQuery('/search', {text: text.value.trim(), states: states.value, offset, limit: PAGE})), offset);
    },
  };
}
