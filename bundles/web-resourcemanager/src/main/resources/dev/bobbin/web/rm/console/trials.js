// @ts-nocheck
// What a preview and a shadow have found.
import {h, table} from './dom.js';
import {number, partitionName, resources, time} from './words.js';

function shift(queue, figure) {
  const [before, after] = [queue.before, queue.after].map(share => (share ? resources(share[figure]) : 'no queue'));
  return before === after ? h('span.faint', `stays ${before}`) : `${before} → ${after}`;
}

export const describePreview = preview => [
  h('h3', `From ${preview.previous} to ${preview.name} ${preview.version}`),
  preview.warnings.map(warning => h('p.warn', warning)),
  table(preview.queues, {
    Queue: queue => queue.path,
    Partition: queue => partitionName(queue.partition),
    Guarantee: queue => shift(queue, 'guarantee'),
    Maximum: queue => shift(queue, 'maximum'),
  }, {empty: 'No queue changes.'}),
  table(preview.applications.filter(move => move.from !== move.to || move.draining), {
    Application: move => move.id,
    From: move => move.from,
    To: move => move.to + (move.draining ? ', which drains' : ''),
  }, {empty: 'No application moves.'}),
  table(preview.lostSettings, {
    'Setting that stops applying': setting => `${setting.key} = ${setting.value}`,
    Source: setting => setting.source,
  }, {empty: 'No setting stops applying.'}),
  table(preview.preempted, {
    'Container to be preempted': victim => victim.container,
    Node: victim => victim.node,
    Size: victim => resources(victim.size),
  }, {empty: `Nothing is preempted within ${number(preview.horizonMillis / 1000)} s.`}),
];

export const describeShadow = shadow => [
  h('p', `The ${shadow.kind} ${shadow.name}, since ${time(shadow.startedAt)}${shadow.running ? '' : ' (stopped)'}. `,
    `Over the snapshots so far (${number(shadow.snapshots)}) it gave ${number(shadow.otherWork)} containers to other work, and put ${number(shadow.otherNode)} on other nodes.`),
  shadow.failure && h('p.bad', shadow.failure),
  table(shadow.queues, {
    Queue: queue => queue.path,
    'Granted, in force': queue => number(queue.grantedInForce),
    'Granted, shadow': queue => number(queue.grantedByCandidate),
    'Preempted, in force': queue => number(queue.preemptedInForce),
    'Preempted, shadow': queue => number(queue.preemptedByCandidate),
  }, {empty: 'Neither side has granted or preempted anything yet.'}),
];
