// Policies as people read them. A policy is always named with its version.
import {facts, link} from './dom.js';

export const KINDS = ['scheduler', 'calculator', 'placement', 'ranker', 'admission'];
export const FALLBACK = 'fallback';
export const NO_ADMISSION = 'none';

/** @type {Record<string, string>} */
export const HARMS = {
  killing: "It may preempt where that evens nothing out, and without the probation's budget.",
  starvation: 'It may pass over a queue that is below its guarantee.',
  idleness: 'It may leave room idle beside work that fits.',
  slowness: "It may take much of the scheduling thread's time.",
  refusal: 'It may refuse every submission.',
};

/** @param {string} kind */
export const harmsOf = kind => Object.keys(HARMS).filter(harm => (harm === 'refusal') === (kind === 'admission'));

/**
 * NAME@VERSION, as a swap takes it. For admission, all three are lists between commas.
 * @param {string} name
 * @param {string | null} version
 */
export function exact(name, version) {
  const versions = (version ?? '').split(',');
  return name.split(',').map((each, index) => (version ? `${each}@${versions[index] ?? version}` : each)).join(',');
}

/** @param {string} names from `exact` */
export const spoken = names => names.replaceAll('@', ' ').replaceAll(',', ', ');

/** @type {(name: string, version: string | null) => string} */
export const titled = (name, version) => spoken(exact(name, version));

/**
 * As `titled`, with the version of BUNDLE@VERSION.
 * @type {(name: string, origin: string) => string}
 */
export const titledFrom = (name, origin) => titled(name, origin.includes('@') ? origin.replaceAll(/[^,]*@/g, '') : '');

/**
 * The page comes from the ResourceManager that it calls, so this is always there.
 * @param {PolicyInfo} policies
 */
export const versionsOf = policies => /** @type {PolicyInfo.Versions} */ (policies.versions);

/** @param {PolicyInfo} policies */
export function describePolicies(policies) {
  const {inForce, queuePlan} = versionsOf(policies);
  return facts({
    ...Object.fromEntries(KINDS.map(kind => [kind, link('/policies', spoken(inForce[kind]))])),
    'queues of': spoken(queuePlan),
  });
}

/**
 * For charts. The versions are left out where the names tell the two apart.
 * @param {HistoryInfo[]} history
 */
export const policyMarks = history => history
  .filter(event => event.outcome === 'done' && event.previous && (event.previous !== event.name || event.previousOrigin !== event.origin))
  .map(({at, name, origin, previous, previousOrigin}) =>
    ({at, text: name === previous ? `${titledFrom(previous, previousOrigin)} → ${titledFrom(name, origin)}` : `${previous} → ${name}`}));
