// @ts-nocheck
import {get, segment} from './api.js';
import {badge, card, facts, gauge, h, region, table} from './dom.js';
import {amount, partitionName, percent, time, typeName} from './words.js';

const pairs = entries => Object.entries(entries).map(([name, value]) => `${name}=${value}`).join(', ');

const describe = node => facts({
  State: [badge(node.state), ' ', node.healthReport],
  Rack: node.rack,
  Partition: partitionName(node.partition),
  Attributes: pairs(node.attributes) || '–',
  Containers: node.containers,
  'Last heard': time(node.lastHeardAt),
  Version: node.version,
});

const listUse = (used, capacity) => table(Object.keys(capacity).filter(type => capacity[type] > 0), {
  Resource: typeName,
  Use: type => gauge({use: used[type] / capacity[type]}),
  Amount: type => `${amount(type, used[type])} of ${amount(type, capacity[type])}`,
});

const listDevices = status => [
  status.plugins.flatMap(plugin => plugin.faults.map(fault => h('p.warn', `${plugin.name}: ${fault}`))),
  table(status.devices, {
    Device: device => `${device.type} ${device.id}`,
    Attributes: device => pairs(device.attributes),
    Busy: device => (device.utilisation == null ? '' : percent(device.utilisation)),
    'Held by': device => [
      device.holders.map(holder => h('div', `${holder.container} (${holder.user}, ${percent(holder.thousandths / 1000)})`)),
      device.withheld && h('span.bad', `Withheld: ${device.withheld}`),
    ],
  }),
];

export function node(id) {
  const [summary, use] = [region(describe), region(listUse)];
  const devices = region((status, fault) => (status ? listDevices(status) : h('p.faint', fault)));
  return {
    title: id,
    content: [h('div.columns', card('Summary', summary), card('Use', use)), card('Devices', devices)],
    async update() {
      const report = await get(`/nodes/${segment(id)}`);
      summary.show(report);
      use.show(report.used, report.capacity);
      await get(`/nodes/${segment(id)}/devices`).then(devices.show, failure => devices.show(null, failure.message));
    },
  };
}
