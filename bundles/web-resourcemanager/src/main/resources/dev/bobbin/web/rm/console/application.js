import {action, ask} from './actions.js';
import {change, get, hasToken, segment} from './api.js';
import {applicationLink, statusOf} from './applications.js';
import {folded, hasFailed, listEnded, listLive, logLink, MOST_LIVE, whatFailed} from './containers.js';
import {badge, card, facts, h, link, region, table} from './dom.js';
import {nodeLink} from './nodes.js';
import {user} from './session.js';
import {counted, percent, resources, time} from './words.js';

/** @import {Child} from './dom.js' */

const MOST_HELD_NODES = 8;

/** @type {(application: ApplicationInfo, notes: string) => Child} */
const describe = (application, notes) => facts({
  Name: application.name,
  Status: statusOf(application),
  User: application.user,
  Queue: application.queue,
  Type: application.type,
  ...(!application.withheld && !application.finishedAt && {Progress: percent(application.progress), Holds: resources(application.used)}),
  Submitted: time(application.submittedAt),
  ...(application.finishedAt > 0 && {Ended: time(application.finishedAt)}),
  ...(notes && {Diagnostics: h('span.written', notes)}),
});

/**
 * Its diagnostics, less what the page says elsewhere.
 * @param {ExplanationInfo} explanation
 */
const notesOn = ({application, waits}) => (hasFailed(application)
  ? ''
  : application.diagnostics.split('\n').filter(line => !waits.some(wait => line.includes(wait.text))).join('\n'));

/** @param {ExplanationInfo.HeldFor} hold */
const describeRoom = ({room, nodeCount, nodes}) => [
  `${resources(room)} on ${counted(nodeCount, 'node')}: `,
  h('span.links', nodes.slice(0, MOST_HELD_NODES).map(node => [nodeLink(node), ' ']), nodeCount > MOST_HELD_NODES && '…'),
];

/** @type {(wait: ExplanationInfo.Wait, id: string) => Child} */
function describeWait({master, count, size, outlook, text, expectedStart, hold}, id) {
  const isOwn = hold?.application === id;
  return h('div.wait', facts({
    Ask: [`${master ? 'The master' : count} × ${resources(size)} `, badge(outlook)],
    ...(expectedStart && {'Expected start': h('strong', time(expectedStart))}),
    ...(hold && isOwn && {'Held for it': describeRoom(hold)}),
    ...(hold && !isOwn && {'Held for another': [applicationLink(hold.application), hold.until && `, until ${time(hold.until)}`, h('div', describeRoom(hold))]}),
    Cause: text,
  }));
}

/** @param {ExplanationInfo} explanation */
const listWaits = ({application, waits}) => (waits.length > 0
  ? waits.map(wait => describeWait(wait, application.id))
  : h('p.faint', application.state === 'ACCEPTED' ? 'Its master has yet to register.' : 'It waits for nothing.'));

/** @param {AttemptInfo[]} attempts */
const listAttempts = attempts => table(attempts, {
  Attempt: attempt => attempt.id,
  State: attempt => badge(attempt.state),
  Node: attempt => attempt.node && nodeLink(attempt.node),
  Started: attempt => time(attempt.startedAt),
  Diagnostics: attempt => folded(attempt.diagnostics),
  Logs: attempt => attempt.container && logLink({id: attempt.container, node: attempt.node}, "its master's"),
});

/** @type {(explanation: ExplanationInfo, ended: EndedContainersInfo, attempts: AttemptInfo[], live: ContainerInfo[]) => Child} */
const inFull = (explanation, ended, attempts, live) => [
  whatFailed(explanation.application, ended, attempts),
  h('div.columns', card('Summary', describe(explanation.application, notesOn(explanation))), !explanation.application.finishedAt && card('Why it waits', listWaits(explanation))),
  (live.length > 0 || !explanation.application.finishedAt) && card('Live containers', listLive(live)),
  card('Ended containers', listEnded(ended)),
  card('Attempts', listAttempts(attempts)),
];

/** @param {ApplicationInfo} application */
const inOutline = application => [
  h('p.notice.warn', 'You may not view this application. Its progress, containers and logs are for its owner, those that its access list names, and administrators.'),
  card('Summary', describe(application, '')),
];

/** @type {(id: string) => import('./main.js').Page} */
export function application(id) {
  const base = `/apps/${segment(id)}`;
  const kill = action(async () => {
    if (await ask(`Kill ${id}?`, 'Kill', h('p', 'Its containers are stopped, and it is not tried again.'))) {
      await change('POST', `${base}/kill`);
    }
  });
  const openWithPass = action(async () => {
    window.open(await change('POST', `${base}/page`), '_blank', 'noopener');
  });
  // A link cannot carry the token, so a browser that has one gets a pass for this application's pages.
  const openOwnPage = (/** @type {Event} */ event) => {
    if (hasToken()) {
      event.preventDefault();
      openWithPass(event);
    }
  };
  const controls = region((/** @type {RightsInfo} */ rights, /** @type {boolean} */ isLive) => [
    rights.view && [link(`/logs/${segment(id)}`, 'Logs'), h('a', {href: `/proxy/${segment(id)}/`, target: '_blank', rel: 'noopener', onclick: openOwnPage}, 'Its own page')],
    isLive && rights.modify && user() && h('button.bad', {onclick: kill}, 'Kill'),
  ], 'div.bar');
  const body = region((/** @type {Child} */ content) => content);
  return {
    title: id,
    content: [controls, body],
    async update() {
      /** @type {[ApplicationInfo, RightsInfo]} */
      const [report, rights] = await Promise.all([get(base), get(`${base}/rights`)]);
      controls.show(rights, !report.finishedAt);
      if (report.withheld) {
        body.show(inOutline(report));
      } else {
        body.show(inFull(...await Promise.all(
          [get(`${base}/waits`), get(`${base}/ended-containers`), get(`${base}/attempts`), get(`${base}/containers?limit=${MOST_LIVE + 1}`)])));
      }
    },
  };
}
