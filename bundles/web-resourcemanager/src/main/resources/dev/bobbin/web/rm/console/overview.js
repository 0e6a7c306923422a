// @ts-nocheck
import {bound} from './address.js';
import {get} from './api.js';
import {chart} from './chart.js';
import {card, facts, gauge, h, link, options, region} from './dom.js';
import {KINDS} from './policy-words.js';
import {amount, GPU_MILLI, number, percent, time, typeName} from './words.js';

const typesOf = cluster => Object.keys(cluster.total).filter(type => cluster.total[type] > 0 && type !== GPU_MILLI);

function figures(cluster) {
  const {applications, nodes, total, used} = cluster;
  const figure = (title, value, ...more) => card(title, h('strong', value), more);
  return [
    figure('Running applications', number(applications.RUNNING ?? 0), link('/apps', `${number(applications.ACCEPTED ?? 0)} accepted`)),
    figure('Nodes', number(nodes.RUNNING ?? 0), link('/nodes', `${nodes.UNHEALTHY ?? 0} unhealthy, ${nodes.LOST ?? 0} lost`)),
    typesOf(cluster).map(type => figure(`Use of ${typeName(type)}`, percent(used[type] / total[type]),
      gauge({use: used[type] / total[type]}), h('span.faint', `${amount(type, used[type])} of ${amount(type, total[type])}`))),
  ];
}

export function overview() {
  const span = bound('seconds', h('select', options([[900, '15 minutes'], [3600, 'hour'], [21600, '6 hours']])));
  const summary = region(figures, 'div.figures');
  const inForce = region((policies, startedAt) => facts({
    ...Object.fromEntries(KINDS.map(kind => [kind, link('/policies', [policies[kind]].flat().join(', ') || 'none')])),
    'up since': time(startedAt),
  }));
  const use = chart('Use of each resource over time', percent, 1);
  const containers = chart('Containers over time', number, 5);
  const grants = chart('Grants per second over time', number, 5);
  return {
    title: 'Overview',
    content: [
      summary,
      card('Use', h('label.faint', 'Dashed lines mark changes of policy in the last ', span), use),
      h('div.columns', card('Containers', containers), card('Grants per second', grants)),
      card('Policies in force', inForce),
    ],
    async update() {
      const [cluster, policies, history] = await Promise.all(
        [get(`/overview?seconds=${span.value}`), get('/policies'), get('/policies/history?limit=200')]);
      const marks = history
        .filter(event => event.outcome === 'done' && event.previous && event.action !== 'start')
        .map(event => ({at: event.at, text: `${event.previous} → ${event.name}`}));
      summary.show(cluster);
      inForce.show(policies, cluster.startedAt);
      use.show(cluster.samples, Object.fromEntries(typesOf(cluster).map(type => [typeName(type), sample => sample.use[type]])), marks);
      containers.show(cluster.samples, {running: sample => sample.containers, waiting: sample => sample.pendingContainers}, marks);
      grants.show(cluster.samples, {granted: sample => sample.grantsPerSecond}, marks);
    },
    close: () => [use, containers, grants].forEach(each => each.close()),
  };
}
