// Installs and removes bundles of plugins.
import {action} from './actions.js';
import {withQuery} from './address.js';
import {change, get, segment} from './api.js';
import {badge, card, facts, h, link, region, table} from './dom.js';
import {askWhy, button} from './policy-changes.js';
import {titled} from './policy-words.js';
import {describeRollouts} from './rollouts.js';
import {describeEffect} from './trials.js';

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

/** @param {PluginInfo[]} plugins of one version of one bundle */
async function remove(plugins) {
  const [{bundle, version}] = plugins;
  const answer = await askWhy(`Remove ${bundle} ${version}`, 'Remove',
    h('p', `This removes ${named(plugins)}${hasDevices(plugins) ? ', from all nodes too' : ''}. No rollback can lead there afterwards.`));
  return answer ? `Removed ${named(await change('DELETE', withQuery(`/plugins/${segment(`${bundle}@${version}`)}`, answer)))}.` : '';
}

/** @param {PluginInfo[]} all */
const listInstalled = all => table([...Map.groupBy(all.filter(plugin => !plugin.builtIn), plugin => titled(plugin.bundle, plugin.version))], {
  Bundle: ([bundle]) => bundle,
  Plugins: ([, plugins]) => plugins.map(plugin => h('div', `${plugin.kind} ${plugin.name} `, plugin.inForce && badge('in use', 'good'))),
  Signer: ([, [{jar}]]) => signerOf(jar),
  'SHA-256': ([, [{jar}]]) => h('code.digest', jar?.sha256),
  Actions: ([bundle, plugins]) => (plugins.some(plugin => plugin.inForce)
    ? h('span.faint', 'To remove it, first ', link('/policies', 'use another'), '.')
    : button('Remove', bundle, () => remove(plugins))),
}, {empty: 'Only those that came with Bobbin.'});

/** @returns {import('./main.js').Page} */
export function plugins() {
  const [installed, rollouts] = [region(listInstalled), region(describeRollouts)];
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
      rollouts,
    ],
    update: () => Promise.all([get('/plugins').then(installed.show), get('/rollouts').then(rollouts.show)]),
  };
}
