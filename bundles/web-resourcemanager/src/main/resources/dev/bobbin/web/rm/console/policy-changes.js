// The changes of policy that an administrator can make. Each asks first, and the server refuses it if what was shown is outdated.
import {action, ask} from './actions.js';
import {withQuery} from './address.js';
import {change, segment} from './api.js';
import {h} from './dom.js';
import {exact, HARMS, harmsOf, NO_ADMISSION, spoken, titled} from './policy-words.js';
import {describePreview} from './trials.js';
import {number} from './words.js';

/** @import {Child} from './dom.js' */

/** In any script, that many fit into an address. */
const LONGEST_REASON = 500;

/** @type {(text: string, subject: string, work: () => Promise<string>) => HTMLElement} */
export const button = (text, subject, work) => h('button', {'aria-label': `${text} ${subject}`, onclick: action(work)}, text);

/**
 * Asks, with a field for the reason of this one change.
 * @param {string} title
 * @param {string} verb
 * @param {Child[]} content
 * @returns {Promise<{reason: string} | null>} null unless the answer is yes
 */
export async function askWhy(title, verb, ...content) {
  const reason = h('input', {name: 'reason', placeholder: 'For the history', autocomplete: 'off', maxlength: LONGEST_REASON});
  return await ask(title, verb, content, h('label', 'Reason ', reason)) ? {reason: reason.value.trim()} : null;
}

/**
 * The harms that a swap may accept from its policy.
 * @param {string} kind
 * @param {string[]} shown by the rehearsal, so that the swap is refused unless they are accepted
 */
function harmChoices(kind, shown = []) {
  const boxes = harmsOf(kind).map(harm => h('input', {type: 'checkbox', value: harm, required: shown.includes(harm)}));
  const element = h('details', {open: shown.length > 0}, h('summary', 'Accept a harm from it'),
    boxes.map(box => h('label', box, ' ', h('strong', box.value), `: ${HARMS[box.value]}`)));
  return {element, chosen: () => boxes.filter(box => box.checked).map(box => box.value).join(',')};
}

/** @param {SwapInfo} swap */
function describeSwap(swap) {
  const succession = `${titled(swap.name, swap.version)}, in the place of ${titled(swap.previous, swap.previousVersion)}.`;
  const done = swap.kind === 'admission'
    ? `Admission is now by ${succession}`
    : `The ${swap.kind} is now ${succession} Scheduling paused for ${number(swap.pauseMillis)} ms.`;
  return [done, ...swap.warnings].join('\n');
}

/** @type {(kind: string, name: string, query: import('./address.js').Query) => Promise<string>} */
const use = async (kind, name, query) => describeSwap(await change('PUT', withQuery(`/policies/${kind}`, query), JSON.stringify({name})));

/** @param {PluginInfo} plugin */
const pathOf = plugin => `/policies/${plugin.kind}/${segment(exact(plugin.name, plugin.version))}`;

/** @param {PluginInfo} plugin */
export async function previewAndSwap(plugin) {
  /** @type {PreviewInfo} */
  const preview = await change('POST', `${pathOf(plugin)}/dry-run`);
  const candidate = exact(preview.name, preview.version);
  const harms = harmChoices(preview.kind, preview.harms?.map(({harm}) => harm));
  const answer = await askWhy(`From ${titled(preview.previous, preview.previousVersion)} to ${spoken(candidate)}`,
    `Swap to ${spoken(candidate)}`, describePreview(preview), harms.element);
  return answer ? use(preview.kind, candidate, {...answer, accept: harms.chosen(), revision: preview.revision}) : '';
}

/** @type {(plugin: PluginInfo) => Promise<ShadowInfo>} */
export const startShadow = plugin => change('POST', `${pathOf(plugin)}/shadow`);

/** @type {(kind: string, versions: PolicyInfo.Versions) => Promise<string>} */
export async function rollBack(kind, {inForce, rollbacks, revision}) {
  const answer = await askWhy(`From ${spoken(inForce[kind])} back to ${spoken(rollbacks[kind])}`, 'Roll back');
  /** @type {SwapInfo[]} */
  const swaps = answer ? await change('POST', withQuery(`/policies/${kind}/rollback`, {...answer, revision})) : [];
  return swaps.map(describeSwap).join('\n');
}

/** @param {PolicyInfo.Versions} versions */
export const admissionChain = versions => versions.inForce.admission.split(',').filter(each => each !== NO_ADMISSION);

/**
 * Drops an admission policy if it is in force. Otherwise it takes the place of its other version, or comes last.
 * @type {(plugin: PluginInfo, versions: PolicyInfo.Versions) => Promise<string>}
 */
export async function toggleAdmission(plugin, versions) {
  const [before, own] = [admissionChain(versions), exact(plugin.name, plugin.version)];
  const after = before.includes(own)
    ? before.filter(each => each !== own)
    : [...new Set([...before.map(each => (each.startsWith(`${plugin.name}@`) ? own : each)), own])];
  const chain = after.join(',') || NO_ADMISSION;
  const harms = harmChoices('admission');
  const answer = await askWhy(`From ${spoken(versions.inForce.admission)} to ${spoken(chain)}`, 'Change admission',
    h('p', after.length > 0 ? 'Each new submission is put to these, in their order.' : 'No policy will be asked about new submissions.'),
    after.includes(own) && harms.element);
  return answer ? use('admission', chain, {...answer, accept: harms.chosen(), revision: versions.revision}) : '';
}
