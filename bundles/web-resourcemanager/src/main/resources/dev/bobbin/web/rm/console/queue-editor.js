// Edits the children of one of Capacity's queues together, since their capacities have to add up.
import {action, ask} from './actions.js';
import {parameter, withQuery} from './address.js';
import {change, get, Refusal} from './api.js';
import {card, h, link, options, table} from './dom.js';
import {askWhy} from './policy-changes.js';
import {describeEffect} from './trials.js';

/** @import {Child} from './dom.js' */

const PREFIX = 'yarn.scheduler.capacity.';
const FIELDS = {capacity: 'Capacity', 'maximum-capacity': 'Maximum capacity', state: 'State'};

/**
 * A queue's controls. One that is to be added has no name yet.
 * @type {(parent: string, name: string, properties: Record<string, string>) => Row}
 * @typedef {{isNew: boolean, name: HTMLInputElement, removal: HTMLInputElement, fields: Map<string, HTMLInputElement | HTMLSelectElement>, before: (field: string) => string}} Row
 */
function rowOf(parent, name, properties) {
  const label = name ? `${parent}.${name}` : 'a new queue';
  const before = (/** @type {string} */ field) => (name && properties[`${PREFIX}${label}.${field}`]?.trim()) || '';
  const fields = new Map(Object.entries(FIELDS).map(([field, heading]) => {
    const attributes = {'aria-label': `${heading} of ${label}`};
    const states = [...new Set(['', 'RUNNING', 'STOPPED', before(field)])].map(state => [state, state || 'as its parent']);
    return [field, Object.assign(field === 'state' ? h('select', attributes, options(states)) : h('input', attributes), {value: before(field)})];
  }));
  return {
    isNew: !name,
    name: h('input', {value: name, placeholder: 'A new queue', 'aria-label': 'Name of a new queue'}),
    removal: h('input', {type: 'checkbox', 'aria-label': `Remove ${label}`}),
    fields,
    before,
  };
}

/** @param {string} text a line for each property, as NAME=VALUE */
function propertiesIn(text) {
  return Object.fromEntries(text.split('\n').filter(line => line.trim()).map(line => {
    const [name, ...value] = line.split('=');
    if (value.length === 0) {
      throw new Refusal(`'${line}' is not of the form NAME=VALUE.`, 400);
    }
    return [name.trim(), value.join('=').trim()];
  }));
}

/**
 * Only what the user has changed, in the form of Hadoop's scheduler-conf.
 * @type {(parent: string, rows: Row[], others: string) => string}
 */
function editOf(parent, rows, others) {
  const pathOf = (/** @type {Row} */ row) => `${parent}.${row.name.value.trim()}`;
  const changes = (/** @type {Row} */ row) => ({
    'queue-name': pathOf(row),
    params: Object.fromEntries([...row.fields].map(([field, control]) => [field, control.value.trim()]).filter(([field, value]) => value !== row.before(field))),
  });
  const isChanged = (/** @type {Row} */ row) => Object.keys(changes(row).params).length > 0;
  const edit = {
    'remove-queue': rows.filter(row => row.removal.checked).map(pathOf),
    'add-queue': rows.filter(row => row.isNew && (row.name.value.trim() || isChanged(row))).map(changes),
    'update-queue': rows.filter(row => !row.isNew && !row.removal.checked && isChanged(row)).map(changes),
    'global-updates': propertiesIn(others),
  };
  if (Object.values(edit).every(part => Object.keys(part).length === 0)) {
    throw new Refusal('Nothing has been changed.', 400);
  }
  return JSON.stringify(edit);
}

/** @type {(parent: string, current: QueuePropertiesInfo, queues: QueueInfo[], onApplied: () => void) => Child} */
function form(parent, {obstacle, properties}, queues, onApplied) {
  const declared = properties[`${PREFIX}${parent}.queues`]?.split(',').map(name => name.trim()).filter(Boolean)
    ?? queues.filter(({path, state}) => state !== 'DRAINING' && path.slice(0, path.lastIndexOf('.')) === parent).map(({path}) => path.slice(parent.length + 1));
  const rows = [...declared, ''].map(name => rowOf(parent, name, properties));
  const others = h('textarea', {rows: 3, 'aria-label': 'Other properties', placeholder: `${PREFIX}root.default.user-limit-factor=2`});
  const preview = action(async () => {
    const edit = editOf(parent, rows, others.value);
    /** @type {QueueEditPreviewInfo} */
    const {basis, effect} = await change('POST', '/queues/edits/dry-run', edit);
    if (obstacle) {
      await ask('What this edit would do', 'Close', describeEffect(effect), h('p.warn', obstacle));
      return '';
    }
    const answer = await askWhy('Edit the queues?', 'Apply', describeEffect(effect));
    if (!answer) {
      return '';
    }
    /** @type {string[]} */
    const warnings = await change('POST', withQuery('/queues/edits', {basis, ...answer}), edit);
    onApplied();
    return ['The queues are changed.', ...warnings].join('\n');
  });
  const childLink = (/** @type {string} */ path) => link(withQuery('/queue-editor', {parent: path}), path);
  return [
    obstacle && h('p.notice.warn', `An edit can be previewed here, but not made. ${obstacle}`),
    card(`The queues in ${parent}`,
      table(rows, {
        Queue: row => (row.isNew ? row.name : childLink(`${parent}.${row.name.value}`)),
        ...Object.fromEntries(Object.entries(FIELDS).map(([field, heading]) => [heading, (/** @type {Row} */ row) => row.fields.get(field)])),
        Remove: row => !row.isNew && row.removal,
      }, {most: Infinity}),
      h('p.faint', 'A capacity is a percentage of the parent, a weight such as 2w, or amounts such as [memory=4096,vcores=4]. Follow a queue to edit those in it.')),
    card('Other properties', others, h('p.faint', 'One to a line, as NAME=VALUE. An empty value unsets it.'),
      h('details', h('summary', 'All that are set'), h('pre', Object.entries(properties).map(([name, value]) => `${name}=${value}\n`).join('')))),
    h('div.bar', h('button.primary', {onclick: preview}, 'Preview'),
      parent.includes('.') && ['Up to ', childLink(parent.slice(0, parent.lastIndexOf('.')))], link('/queues', 'Back to the tree')),
  ];
}

/** @returns {import('./main.js').Page} */
export function queueEditor() {
  const body = h('div.editor');
  let isLoaded = false;
  return {
    title: 'Edit the queues',
    content: body,
    // Updates leave the form alone, or they would undo what is typed.
    async update() {
      if (!isLoaded) {
        const [current, queues] = await Promise.all([get('/queues/properties'), get('/queues')]);
        body.replaceChildren(h('div', form(parameter('parent') || 'root', current, queues, () => {
          isLoaded = false;
        })));
        isLoaded = true;
      }
    },
  };
}
