// The list of an application's logs. Finding them means a call to each node, so it is not repeated unasked.
import {action} from './actions.js';
import {parameter, withQuery} from './address.js';
import {get, segment} from './api.js';
import {applicationLink} from './applications.js';
import {logLink} from './containers.js';
import {h, link, region, table} from './dom.js';
import {bytes} from './words.js';

/** @param {LogsInfo} found */
const list = ({gaps, logs}) => [
  gaps.map(gap => h('p.warn', gap)),
  table([...Map.groupBy(logs, log => log.container)], {
    Container: ([container]) => container,
    Files: ([id, files]) => h('span.links', files.map(({file, node, size}) => [logLink({id, node}, `${file} (${bytes(size)})`, file), ' '])),
  }, {empty: 'None is found. No container has started, or the logs are being aggregated or have been deleted.'}),
];

/** @type {(id: string) => import('./main.js').Page} */
export function logs(id) {
  const only = {container: parameter('container'), node: parameter('node')};
  const rows = region(list, 'section');
  let isListed = false;
  const lookAgain = action(async () => {
    isListed = false;
  });
  return {
    title: `Logs of ${only.container || id}`,
    content: [
      h('div.bar', applicationLink(id), only.container && link(`/logs/${segment(id)}`, 'All its containers'), h('button', {onclick: lookAgain}, 'Look again')),
      rows,
    ],
    async update() {
      if (!isListed) {
        rows.show(await get(withQuery(`/apps/${segment(id)}/logs`, only)));
        isListed = true;
      }
    },
  };
}
