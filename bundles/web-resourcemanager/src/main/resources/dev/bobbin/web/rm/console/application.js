// @ts-nocheck
import {action, ask} from './actions.js';
import {change, get, getText, hasToken, segment} from './api.js';
import {stateOf} from './applications.js';
import {badge, card, facts, h, link, region, table} from './dom.js';
import {bytes, percent, resources, time} from './words.js';

const nodeLink = id => id && link(`/nodes/${segment(id)}`, id);

const describe = application => facts({
  Name: application.name,
  State: stateOf(application),
  User: application.user,
  Queue: application.queue,
  Type: application.type,
  Progress: percent(application.progress),
  Holds: resources(application.used),
  Submitted: time(application.submittedAt),
  ...(application.finishedAt && {Ended: time(application.finishedAt)}),
  ...(application.diagnostics && {Diagnostics: h('pre', application.diagnostics)}),
});

const listWaits = (waits, state) => table(waits, {
  Outlook: wait => badge(wait.outlook),
  Ask: wait => `${wait.master ? 'the master' : wait.count} × ${resources(wait.size)}`,
  Cause: wait => wait.text,
}, {empty: state === 'ACCEPTED' ? 'Its master has yet to register.' : 'It waits for nothing.'});

const listAttempts = attempts => table(attempts, {
  Attempt: attempt => attempt.id,
  State: attempt => badge(attempt.state),
  Node: attempt => nodeLink(attempt.node),
  Started: attempt => time(attempt.startedAt),
  Diagnostics: attempt => attempt.diagnostics,
});

const listContainers = containers => table(containers, {
  Container: container => [container.id, ' ', container.master && badge('master')],
  State: container => badge(container.running ? 'RUNNING' : 'granted'),
  Node: container => nodeLink(container.node),
  Size: container => resources(container.size),
  Granted: container => time(container.grantedAt),
}, {empty: 'None is live.'});

/** Finding logs means a call to each node, so that waits for a click. The one that is open is followed. */
function logs(base) {
  const title = h('h3', {hidden: true});
  const text = h('pre', {tabindex: 0, hidden: true});
  let open;
  const read = log => action(async () => {
    open = log;
    Object.assign(title, {hidden: false, textContent: `The end of ${log.file} of ${log.container}`});
    Object.assign(text, {hidden: false, textContent: ''}).focus();
  });
  const list = region(found => [
    found.gaps.map(gap => h('p.warn', gap)),
    table([...Map.groupBy(found.logs, log => log.container)], {
      Container: ([container]) => container,
      Files: ([, files]) => files.map(log => [h('button', {onclick: read(log)}, `${log.file} (${bytes(log.size)})`), ' ']),
    }),
  ]);
  const find = action(async () => list.show(await get(`${base}/logs`)));
  return Object.assign(card('Logs', h('button', {onclick: find}, 'List the logs'), list, title, text), {
    async update() {
      const log = open;
      const tail = log && await getText(`${base}/logs/${log.container}/${segment(log.file)}?node=${segment(log.node)}`);
      if (log && log === open && tail !== text.textContent) {
        const isAtEnd = text.scrollTop + text.clientHeight >= text.scrollHeight - 2;
        text.textContent = tail;
        text.scrollTop = isAtEnd ? text.scrollHeight : text.scrollTop;
      }
    },
  });
}

export function application(id) {
  const base = `/apps/${segment(id)}`;
  const [summary, waits, attempts, containers] = [describe, listWaits, listAttempts, listContainers].map(draw => region(draw));
  const output = logs(base);
  const kill = h('button.bad', {
    hidden: true,
    onclick: action(async () => {
      if (await ask(`Kill ${id}?`, 'Kill')) {
        await change('POST', `${base}/kill`);
      }
    }),
  }, 'Kill');
  // A link cannot carry the token, so a browser that has one gets a pass for this application's pages.
  const openWithPass = event => {
    if (hasToken()) {
      event.preventDefault();
      action(async () => {
        window.open(await change('POST', `${base}/page`), '_blank', 'noopener');
      })(event);
    }
  };
  const ownPage = h('a', {href: `/proxy/${segment(id)}/`, target: '_blank', rel: 'noopener', onclick: openWithPass}, 'Its own page');
  return {
    title: id,
    content: [
      h('div.bar', ownPage, kill),
      h('div.columns', card('Summary', summary), card('Why it waits', waits)),
      card('Attempts', attempts),
      card('Containers', containers),
      output,
    ],
    async update() {
      const report = await get(base);
      summary.show(report);
      kill.hidden = report.finishedAt > 0;
      await Promise.all([
        get(`${base}/waits`).then(explanation => waits.show(explanation.waits, report.state)),
        get(`${base}/attempts`).then(attempts.show),
        get(`${base}/containers?limit=501`).then(containers.show),
        output.update(),
      ]);
    },
  };
}
