// The policies in force and those that could be, with what they publish.
import {change, get, unless} from './api.js';
import {badge, card, h, region, table} from './dom.js';
import {admissionChain, button, previewAndSwap, rollBack, startShadow, toggleAdmission} from './policy-changes.js';
import {policyHistory} from './policy-history.js';
import {exact, FALLBACK, KINDS, spoken, titled, versionsOf} from './policy-words.js';
import {describeProbation} from './probation.js';
import {describeShadow} from './trials.js';
import {number} from './words.js';

/** @import {Child} from './dom.js' */

/** @type {(plugin: PluginInfo, versions: PolicyInfo.Versions, isOnProbation: boolean) => Child} */
function stateOf(plugin, versions, isOnProbation) {
  const inForce = [badge('in force', 'good'), isOnProbation && [' ', badge('on probation', 'warn')]];
  const own = exact(plugin.name, plugin.version);
  if (plugin.kind === 'admission') {
    const chain = admissionChain(versions);
    return chain.includes(own) && [inForce, chain.length > 1 && ` ${chain.indexOf(own) + 1} of ${chain.length}`];
  }
  if (versions.inForce[plugin.kind] === own) {
    return inForce;
  }
  return plugin.kind === 'scheduler' && versions.queuePlan === own && badge('gives the queues', 'faint');
}

const shadow = region((/** @type {ShadowInfo | null} */ found) => found && card('Shadow', describeShadow(found),
  found.running && h('div.bar', button('Stop', 'the shadow', () => change('DELETE', '/policies/shadow').then(() => 'The shadow has stopped.')))));

/** @param {PluginInfo} plugin */
async function shade(plugin) {
  shadow.show(await startShadow(plugin));
  shadow.scrollIntoView({block: 'nearest'});
  return '';
}

/** @type {(plugin: PluginInfo, versions: PolicyInfo.Versions) => Child} */
function actionsFor(plugin, versions) {
  const subject = `${plugin.kind} ${titled(plugin.name, plugin.version)}`;
  const own = exact(plugin.name, plugin.version);
  if (plugin.kind === 'admission') {
    return button(admissionChain(versions).includes(own) ? 'Drop' : 'Add', subject, () => toggleAdmission(plugin, versions));
  }
  return versions.inForce[plugin.kind] !== own &&
    h('div.buttons', button('Preview', subject, () => previewAndSwap(plugin)), button('Shadow', subject, () => shade(plugin)));
}

/** @type {(kind: string, plugins: PluginInfo[], versions: PolicyInfo.Versions, isOnProbation: boolean) => Child} */
const describeKind = (kind, plugins, versions, isOnProbation) => card(kind[0].toUpperCase() + kind.slice(1),
  versions.inForce[kind] === FALLBACK && h('p', "The kernel's own fallback is ", badge('in force', 'bad')),
  h('ul.offers', plugins.filter(plugin => plugin.kind === kind).map(plugin => h('li', {'data-key': exact(plugin.name, plugin.version)},
    h('div', h('strong', plugin.name), ' ', h('span.faint', plugin.version, !plugin.builtIn && ', installed'), ' ', stateOf(plugin, versions, isOnProbation)),
    actionsFor(plugin, versions)))),
  versions.rollbacks[kind] && h('div.bar',
    button('Roll back', kind, () => rollBack(kind, versions)), h('span.faint', `to ${spoken(versions.rollbacks[kind])}`)));

/** @type {(plugins: PluginInfo[], versions: PolicyInfo.Versions, kindsOnProbation: string[]) => Child} */
function describeKinds(plugins, versions, kindsOnProbation) {
  const [scheduler, calculator, placement, ranker, admission] = KINDS.map(kind => describeKind(kind, plugins, versions, kindsOnProbation.includes(kind)));
  return [h('div', scheduler, admission), h('div', calculator, ranker, placement)];
}

/** @param {PolicyMetricsInfo} policy */
const describeMetrics = policy => [
  h('h3', `The ${policy.kind} ${policy.name}`),
  table(policy.metrics, {
    Metric: figure => h('code', figure.name),
    Of: figure => Object.entries(figure.labels).map(([name, value]) => `${name}=${value}`).join(', '),
    Value: figure => number(figure.value),
    Meaning: figure => figure.help,
  }, {key: figure => figure.name + JSON.stringify(figure.labels), most: 200}),
  policy.dropped > 0 && h('p.warn', `It gave ${number(policy.dropped)} more, which were dropped: too many, repeats, or of the wrong type.`),
];

/** @param {PolicyMetricsInfo[] | null} all null for a user who may not read metrics */
function metricsCard(all) {
  const publishing = all?.filter(policy => policy.metrics.length + policy.dropped > 0);
  return card('What the policies publish', publishing?.length
    ? publishing.map(describeMetrics)
    : h('p.faint', publishing ? 'None of those in force has metrics of its own at present.' : 'You may not read metrics.'));
}

/** @returns {import('./main.js').Page} */
export function policies() {
  shadow.show(null);
  const [kinds, probation, metrics, history] = [region(describeKinds, 'div.columns'), region(describeProbation), region(metricsCard), policyHistory()];
  async function updateInForce() {
    /** @type {[PluginInfo[], PolicyInfo]} */
    const [plugins, inForce] = await Promise.all([get('/plugins'), get('/policies')]);
    kinds.show(plugins, versionsOf(inForce), inForce.probation?.policies.filter(policy => policy.onProbation).map(policy => policy.kind) ?? []);
    probation.show(/** @type {ProbationInfo} */ (inForce.probation), versionsOf(inForce).revision);
  }
  return {
    title: 'Policies',
    content: [kinds, probation, shadow, metrics, history],
    update: () => Promise.all([
      updateInForce(),
      get('/policies/shadow').catch(unless(404)).then(shadow.show),
      get('/policies/metrics').catch(unless(401, 403)).then(metrics.show),
      history.update(),
    ]),
  };
}
