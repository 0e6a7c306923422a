import {get, Refusal, segment} from './api.js';
import {applicationOf} from './containers.js';
import {badge, card, facts, gauge, h, link, region, table} from './dom.js';
import {STATES} from './nodes.js';
import {amount, bytes, number, partitionName, percent, time, typeName, withFractions} from './words.js';

/** @import {Child} from './dom.js' */

const REGISTERED = ['RUNNING', 'DECOMMISSIONING', 'UNHEALTHY'];

/** @type {Record<string, (value: number) => string>} By the unit in which a metric's name ends. */
const UNITS = {bytes, ratio: percent, watts: value => `${number(value)} W`, celsius: value => `${number(value)} °C`, seconds: value => `${number(value)} s`};

/** @param {Record<string, string>} entries */
const pairs = entries => Object.entries(entries).map(([name, value]) => `${name}=${value}`).join(', ');

/** @param {NodeInfo} node */
const describe = node => facts({
  State: node.state === 'SHUTDOWN' ? badge(STATES.SHUTDOWN, 'bad') : badge(node.state),
  Rack: node.rack,
  Partition: partitionName(node.partition),
  Attributes: pairs(node.attributes) || '–',
  Containers: node.containers,
  'Last heard': time(node.lastHeardAt) || '–',
  Version: node.version,
});

/** @type {(used: Record<string, number>, capacity: Record<string, number>) => Child} */
const listUse = (used, capacity) => table(Object.keys(capacity).filter(type => capacity[type] > 0), {
  Resource: typeName,
  Use: type => gauge({use: used[type] / capacity[type]}),
  Amount: type => `${amount(type, used[type])} of ${amount(type, capacity[type])}`,
});

/** @param {NodeInfo.GpuPool[]} pools */
const listPools = pools => table(pools, {
  Model: pool => pool.model || '–',
  Memory: pool => (pool.memoryMb ? amount('memory-mb', pool.memoryMb) : '–'),
  'Link group': pool => pool.linkGroup || '–',
  'NUMA nodes': pool => pool.numaNodes || '–',
  'Wholly free': pool => `${pool.free} of ${pool.count}`,
}, {key: pool => [pool.model, pool.memoryMb, pool.linkGroup, pool.numaNodes].join()});

/** @param {[string, number]} metric */
function describeMetric([name, value]) {
  const words = name.replace(/_total$/, '').split('_');
  const unit = words.length > 1 && Object.hasOwn(UNITS, words[words.length - 1]) ? words.pop() : undefined;
  return h('div', h('span.faint', `${words.join(' ')} `), (unit ? UNITS[unit] : number)(value));
}

/** @param {DevicesInfo.Holder} holder */
const describeHolder = ({container, user, thousandths, idleMillis}) => h('div',
  link(`/apps/${segment(applicationOf(container))}`, container), ` (${user}, ${percent(thousandths / 1000)})`,
  idleMillis != null && idleMillis >= 60_000 && h('span.warn', ` idle for ${number(Math.floor(idleMillis / 60_000))} min`));

/** @param {DevicesInfo} status */
const listDevices = status => table(status.devices, {
  Device: device => `${device.type} ${device.id}`,
  Attributes: device => pairs(device.attributes),
  Busy: device => device.utilisation != null && percent(device.utilisation),
  Metrics: device => Object.entries(device.metrics ?? {}).map(describeMetric),
  'Held by': device => [device.holders.map(describeHolder), device.withheld && h('span.bad', `Withheld: ${device.withheld}`)],
}, {empty: status.plugins.some(plugin => plugin.faults.length > 0) ? 'None is found, since a plugin fails.' : 'None.'});

/** @param {unknown} failure */
function unanswered(failure) {
  if (failure instanceof Refusal) {
    return h('p.faint', failure.message);
  }
  throw failure;
}

/** @type {(id: string) => import('./main.js').Page} */
export function node(id) {
  const summary = region((/** @type {NodeInfo} */ report) => [
    report.healthReport.trim() && h(`p.notice.${report.state === 'RUNNING' ? 'warn' : 'bad'}`, report.healthReport),
    h('div.columns', card('Summary', describe(report)), card('Use', listUse(withFractions(report.used), withFractions(report.capacity)))),
    report.gpuPools && report.gpuPools.length > 0 && card('GPU pools', listPools(report.gpuPools)),
  ]);
  const devices = region((/** @type {Child} */ content) => card('Devices', content));
  return {
    title: id,
    content: [summary, devices],
    async update() {
      /** @type {NodeInfo} */
      const report = await get(`/nodes/${segment(id)}`);
      summary.show(report);
      devices.show(REGISTERED.includes(report.state)
        ? await get(`/nodes/${segment(id)}/devices`).then(listDevices, unanswered)
        : h('p.faint', 'Only a node that runs can tell.'));
    },
  };
}
