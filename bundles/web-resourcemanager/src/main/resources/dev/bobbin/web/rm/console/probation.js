// How the policies in force stand: their probation, what comes of their decisions, and the harms that are excused.
import {withQuery} from './address.js';
import {change} from './api.js';
import {badge, card, gauge, h, table} from './dom.js';
import {askWhy, button} from './policy-changes.js';
import {HARMS, harmsOf, spoken, titled} from './policy-words.js';
import {describeDeclared} from './trials.js';
import {number, percent} from './words.js';

/** @import {Child} from './dom.js' */

/** @param {number} millis */
const seconds = millis => `${number(Math.ceil(millis / 1000))} s`;

/** @type {Record<string, (figures: ProbationInfo.Figures) => string>} */
const FIGURES = {
  'Watched for': figures => seconds(figures.observedMillis),
  'Containers granted': figures => number(figures.granted),
  'Containers preempted': figures => number(figures.killed),
  'Victims spared by the budget': figures => number(figures.spared),
  'Needless victims': figures => number(figures.needless),
  'Starved queue': figures => (figures.starvedQueue ? `${figures.starvedQueue}, ${seconds(figures.starvedMillis)}` : 'none'),
  'Idle beside work that fits': figures => percent(figures.idleShare),
  "Of the scheduling thread's time": figures => percent(figures.policyTimeShare),
};

/** @param {ProbationInfo.Policy} policy */
const titleOf = policy => `${policy.kind} ${titled(policy.name, policy.version)}`;

/** @type {(policy: ProbationInfo.Policy, probation: ProbationInfo) => Child} */
const describeStanding = (policy, {lengthMillis, admitted, refused}) => h('div', {'data-key': policy.kind},
  h('p', `The ${titleOf(policy)} is `, badge('on probation', 'warn'), ` for ${seconds(policy.leftMillis)} more`,
    policy.kind === 'admission' ? `, and until it has admitted enough. It has admitted ${number(admitted)} and refused ${number(refused)}. ` : ' of load. ',
    policy.wayBack ? `If it does harm, ${spoken(policy.wayBack)} takes over.` : 'There is no proven one to go back to.'),
  gauge({use: 1 - policy.leftMillis / lengthMillis}));

/** @type {(policy: ProbationInfo.Policy, harm: string, revision: string) => Promise<string>} */
async function toggle(policy, harm, revision) {
  const wasAccepted = policy.accepted.includes(harm);
  const answer = await askWhy(`${wasAccepted ? 'No longer accept' : 'Accept'} ${harm} from the ${titleOf(policy)}`, wasAccepted ? 'Withdraw' : 'Accept',
    h('p', `${HARMS[harm]} `, wasAccepted ? 'It is watched for this again.' : 'It will not be rolled back or reported for this.'));
  if (!answer) {
    return '';
  }
  await change(wasAccepted ? 'DELETE' : 'PUT', withQuery(`/policies/${policy.kind}/accepted/${harm}`, {...answer, revision}));
  return `From the ${titleOf(policy)}, ${harm} is ${wasAccepted ? 'no longer' : 'now'} accepted.`;
}

/** @type {(policies: ProbationInfo.Policy[], revision: string) => Child} */
const listHarms = (policies, revision) => table(policies, {
  Policy: titleOf,
  Harms: policy => h('div.buttons', harmsOf(policy.kind).map(harm => button(
    `${policy.accepted.includes(harm) ? 'Withdraw' : 'Accept'} ${harm}`, `from the ${policy.kind}`, () => toggle(policy, harm, revision)))),
});

/** @type {(probation: ProbationInfo, revision: string) => Child} */
export function describeProbation(probation, revision) {
  const {policies, before, now, budget, harms} = probation;
  const onProbation = policies.filter(policy => policy.onProbation);
  return card('Probation', h('div.columns',
    h('div',
      onProbation.length > 0 ? onProbation.map(policy => describeStanding(policy, probation)) : h('p.faint', 'No policy is on probation.'),
      harms.map(({harm, evidence}) => h('p.bad', `Harm is being done, by ${harm}: the policies have ${evidence}.`)),
      describeDeclared(policies.flatMap(policy => policy.declared)),
      policies.map(policy => policy.accepted.length > 0 && h('p.warn', `Accepted from the ${titleOf(policy)}: ${policy.accepted.join(', ')}.`)),
      h('p', `The scheduler has destroyed ${percent(budget.destroyed)} of the running work, and its budget is ${percent(budget.allowed)}.`),
      h('details', h('summary', 'Accept a harm'), listHarms(policies, revision))),
    h('div.comparison', table(Object.entries(FIGURES), {
      Figure: ([name]) => name,
      ...(before && {'Before the swap': ([, figure]) => figure(before)}),
      Now: ([, figure]) => figure(now),
    }))));
}
