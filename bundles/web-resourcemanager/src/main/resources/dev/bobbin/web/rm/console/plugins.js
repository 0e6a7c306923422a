// Installs and removes bundles of plugins.
import {action} from './actions.js';
import {withQuery} from './address.js';
import {change, get, Refusal, segment} from './api.js';
import {badge, card, facts, h, link, region, table} from './dom.js';
import {askWhy, button} from './policy-changes.js';
import {exact, spoken, titled} from './policy-words.js';
import {describeRollouts} from './rollouts.js';
import {describeEffect, harmSentences} from './trials.js';
import {time} from './words.js';

/** @import {Child} from './dom.js' */

/** @param {PluginInfo[]} plugins */
const named = plugins => plugins.map(plugin => `the ${plugin.kind} ${titled(plugin.name, plugin.version)}`).join(', ');

/** @param {PluginInfo[]} plugins */
const hasDevices = plugins => plugins.some(plugin => plugin.kind === 'device');

/** @param {JarInfo | null} jar */
const signerOf = jar => (jar?.signer ? [jar.signer, h('div.faint', h('code.digest', jar.fingerprint))] : badge('unsigned', 'faint'));

/** @type {(preview: InstallPreviewInfo, onNodes: RolloutInfo | undefined) => Child} */
function describeInstall({plugins, replaced, effect}, onNodes) {
  const [{jar}] = plugins;
  const hasOnNodes = onNodes && ['rolling', 'done'].includes(onNodes.state);
  return [
    facts({Offers: named(plugins), Signer: signerOf(jar), 'SHA-256': h('code.digest', jar?.sha256)}),
    replaced.length > 0 && h('p.notice.warn', `It takes over at once from ${named(replaced)}.`),
    hasDevices(plugins) && h('p.notice.warn', `It is rolled out to all nodes${hasOnNodes ? `, in the place of version ${onNodes.version}` : ''}.`),
    effect ? describeEffect(effect) : h('p.faint', 'No policy in force changes.'),
  ];
}

/** @param {File} file */
async function install(file) {
  // A refusal in the middle of an upload would show only as a broken connection.
  await change('POST', '/token/check');
  // The file is read once, so that a build in the meantime cannot change what was agreed to.
  const jar = await file.arrayBuffer();
  /** @type {[InstallPreviewInfo, RolloutInfo[]]} */
  const [preview, rollouts] = await Promise.all([change('POST', '/plugins/dry-run', jar), get('/rollouts')]);
  const [{bundle, version}] = preview.plugins;
  if (preview.installed && !hasDevices(preview.plugins)) {
    return `${bundle} ${version} is installed already. Nothing has changed.`;
  }
  const harms = harmSentences(preview.effect?.harms ?? null);
  if (harms.length > 0) {
    throw new Refusal([...harms, `So it may not take over from ${named(preview.replaced)}. To have it all the same, install it while another is in force, and accept that in its preview.`].join('\n'), 400);
  }
  const answer = await askWhy(`Install ${bundle} ${version}`, preview.effect ? 'Install and take over' : 'Install',
    describeInstall(preview, rollouts.find(rollout => rollout.bundle === bundle)));
  if (!answer) {
    return '';
  }
  /** @type {PluginInfo[]} */
  const plugins = await change('POST', withQuery('/plugins', {...answer, revision: preview.revision}), jar);
  return [
    `Installed ${named(plugins)}.`,
    preview.effect && `It has taken over from ${named(preview.replaced)}.`,
    hasDevices(plugins) && 'It is being rolled out to the nodes.',
  ].filter(Boolean).join(' ');
}

/**
 * @param {string} origin BUNDLE@VERSION
 * @param {PluginInfo[]} plugins those that it offers now
 */
async function remove(origin, plugins) {
  const what = named(plugins) || spoken(origin);
  const answer = await askWhy(`Remove ${spoken(origin)}`, 'Remove',
    h('p', `This removes ${what}${hasDevices(plugins) ? ', from all nodes too' : ''}. No rollback can lead there afterwards.`));
  return answer ? change('DELETE', withQuery(`/plugins/${segment(origin)}`, answer)).then(() => `Removed ${what}.`) : '';
}

/** @param {PluginInfo[]} all */
const listInstalled = all => table([...Map.groupBy(all.filter(plugin => !plugin.builtIn), plugin => exact(plugin.bundle, plugin.version))], {
  Bundle: ([origin]) => spoken(origin),
  Plugins: ([, plugins]) => plugins.map(plugin => h('div', `${plugin.kind} ${plugin.name} `, plugin.inForce && badge('in use', 'good'))),
  Signer: ([, [{jar}]]) => signerOf(jar),
  'SHA-256': ([, [{jar}]]) => h('code.digest', jar?.sha256),
  Actions: ([origin, plugins]) => (plugins.some(plugin => plugin.inForce)
    ? h('span.faint', 'To remove it, first ', link('/policies', 'use another'), '.')
    : button('Remove', spoken(origin), () => remove(origin, plugins))),
}, {empty: 'Only those that came with Bobbin.'});

/** @param {IncidentsInfo.LeftOut} bundle */
async function reinstate({origin, cause}) {
  const answer = await askWhy(`Start ${spoken(origin)} again`, 'Reinstate', h('p.notice.warn', `${cause} That may happen again.`));
  if (!answer) {
    return '';
  }
  /** @type {PluginInfo[]} */
  const plugins = await change('POST', withQuery(`/plugins/${segment(origin)}/reinstate`, answer));
  return plugins.length > 0 ? `Reinstated ${named(plugins)}.` : 'Its jar had not been stored. You may now install it again.';
}

/** @param {IncidentsInfo} incidents */
const describeIncidents = ({leftOut, leakedThreads}) => [
  leftOut.length > 0 && card('Left out since a crash', table(leftOut, {
    Bundle: bundle => spoken(bundle.origin),
    Since: bundle => time(bundle.since),
    Cause: bundle => bundle.cause,
    Actions: bundle => h('div.buttons',
      button('Reinstate', spoken(bundle.origin), () => reinstate(bundle)),
      button('Remove', spoken(bundle.origin), () => remove(bundle.origin, []))),
  })),
  leakedThreads.length > 0 && card('Threads that plugins have left running', table(leakedThreads, {
    Bundle: leak => [spoken(leak.origin), ' ', badge(leak.removed ? 'removed' : 'out of force', 'faint')],
    Threads: leak => leak.count,
    Names: leak => leak.names.join(', ') + (leak.count > leak.names.length ? ' and others' : ''),
  }), h('p.faint', 'Only a restart of the ResourceManager ends them.')),
];

/** @returns {import('./main.js').Page} */
export function plugins() {
  const [installed, incidents, rollouts] = [region(listInstalled), region(describeIncidents), region(describeRollouts)];
  const upload = action(async () => {
    const [file] = chooser.files ?? [];
    // So that choosing the same file again is a change.
    chooser.value = '';
    return file ? install(file) : '';
  });
  /** @type {HTMLInputElement} */
  const chooser = h('input', {type: 'file', accept: '.jar', onchange: upload});
  return {
    title: 'Plugins',
    content: [
      card('Installed bundles', installed, h('div.bar', h('label', 'Install a bundle ', chooser), h('span.faint', 'You are shown what it would do first.'))),
      incidents,
      rollouts,
    ],
    update: () => Promise.all([get('/plugins').then(installed.show), get('/plugins/incidents').then(incidents.show), get('/rollouts').then(rollouts.show)]),
  };
}
