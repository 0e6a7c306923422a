// What has gone wrong with policies and plugins, above every page.
import {dismissGoodNews} from './actions.js';
import {get, unless} from './api.js';
import {h, link, region} from './dom.js';
import {time} from './words.js';

const DISMISSED = 'bobbin.dismissed';

/** @type {NoticeInfo[]} */
let current = [];

/** @param {NoticeInfo} notice */
const keyOf = notice => `${notice.at} ${notice.text}`;

/** @returns {string[]} */
const dismissed = () => JSON.parse(localStorage.getItem(DISMISSED) ?? '[]');

/** @param {NoticeInfo} notice */
function dismiss(notice) {
  localStorage.setItem(DISMISSED, JSON.stringify([...dismissed(), keyOf(notice)].filter(key => current.some(each => keyOf(each) === key))));
  notices.show();
}

/** @param {NoticeInfo} notice */
const describe = notice => h('div.notice.bad', {'data-key': keyOf(notice)},
  h('div', notice.at > 0 && `${time(notice.at)}: `, notice.text, ' ', link(`/${notice.subject}`, `See ${notice.subject}`)),
  // What still holds cannot be dismissed.
  notice.at > 0 && h('button', {'aria-label': 'Dismiss this notice', onclick: () => dismiss(notice)}, 'Dismiss'));

export const notices = region(() => current.filter(notice => !dismissed().includes(keyOf(notice))).map(describe));

export async function updateNotices() {
  const known = current.map(keyOf);
  current = await get('/notices').catch(unless(401)) ?? [];
  if (current.some(notice => !known.includes(keyOf(notice)))) {
    dismissGoodNews();
  }
  notices.show();
}
