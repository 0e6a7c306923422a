import {get, segment} from './api.js';
import {badge, h, link, options, region, table} from './dom.js';
import {number, resources, time} from './words.js';

const PAGE = 50;
const STATES = [['', 'Any state'], ['ACCEPTED', 'Accepted'], ['RUNNING', 'Running'], ['FINISHED', 'Finished'], ['FAILED,KILLED', 'Failed or killed']];

export const stateOf = application => badge(application.state === 'FINISHED' ? application.finalStatus : application.state);

export function applications(refresh) {
  let offset = 0;
  const turnTo = first => {
    offset = first;
    refresh();
  };
  const text = h('input', {type: 'search', placeholder: 'Id, name, user, queue, type or tag', 'aria-label': 'Search', oninput: () => turnTo(0)});
  const states = h('select', {'aria-label': 'State', onchange: () => turnTo(0)}, options(STATES));
  const query = () => `/search?text=${segment(text.value.trim())}&states=${states.value}&offset=${offset}&limit=${PAGE}`;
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
    }, 'No application is found.'),
    found.total > 0 && h('div.bar',
      h('button', {disabled: first === 0, onclick: () => turnTo(first - PAGE)}, 'Newer'),
      h('button', {disabled: first + PAGE >= found.total, onclick: () => turnTo(first + PAGE)}, 'Older'),
      h('span.faint', `${number(first + 1)} to ${number(first + found.applications.length)} of ${number(found.total)}`)),
  ], 'section');
  return {
    title: 'Applications',
    content: [h('div.bar', text, states), rows],
    async update() {
      const asked = query();
      const found = await get(asked);
      if (asked === query()) {
        rows.show(found, offset);
      }
    },
  };
}
