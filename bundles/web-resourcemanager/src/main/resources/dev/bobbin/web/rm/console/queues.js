// @ts-nocheck
import {bound, parameter, setParameters} from './address.js';
import {get, segment} from './api.js';
import {badge, card, gauge, h, options, region, table} from './dom.js';
import {number, partitionName, resources} from './words.js';

/** The largest fraction of the partition that some amounts are, over its resources. */
const share = (amounts, whole) => Math.max(0, ...Object.keys(whole).map(type => (whole[type] ? (amounts[type] ?? 0) / whole[type] : 0)));

function tree(queues, whole, wanted) {
  return table(queues.filter(queue => queue.path.toLowerCase().includes(wanted)), {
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
    Maximum: queue => resources(queue.maximum),
    'Unmet demand': queue => resources(queue.pending),
    Applications: queue => number(queue.applications),
  }, {empty: 'No queue has that in its path.'});
}

export function queues() {
  const partition = Object.assign(h('select', {onchange: () => setParameters({partition: partition.value})}), {names: ''});
  const filter = bound('text', h('input', {type: 'search', placeholder: 'Part of a path', 'aria-label': 'Find a queue'}));
  const rows = region(tree);
  return {
    title: 'Queues',
    content: [
      h('div.bar', h('label', 'Partition ', partition), filter),
      card('The tree', rows, h('p.faint', 'A bar is solid for use, hatched for unmet demand and grey up to the maximum. The tick is the guarantee.')),
    ],
    async update() {
      const partitions = await get('/partitions');
      const chosen = partitions.find(each => each.name === parameter('partition')) ?? partitions[0];
      const names = partitions.map(each => each.name);
      if (partition.names !== JSON.stringify(names)) {
        partition.replaceChildren(...options(names.map(name => [name, partitionName(name)])));
        Object.assign(partition, {names: JSON.stringify(names), value: chosen.name});
      }
      rows.show(await get(`/queues?partition=${segment(chosen.name)}`), chosen.capacity, filter.value.trim().toLowerCase());
    },
  };
}
