// Who has used how much, day by day.
import {bound, parameter, setParameters, withQuery} from './address.js';
import {get} from './api.js';
import {chart} from './chart.js';
import {card, gauge, h, options, region, table} from './dom.js';
import {number, percent, time, typeName} from './words.js';

/** @import {Child} from './dom.js' */

const DAY_MILLIS = 86_400_000;
const MOST_LINES = 7;
/** A report visits every record of its days. */
const FRESH_MILLIS = 30_000;

/** @param {string} type */
const unitOf = type => (type === 'memory-mb' ? 'GiB-hours' : `${typeName(type).replace(/^(vcore|GPU|FPGA)s$/, '$1')}-hours`);

/** @type {(seconds: Record<string, number>, type: string) => number} */
const hoursOf = (seconds, type) => (seconds[type] ?? 0) / 3600 / (type === 'memory-mb' ? 1024 : 1);

/** @param {number} value */
const hours = value => (value > 0 && value < 1 ? value.toLocaleString(undefined, {maximumSignificantDigits: 2}) : number(value));

/** @type {(lines: UsageInfo.UsageLine[], type: string) => number} */
const sum = (lines, type) => lines.reduce((total, line) => total + hoursOf(line.seconds, type), 0);

/** @typedef {'user' | 'queue'} Grouping */

/** @type {(lines: UsageInfo.UsageLine[], by: Grouping, type: string) => Child} */
function totals(lines, by, type) {
  const all = sum(lines, type);
  return table(lines, {
    [by === 'user' ? 'User' : 'Queue']: line => line[by],
    Share: line => gauge({use: hoursOf(line.seconds, type) / all}),
    Percent: line => percent(hoursOf(line.seconds, type) / all),
    [unitOf(type)]: line => hours(hoursOf(line.seconds, type)),
    'Lost to preemption': line => hours(hoursOf(line.preemptedSeconds, type)),
    Applications: line => number(line.applications),
  }, {empty: 'Nothing has been used in this time.'});
}

/**
 * Every day of a report. One from before the record began has no lines, which is not the same as none.
 * @param {UsageInfo} report
 */
function daysOf({since, until, completeSince, lines}) {
  const byDay = Map.groupBy(lines, line => Date.parse(line.day));
  return Array.from({length: (Date.parse(until) - Date.parse(since)) / DAY_MILLIS + 1}, (_, index) => Date.parse(since) + index * DAY_MILLIS)
    .map(at => ({at, lines: byDay.get(at) ?? (at + DAY_MILLIS > completeSince ? [] : null)}));
}

/** @type {(names: string[], by: Grouping, type: string) => Record<string, (day: {lines: UsageInfo.UsageLine[] | null}) => number | null>} */
function linesOf(names, by, type) {
  const named = names.slice(0, MOST_LINES);
  /** @type {(counts: (name: string) => boolean) => (day: {lines: UsageInfo.UsageLine[] | null}) => number | null} */
  const line = counts => ({lines}) => lines && sum(lines.filter(each => counts(each[by])), type);
  return Object.fromEntries([
    ...named.map(name => [name, line(each => each === name)]),
    ...(names.length > named.length ? [['all others', line(each => !named.includes(each))]] : []),
  ]);
}

/** @param {UsageInfo} report */
const limits = ({restricted, completeSince, since}) => [
  'Days are in UTC. ',
  completeSince > Date.parse(since) && `The record is complete since ${time(completeSince)}. `,
  restricted && 'This is only your own use, and that in the queues that you administer.',
];

/** @returns {import('./main.js').Page} */
export function usage() {
  const grouping = bound('by', h('select', {'aria-label': 'Grouping'}, options([['user', 'By user'], ['queue', 'By queue']])));
  const period = bound('since', h('select', {'aria-label': 'Period'}, options([7, 30, 90, 365].map(days => [`${days}d`, `The last ${days} days`]))));
  const resource = region((/** @type {string[]} */ types, /** @type {string} */ chosen) =>
    h('select', {'aria-label': 'Resource', oninput: event => setParameters({type: event.target.value})},
      types.map(type => h('option', {value: type, 'data-key': type, selected: type === chosen}, unitOf(type)))));
  const [user, queue] = ['user', 'queue'].map(name => bound(name, h('input', {placeholder: `Only this ${name}`, 'aria-label': `Only this ${name}`})));
  const perDay = chart('Use on each day', hours, 0.01, {daily: true});
  const notes = region(limits, 'p.faint');
  const rows = region(totals);
  /** @type {{asked: string, at: number, reports: UsageInfo[]}} */
  let last = {asked: '', at: 0, reports: []};
  return {
    title: 'Usage',
    content: [h('div.bar', grouping, period, resource, user, queue), card('Each day', perDay, notes), card('In all', rows)],
    async update() {
      const by = /** @type {Grouping} */ (grouping.value);
      const asked = withQuery('/usage', {since: period.value, user: user.value.trim(), queue: queue.value.trim(), by});
      if (asked !== last.asked || Date.now() - last.at > FRESH_MILLIS) {
        last = {asked, at: Date.now(), reports: await Promise.all([get(asked), get(`${asked},day`)])};
      }
      const [whole, daily] = last.reports;
      const type = parameter('type', 'memory-mb');
      const ranked = whole.lines.toSorted((a, b) => hoursOf(b.seconds, type) - hoursOf(a.seconds, type));
      resource.show([...new Set(['memory-mb', 'vcores', ...whole.lines.flatMap(line => Object.keys(line.seconds)), type])], type);
      perDay.show(daysOf(daily), linesOf(ranked.map(line => line[by]), by, type), []);
      notes.show(whole);
      rows.show(ranked, by, type);
    },
    close: () => perDay.close(),
  };
}
