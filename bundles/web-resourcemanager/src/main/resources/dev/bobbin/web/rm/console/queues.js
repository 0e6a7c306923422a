import {bound, parameter, setParameters, withQuery} from './address.js';
import {get} from './api.js';
import {badge, card, gauge, h, link, region, table} from './dom.js';
import {user} from './session.js';
import {number, partitionName, resources} from './words.js';

/** @import {Child} from './dom.js' */

/**
 * The largest fraction of the partition that some amounts are, over its resources.
 * @type {(amounts: Record<string, number>, whole: Record<string, number>) => number}
 */
const share = (amounts, whole) => Math.max(0, ...Object.keys(whole).map(type => (whole[type] ? (amounts[type] ?? 0) / whole[type] : 0)));

/** @type {(queues: QueueInfo[], whole: Record<string, number>, wanted: string) => Child} */
const tree = (queues, whole, wanted) => table(queues.filter(queue => queue.path.toLowerCase().includes(wanted)), {
  Queue: queue => h(queue.leaf ? 'span' : 'strong',
    {title: queue.path, style: {paddingLeft: `${1.2 * (queue.path.split('.').length - 1)}rem`}},
    wanted ? queue.path : queue.path.split('.').pop(), ' ', queue.state !== 'RUNNING' && badge(queue.state)),
  'Share of the partition': queue => gauge({
    maximum: share(queue.maximum, whole),
    demand: share(queue.used, whole) + share(queue.pending, whole),
    use: share(queue.used, whole),
    guarantee: share(queue.guarantee, whole),
  }),
  Guarantee: queue => resources(queue.guarantee),
  Use: queue => resources(queue.used),
  Maximum: queue => (share(whole, whole) > 0 && share(queue.maximum, whole) === 0 ? h('span.faint', 'none of it') : resources(queue.maximum)),
  'Unmet demand': queue => resources(queue.pending),
  Applications: queue => number(queue.applications),
}, {empty: 'No queue has that in its path.', key: queue => `${queue.state} ${queue.path}`});

/**
 * One that the address names is offered even if it has gone, so that the list never shows another than the table does.
 * @type {(names: string[], chosen: string) => Child}
 */
const choice = (names, chosen) => h('label', 'Partition ',
  h('select', {oninput: event => setParameters({partition: event.target.value})},
    [...new Set([...names, chosen])].map(name => h('option', {value: name, 'data-key': name, selected: name === chosen}, partitionName(name)))));

/** @returns {import('./main.js').Page} */
export function queues() {
  const partition = region(choice);
  const filter = bound('text', h('input', {type: 'search', placeholder: 'Part of a path', 'aria-label': 'Find a queue'}));
  const editing = region(() => user()?.administrator && link('/queue-editor', 'Edit the queues'));
  const rows = region((/** @type {Child} */ content) => content);
  return {
    title: 'Queues',
    content: [
      h('div.bar', partition, filter, editing),
      card('The tree', rows, h('p.faint', 'A bar is solid for use, hatched for unmet demand and grey up to the maximum. The tick is the guarantee. All figures are of this partition.')),
    ],
    async update() {
      const name = parameter('partition');
      /** @type {PartitionInfo[]} */
      const partitions = await get('/partitions');
      const chosen = partitions.find(each => each.name === name);
      partition.show(partitions.map(each => each.name), name);
      editing.show();
      rows.show(chosen
        ? tree(await get(withQuery('/queues', {partition: name})), chosen.capacity, filter.value.trim().toLowerCase())
        : h('p.warn', 'The cluster has no such partition.'));
    },
  };
}
