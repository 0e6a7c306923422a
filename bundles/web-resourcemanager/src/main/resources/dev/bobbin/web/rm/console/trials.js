// What a preview and a shadow have found.
import {h, link, table} from './dom.js';
import {titledFrom} from './policy-words.js';
import {number, partitionName, resources, time} from './words.js';

/** @type {(queue: PreviewInfo.Queue, figure: keyof PreviewInfo.Share) => string[]} */
const sides = (queue, figure) => [queue.before, queue.after].map(share => (share ? resources(share[figure]) : 'no queue'));

/** @param {string[]} beforeAndAfter */
const shift = ([before, after]) => (before === after ? h('span.faint', `stays ${before}`) : `${before} → ${after}`);

/** @param {PreviewInfo.Queue[]} queues those that stay as they are, are left out */
export const describeQueueChanges = queues => table(queues.filter(queue => JSON.stringify(queue.before) !== JSON.stringify(queue.after)), {
  Queue: queue => queue.path,
  Partition: queue => partitionName(queue.partition),
  Guarantee: queue => shift(sides(queue, 'guarantee')),
  Maximum: queue => shift(sides(queue, 'maximum')),
}, {empty: 'No queue changes.'});

/** @type {(preempted: PreviewInfo.Victim[], horizonMillis: number) => import('./dom.js').Child} */
export const describeVictims = (preempted, horizonMillis) => table(preempted, {
  'Container to be preempted': victim => link(`/apps/${victim.application}`, victim.container),
  Node: victim => victim.node,
  Size: victim => resources(victim.size),
}, {empty: `Nothing is preempted within ${number(horizonMillis / 1000)} s.`});

/** @param {string[]} warnings */
const describeWarnings = warnings => warnings.map(warning => h('p.warn', warning));

/** @param {DeclaredHarmInfo[] | null} declared */
export const describeDeclared = declared => declared?.map(({kind, name, harm, purpose}) => h('p.warn', `The ${kind} ${name} declares ${harm}: it ${purpose}.`));

/** @param {PreviewInfo.ShownHarm[] | null} harms */
export const harmSentences = harms => (harms ?? []).map(({harm, evidence}) => `The rehearsal shows ${harm}. ${evidence}`);

/** @param {PreviewInfo} preview */
export const describePreview = preview => [
  harmSentences(preview.harms).map(sentence => h('p.notice.bad', sentence)),
  describeWarnings(preview.warnings),
  describeDeclared(preview.declared),
  describeQueueChanges(preview.queues),
  table(preview.applications.filter(move => move.from !== move.to || move.draining), {
    Application: move => move.id,
    From: move => move.from,
    To: move => move.to + (move.draining ? ', which drains' : ''),
  }, {empty: 'No application moves.'}),
  table(preview.lostSettings, {
    'Setting that stops applying': setting => `${setting.key} = ${setting.value}`,
    Source: setting => setting.source,
  }, {empty: 'No setting stops applying.'}),
  describeVictims(preview.preempted, preview.horizonMillis),
];

/** @param {RefreshPreviewInfo} effect of an upgrade, or of an edit */
export const describeEffect = effect => [
  describeWarnings([...harmSentences(effect.harms), ...effect.warnings]),
  describeDeclared(effect.declared),
  describeQueueChanges(effect.queues),
  table(effect.draining, {'Queue that drains': queue => queue.path, Applications: queue => queue.applications}, {empty: 'No queue drains.'}),
  table(effect.settings, {
    Setting: setting => setting.key,
    Value: setting => shift([setting.before ?? 'unset', setting.after ?? 'unset']),
  }, {empty: 'No setting changes.'}),
  describeVictims(effect.preempted, effect.horizonMillis),
];

/** @param {ShadowInfo} shadow */
export const describeShadow = shadow => [
  h('p', `The ${shadow.kind} ${titledFrom(shadow.name, shadow.origin)}, since ${time(shadow.startedAt)}${shadow.running ? '' : ' (stopped)'}. `,
    `Over the snapshots so far (${number(shadow.snapshots)}) it gave ${number(shadow.otherWork)} containers to other work, and put ${number(shadow.otherNode)} on other nodes.`),
  shadow.failure && h('p.warn', shadow.failure),
  table(shadow.queues, {
    Queue: queue => queue.path,
    'Granted, in force': queue => number(queue.grantedInForce),
    'Granted, shadow': queue => number(queue.grantedByCandidate),
    'Preempted, in force': queue => number(queue.preemptedInForce),
    'Preempted, shadow': queue => number(queue.preemptedByCandidate),
  }, {empty: 'Neither side has granted or preempted anything yet.'}),
];
