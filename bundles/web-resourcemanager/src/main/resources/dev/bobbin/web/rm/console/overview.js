import {bound} from './address.js';
import {get} from './api.js';
import {chart} from './chart.js';
import {card, gauge, h, link, options, region} from './dom.js';
import {STATES} from './nodes.js';
import {describePolicies, policyMarks} from './policy-words.js';
import {amount, number, percent, time, typeName, withFractions} from './words.js';

/** @import {Child} from './dom.js' */

/** @param {OverviewInfo} cluster */
const typesOf = cluster => Object.keys(withFractions(cluster.total)).filter(type => cluster.total[type] > 0);

/** @type {(title: string, value: string, ...more: Child[]) => Child} */
const figure = (title, value, ...more) => card(title, h('strong', value), more);

/** @param {OverviewInfo} cluster */
function nodesThatAreNotWell({nodes, troubledNodes}) {
  /** @type {Record<string, number>} */
  const counts = {...nodes, RUNNING: 0, TROUBLED: troubledNodes};
  const links = Object.entries(STATES).filter(([state]) => counts[state] > 0).map(([state, name]) =>
    [h(`a.${/UNHEALTHY|LOST/.test(state) ? 'bad' : 'warn'}`, {href: `#/nodes?state=${state}`}, `${number(counts[state])} ${name}`), ' ']);
  return links.length > 0 ? links : link('/nodes', nodes.RUNNING > 0 ? 'all well' : 'none has registered');
}

/** @type {(cluster: OverviewInfo, running: number, waiting: number) => Child} */
function figures(cluster, running, waiting) {
  const [used, total] = [cluster.used, cluster.total].map(amounts => withFractions(amounts));
  return [
    figure('Running applications', number(running), link('/apps?status=WAITING', `${number(waiting)} waiting`)),
    figure('Running nodes', number(cluster.nodes.RUNNING ?? 0), nodesThatAreNotWell(cluster)),
    typesOf(cluster).map(type => figure(`Use of ${typeName(type)}`, percent(used[type] / total[type]),
      gauge({use: used[type] / total[type]}), h('span.faint', `${amount(type, used[type])} of ${amount(type, total[type])}`))),
  ];
}

/** @type {(status: string) => Promise<number>} */
const countOf = async status => (await get(`/search?status=${status}&limit=1`)).total;

/** @returns {import('./main.js').Page} */
export function overview() {
  const span = bound('seconds', h('select', options([[900, '15 minutes'], [3600, 'hour'], [21600, '6 hours']])));
  const summary = region(figures, 'div.figures');
  const inForce = region((/** @type {PolicyInfo} */ policies, /** @type {number} */ startedAt) =>
    [describePolicies(policies), h('p.faint', `This ResourceManager has been active since ${time(startedAt)}.`)]);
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
      /** @type {[OverviewInfo, PolicyInfo, HistoryInfo[], number, number]} */
      const [cluster, policies, history, running, waiting] = await Promise.all(
        [get(`/overview?seconds=${span.value}`), get('/policies'), get('/policies/history?limit=200'), countOf('RUNNING'), countOf('WAITING')]);
      const marks = policyMarks(history);
      const lineOf = (/** @type {string} */ type) => (/** @type {OverviewInfo.Sample} */ sample) => withFractions(sample.use, 1)[type];
      summary.show(cluster, running, waiting);
      inForce.show(policies, cluster.startedAt);
      use.show(cluster.samples, Object.fromEntries(typesOf(cluster).map(type => [typeName(type), lineOf(type)])), marks);
      containers.show(cluster.samples, {running: sample => sample.containers, waiting: sample => sample.pendingContainers}, marks);
      grants.show(cluster.samples, {granted: sample => sample.grantsPerSecond}, marks);
    },
    close: () => [use, containers, grants].forEach(each => each.close()),
  };
}
