// @ts-nocheck
import {action, ask} from './actions.js';
import {change, get, segment} from './api.js';
import {badge, card, h, region, table} from './dom.js';
import {describePreview, describeShadow} from './trials.js';
import {number, time} from './words.js';

export const KINDS = ['scheduler', 'calculator', 'placement', 'ranker', 'admission'];

const listHistory = events => table(events.toReversed(), {
  When: event => time(event.at),
  What: event => `${event.action} ${event.kind} ${event.previous && `${event.previous} → `}${event.name}`,
  Outcome: event => badge(event.outcome),
  Who: event => event.who,
  Why: event => [event.reason, event.cause].filter(Boolean).join(': '),
  Pause: event => (event.pauseMillis ? `${number(event.pauseMillis)} ms` : ''),
});

const describeSwap = swap => [
  swap.kind === 'admission'
    ? `Admission is now by ${swap.name}, in the place of ${swap.previous}.`
    : `The ${swap.kind} is now ${swap.name}, in the place of ${swap.previous}. Scheduling paused for ${number(swap.pauseMillis)} ms.`,
  ...swap.warnings,
].join('\n');

export function policies() {
  const reason = h('input', {id: 'reason', placeholder: 'For the history'});
  const because = () => `?reason=${segment(reason.value)}`;
  const pathOf = plugin => `/policies/${plugin.kind}/${segment(plugin.name)}`;

  const preview = region(found => found && card('Preview', describePreview(found), h('div.bar',
    h('button.primary', {id: 'swap', onclick: action(() => swap(found))}, `Swap to ${found.name}`),
    h('button', {onclick: () => preview.show(null)}, 'Dismiss'))));

  async function swap({kind, name}) {
    const done = await change('PUT', `/policies/${kind}${because()}`, JSON.stringify({name}));
    preview.show(null);
    return describeSwap(done);
  }

  async function tryOut(plugin) {
    preview.show(await change('POST', `${pathOf(plugin)}/dry-run`));
    preview.querySelector('#swap').focus();
  }

  const shade = plugin => change('POST', `${pathOf(plugin)}/shadow`).then(() => `${plugin.name} now runs as a shadow.`);
  const rollBack = async kind => (await change('POST', `/policies/${kind}/rollback${because()}`)).map(describeSwap).join('\n');
  const button = (text, subject, work) => h('button', {'aria-label': `${text} ${subject}`, 'data-key': text + subject, onclick: action(work)}, text);

  // Several admission policies are in force at once, and one that is added comes last.
  async function toggle({name, inForce}) {
    const others = (await get('/policies')).admission.filter(other => other !== name);
    const chain = (inForce ? others : [...others, name]).join(',') || 'none';
    return await ask(`Put every submission to: ${chain}?`, 'Change') ? swap({kind: 'admission', name: chain}) : '';
  }

  const actionsFor = plugin => (plugin.kind === 'admission'
    ? [button(plugin.inForce ? 'Drop' : 'Add', `admission ${plugin.name}`, () => toggle(plugin))]
    : [button('Preview', `${plugin.kind} ${plugin.name}`, () => tryOut(plugin)), ' ', button('Shadow', `${plugin.kind} ${plugin.name}`, () => shade(plugin))]);

  const offers = region(plugins => KINDS.map(kind => card(kind[0].toUpperCase() + kind.slice(1),
    table(plugins.filter(plugin => plugin.kind === kind), {
      Name: plugin => (plugin.inForce ? h('strong', plugin.name) : plugin.name),
      Version: plugin => plugin.version + (plugin.builtIn ? '' : ', installed'),
      Actions: plugin => [...actionsFor(plugin), ' ', plugin.inForce && h('span.badge.good', 'in force')],
    }),
    h('div.bar', button('Roll back', kind, async () => await ask(`Go back to the previous ${kind}?`, 'Roll back') ? rollBack(kind) : '')))), 'div.columns');

  const jar = h('input', {type: 'file', accept: '.jar', onchange: action(async () => {
    const [file] = jar.files;
    jar.value = '';
    // A refusal in the middle of an upload would show only as a broken connection.
    await change('POST', '/token/check');
    const plugins = await change('POST', `/plugins${because()}`, file);
    const onward = plugins.some(plugin => plugin.kind === 'device') ? ' It is being rolled out to the nodes, as the history shows.' : '';
    return `Installed ${plugins.map(plugin => `the ${plugin.kind} ${plugin.name} ${plugin.version}`).join(', ')}.${onward}`;
  })});

  const shadow = region(found => found && card('Shadow', describeShadow(found),
    found.running && h('div.bar', button('Stop', 'the shadow', () => change('DELETE', '/policies/shadow').then(() => '')))));
  const history = region(listHistory);

  return {
    title: 'Policies',
    content: [h('div.bar', h('label', 'Reason ', reason), h('label', 'Install a bundle ', jar)), preview, shadow, offers, card('History', history)],
    update: () => Promise.all([
      get('/plugins').then(offers.show),
      get('/policies/history?limit=200').then(history.show),
      get('/policies/shadow').catch(refusal => (refusal.status === 404 ? null : Promise.reject(refusal))).then(shadow.show),
    ]),
  };
}
