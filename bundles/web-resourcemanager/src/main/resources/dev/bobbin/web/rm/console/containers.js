// An application's containers, and what became of them.
import {withQuery} from './address.js';
import {segment} from './api.js';
import {applicationLink} from './applications.js';
import {badge, facts, h, link, table} from './dom.js';
import {nodeLink} from './nodes.js';
import {number, resources, time} from './words.js';

/** @import {Child, Tone} from './dom.js' */

export const MOST_LIVE = 500;
const LONGEST_START = 100;

/** @type {Record<string, Tone>} */
const TONES = {SUCCEEDED: 'good', FAILED: 'bad', PREEMPTED: 'warn', LOST: 'warn', STOPPED: 'faint'};

/** The statuses that YARN gives in the place of a process's own, and those of the usual signals. */
const MEANINGS = new Map([
  [-101, 'its disks failed'],
  [-103, 'killed for its virtual memory'],
  [-104, 'killed for its memory'],
  [-105, 'stopped by its master'],
  [-109, 'killed for the size of its logs'],
  [-1000, 'it gave no status'],
  [137, 'killed by SIGKILL'],
  [139, 'a segmentation fault'],
  [143, 'ended by SIGTERM'],
]);

/** @param {EndedContainersInfo.Ended} container */
const exitOf = ({exitStatus}) => (MEANINGS.has(exitStatus) ? `${exitStatus}: ${MEANINGS.get(exitStatus)}` : String(exitStatus));

/** @param {string} container */
export const applicationOf = container => container.replace(/^container_(?:e\d+_)?(\d+_\d+)_.*/, 'application_$1');

/**
 * A link to one log of a container, or without a file to the list of them.
 * @type {(container: {id: string, node: string}, text: string, file?: string, find?: string) => Child}
 */
export const logLink = ({id, node}, text, file, find) =>
  link(withQuery(`/${file ? 'log' : 'logs'}/${segment(applicationOf(id))}`, {container: id, node, file, find}), text);

/** @type {(container: {id: string, node: string}) => Child} */
const logLinks = container => h('span.links', logLink(container, 'stderr', 'stderr'), ' ', logLink(container, 'all logs'));

/** @type {(container: {id: string, master: boolean}) => Child} */
const nameOf = container => [container.id, ' ', container.master && badge('master')];

/** @param {EndedContainersInfo.Ended} container */
const describeFailure = container => [
  facts({
    Container: nameOf(container),
    'Exit status': h('strong.bad', exitOf(container)),
    Node: nodeLink(container.node),
    Size: resources(container.size),
    Ended: time(container.endedAt),
    Logs: logLinks(container),
  }),
  container.cause && h('pre', container.cause),
];

/** @param {ApplicationInfo} application */
export const hasFailed = ({status}) => status === 'FAILED' || status === 'KILLED';

/**
 * What leads an application's page if anything has gone wrong.
 * @type {(application: ApplicationInfo, ended: EndedContainersInfo, attempts: AttemptInfo[]) => Child}
 */
export function whatFailed(application, ended, attempts) {
  const first = ended.containers.find(container => container.outcome === 'FAILED');
  const master = attempts.filter(attempt => attempt.container).map(({container, node}) => ({id: container, node})).at(-1);
  const verdict = hasFailed(application) && [
    h('h2', application.status === 'FAILED' ? 'Why it failed' : 'Why it was killed'),
    h('pre', application.diagnostics || 'It gave no reason.'),
    master && !first && !ended.partial && application.status === 'FAILED' && h('p', 'No container failed. A task can fail in one that exits with 0, and then only its master knows.'),
    master && h('p', "Its master's logs: ", h('span.links',
      application.type === 'MAPREDUCE' && [logLink(master, 'what its tasks reported', 'syslog', 'Diagnostics report from'), ' '], logLinks(master))),
  ];
  const failures = ended.counts.FAILED;
  return (first || verdict) && h(`section.failure${verdict ? '' : '.survived'}`, {id: 'failure'},
    first && h('div', {'data-key': 'first'},
      h('h2', failures > 1 ? `The first of ${number(failures)} containers that failed` : 'A container failed'), describeFailure(first)),
    verdict && h('div', {'data-key': 'verdict'}, verdict));
}

/**
 * The start of a text, which opens to all of it.
 * @param {string} text
 */
export function folded(text) {
  const start = text.trim().split('\n')[0].slice(0, LONGEST_START);
  return start === text.trim() ? start && h('span.written', start) : h('details', h('summary.written', `${start} …`), h('pre', text));
}

/**
 * That of a preemption names the application that needed the room, with its user and queue.
 * @param {EndedContainersInfo.Ended} container
 */
const causeOf = ({cause, preemptedFor}) =>
  (preemptedFor ? cause.split(preemptedFor).map((part, index) => [index > 0 && applicationLink(preemptedFor), part]) : folded(cause));

/** @param {EndedContainersInfo} ended */
export function listEnded({containers, counts, partial}) {
  const all = Object.values(counts).reduce((sum, each) => sum + each, 0);
  return [
    h('p.faint',
      all > 0 && `${Object.entries(counts).map(([outcome, count]) => `${number(count)} ${outcome.toLowerCase()}`).join(', ')}. `,
      all > containers.length && 'The first failures are listed, and the latest of each sort. ',
      partial && 'Some that ended under an earlier ResourceManager may be missing.'),
    table(containers, {
      Container: nameOf,
      Outcome: container => badge(container.outcome, TONES[container.outcome]),
      'Exit status': exitOf,
      Cause: causeOf,
      Node: container => nodeLink(container.node),
      Ended: container => h('span.whole', time(container.endedAt)),
      Logs: logLinks,
    }),
  ];
}

/** @param {ContainerInfo[]} containers */
export const listLive = containers => table(containers, {
  Container: nameOf,
  State: container => badge(container.running ? 'RUNNING' : 'granted'),
  Node: container => nodeLink(container.node),
  Size: container => resources(container.size),
  Granted: container => time(container.grantedAt),
  Logs: container => container.running && logLinks(container),
}, {most: MOST_LIVE});
