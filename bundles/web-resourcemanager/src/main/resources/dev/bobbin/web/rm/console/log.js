// One log, of any size. The address has the place that is shown and the text that is sought.
import {action} from './actions.js';
import {parameter, setParameters, withQuery} from './address.js';
import {change, get, hasToken, segment} from './api.js';
import {applicationLink} from './applications.js';
import {logLink} from './containers.js';
import {h, region} from './dom.js';
import {logWindow} from './log-window.js';
import {bytes, counted, number, percent} from './words.js';

/** @import {Query} from './address.js' */

const MATCHES_AT_ONCE = 100;
const MOST_MATCHES = 1000;

/** @param {(query: Query) => Promise<LogMatches>} find */
function search(find) {
  const input = h('input', {type: 'search', placeholder: 'Text to find', 'aria-label': 'Find in the log', maxlength: 256});
  input.value = parameter('find');
  /** @type {LogMatches & {text: string, wanted: number}} */
  let found = {text: '', size: 0, end: 0, matches: [], wanted: 0};

  /** @type {(text: string) => void} */
  const begin = text => {
    found = {text, size: Infinity, end: 0, matches: [], wanted: MATCHES_AT_ONCE};
  };
  const goesOn = () => Boolean(found.text) && found.end < found.size && found.matches.length < found.wanted;
  const more = action(async () => {
    found.matches = found.matches.slice(MATCHES_AT_ONCE - MOST_MATCHES);
    found.wanted = found.matches.length + MATCHES_AT_ONCE;
  });
  const results = region(() => found.text && [
    h('div.bar',
      h('span.faint', `${counted(found.matches.length, 'match', 'matches')} in ${found.end < found.size ? `the first ${percent(found.end / found.size)} of` : 'all'} the log`,
        goesOn() && ', so far'),
      !goesOn() && found.end < found.size && h('button', {onclick: more}, 'Find more')),
    h('div.matches', found.matches.map(({position, line}) =>
      h('button', {'data-key': position, onclick: () => setParameters({at: String(position)})}, line))),
  ]);
  const submit = (/** @type {Event} */ event) => {
    event.preventDefault();
    begin(input.value);
    setParameters({find: input.value});
  };
  begin(input.value);
  return {
    content: [h('form.bar', {onsubmit: submit}, input, h('button', 'Find')), results],
    /** Takes one step, and asks for the next update at once if another is due. */
    async update() {
      const current = found;
      if (goesOn()) {
        const {size, end, matches} = await find({text: current.text, start: current.end});
        Object.assign(current, {size, end, matches: [...current.matches, ...matches]});
      }
      results.show();
      if (goesOn() && results.isConnected) {
        setParameters({});
      }
    },
  };
}

/** @type {(id: string) => import('./main.js').Page} */
export function log(id) {
  const [container, file, node] = ['container', 'file', 'node'].map(name => parameter(name));
  /** @type {(part: string, query?: Query) => string} */
  const path = (part, query) => withQuery(`/apps/${segment(id)}/logs/${segment(container)}/${segment(file)}/${part}`, {node, ...query});
  const view = logWindow((start, most) => get(path('part', {start: String(start), bytes: most})));
  const finder = search(query => get(path('matches', query)));
  /** @type {string | null} */
  let shownAt = null;
  let hasEnded = false;
  /** @type {(() => Promise<void>) | null} */
  let move = null;

  // Moves wait for an update, since only one of those runs at a time.
  /** @type {(text: string, isPossible: boolean, next: (() => Promise<void>) | null, at?: string) => HTMLElement} */
  const button = (text, isPossible, next, at = parameter('at')) => h('button', {
    disabled: !isPossible,
    onclick: () => {
      [move, shownAt] = [next, next ? shownAt : null];
      setParameters({at});
    },
  }, text);
  // A link cannot carry the token, so a browser that has one gets a pass.
  const download = action(async () => {
    h('a', {href: hasToken() ? await change('POST', path('download')) : `/api/v1${path('download')}`, download: ''}).click();
  });
  const controls = region(() => {
    const {start, end, size} = view.extent();
    return [
      button('Start', true, null, '0'),
      button('Earlier', start > 0, view.earlier),
      button('Later', end < size, view.later),
      button('End', true, null, ''),
      h('button', {onclick: download}, 'Download'),
      h('span.faint', end - start < size ? `Bytes ${number(start)} to ${number(end)} of ${bytes(size)}` : `All ${bytes(size)}`),
    ];
  }, 'div.bar');

  return {
    title: `${file} of ${container}`,
    content: [h('div.bar', applicationLink(id), logLink({id: container, node}, "The container's other logs")), h('section', finder.content, controls, view.element)],
    async update() {
      const at = /^\d{1,15}$/.test(parameter('at')) ? parameter('at') : '';
      const next = move;
      move = null;
      // Asked before the log is read, so that the last reading has all of it.
      const hadEnded = hasEnded;
      hasEnded ||= (await get(`/apps/${segment(id)}`)).finishedAt > 0 && (await get(`/apps/${segment(id)}/containers?limit=1`)).length === 0;
      if (at !== shownAt) {
        await (at ? view.goTo(Number(at), parameter('find')) : view.toEnd());
        shownAt = at;
      } else if (next) {
        await next();
      } else if (!at && !hadEnded) {
        await view.follow();
      }
      controls.show();
      await finder.update();
    },
  };
}
