// How far each bundle of device plugins has got on the nodes.
import {withQuery} from './address.js';
import {change, segment} from './api.js';
import {badge, card, facts, gauge, h, link, table} from './dom.js';
import {askWhy, button} from './policy-changes.js';
import {number, time} from './words.js';

/**
 * Of roll-outs and of nodes. Nodes are listed in this order.
 * @type {Record<string, import('./dom.js').Tone>}
 */
const TONES = {
  failed: 'bad', stopped: 'bad', watched: 'warn', waiting: 'warn', rolling: 'warn', 'rolled-back': 'warn', down: 'faint', skipped: 'faint', ok: 'good', done: 'good',
};

/** @param {RolloutInfo.Node} node */
const urgency = node => Object.keys(TONES).indexOf(node.state);

/** @param {RolloutInfo} rollout */
async function withdraw({bundle}) {
  const answer = await askWhy(`Take ${bundle} from all nodes`, 'Take it away', h('p', 'Every version goes, and the nodes no longer offer its devices.'));
  return answer ? change('DELETE', withQuery(`/rollouts/${segment(bundle)}`, answer)).then(() => `${bundle} is being taken from the nodes.`) : '';
}

/** @param {RolloutInfo} rollout */
function describe(rollout) {
  const nodes = rollout.nodes.toSorted((one, other) => urgency(one) - urgency(other));
  const counts = [...Map.groupBy(nodes, node => node.state)].map(([state, some]) => `${number(some.length)} ${state}`);
  return card(`Roll-out of ${rollout.bundle} ${rollout.version}`,
    facts({
      State: [badge(rollout.state, TONES[rollout.state] ?? 'faint'), ' ', rollout.cause],
      Plugins: rollout.plugins.join(', '),
      For: rollout.scope.join(', '),
      Ordered: [`${time(rollout.at)} by ${rollout.who}`, rollout.reason && `: ${rollout.reason}`],
      Nodes: [counts.join(', '), gauge({use: nodes.filter(node => node.state === 'ok').length / nodes.length})],
    }),
    table(nodes, {
      Node: node => link(`/nodes/${segment(node.node)}`, node.node),
      State: node => badge(node.state, TONES[node.state] ?? 'faint'),
      'Should run': node => node.wanted || '–',
      Runs: node => node.running || '–',
      Devices: node => node.devices,
      Detail: node => node.detail,
    }, {most: 50}),
    rollout.state !== 'removed' && h('div.bar', button('Take from the nodes', rollout.bundle, () => withdraw(rollout))));
}

/** @param {RolloutInfo[]} rollouts */
export const describeRollouts = rollouts =>
  (rollouts.length > 0 ? rollouts.map(describe) : card('Roll-outs', h('p.faint', 'No device plugin has been rolled out to the nodes.')));
