// The map. Tiles are changed in place, since there may be ten thousand of them.
import {bound} from './address.js';
import {get, segment} from './api.js';
import {card, h, link, options} from './dom.js';
import {counted, number, partitionName, typeName} from './words.js';

const MOST_DOTS = 16;
const MOST_NAMED = 1000;

/** What users call each state. TROUBLED stands for a node that runs and reports a fault. */
export const STATES = {
  RUNNING: 'running',
  TROUBLED: 'with faults',
  UNHEALTHY: 'unhealthy',
  LOST: 'lost',
  SHUTDOWN: 'stopped',
  DECOMMISSIONING: 'draining',
  DECOMMISSIONED: 'decommissioned',
};

/** @param {string} id */
export const nodeLink = id => link(`/nodes/${segment(id)}`, id);

/** @param {NodeTile} node */
const conditionOf = node => /** @type {keyof typeof STATES} */ (node.state === 'RUNNING' && node.warning.trim() ? 'TROUBLED' : node.state);

/** @type {(amounts: number[], unit: string) => string} what is used, and what is offered */
const dots = ([used, offered], unit) =>
  (offered > MOST_DOTS || !Number.isInteger(used) ? `${number(used)}/${offered}${unit}` : '●'.repeat(used).padEnd(offered, '○'));

/** @type {(tile: HTMLElement, node: NodeTile, isNamed: boolean) => void} */
function paint(tile, node, isNamed) {
  const condition = conditionOf(node);
  const devices = Object.entries(node.devices);
  const label = [`${node.id}: ${STATES[condition]}, ${node.percent}% full`,
    ...devices.map(([type, [used, offered]]) => `${number(used)} of ${offered} ${typeName(type)} in use`), node.warning].filter(Boolean).join(', ');
  const use = devices.map(([type, amounts]) => dots(amounts, isNamed ? ` ${typeName(type)}` : '')).join(' ');
  const text = isNamed ? `${node.id}\n${[condition === 'RUNNING' ? `${node.percent}% full` : STATES[condition], use].filter(Boolean).join(' · ')}` : use;
  if (tile.title !== label || tile.textContent !== text) {
    tile.title = tile.ariaLabel = label;
    tile.classList.toggle('troubled', condition === 'TROUBLED');
    tile.classList.toggle('unwell', node.state !== 'RUNNING');
    tile.style.setProperty('--full', `${node.percent}%`);
    tile.textContent = text;
  }
}

/** @type {(nodes: NodeTile[], key: 'rack' | 'partition') => [string, NodeTile[]][]} */
const grouped = (nodes, key) => [...Map.groupBy(nodes, node => node[key])].toSorted(([a], [b]) => a.localeCompare(b, undefined, {numeric: true}));

/**
 * The map is one stop for Tab. Arrows move by node and by rack.
 * @param {KeyboardEvent & {target: HTMLElement, currentTarget: HTMLElement}} event
 */
function move(event) {
  const tile = event.target;
  const racks = [...event.currentTarget.querySelectorAll('.tiles')];
  const [before, after] = [-1, 1].map(step => racks[racks.findIndex(rack => rack === tile.parentElement) + step]);
  const next = {
    ArrowLeft: tile.previousElementSibling ?? before?.lastElementChild,
    ArrowRight: tile.nextElementSibling ?? after?.firstElementChild,
    ArrowUp: before?.firstElementChild,
    ArrowDown: after?.firstElementChild,
  }[event.key];
  if (next instanceof HTMLElement) {
    event.preventDefault();
    [tile.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  }
}

/** @returns {import('./main.js').Page} */
export function nodes() {
  const map = h('div', {onkeydown: move});
  const text = bound('text', h('input', {type: 'search', placeholder: 'Host, rack or partition', 'aria-label': 'Find nodes'}));
  const state = bound('state', h('select', {'aria-label': 'State'}, options([['', 'Any state'], ...Object.entries(STATES)])));
  /** @type {Map<string, HTMLElement>} */
  const tiles = new Map();
  let layout = '';

  /** @param {NodeTile[]} shown */
  function arrange(shown) {
    const focused = [...tiles.values()].find(tile => tile === document.activeElement);
    tiles.forEach(tile => tile.setAttribute('tabindex', '-1'));
    map.replaceChildren(...grouped(shown, 'partition').map(([partition, members]) =>
      card(`Partition ${partitionName(partition)}: ${counted(members.length, 'node')}`,
        h('div.racks', grouped(members, 'rack').map(([rack, neighbours]) =>
          h('div', h('span.faint', rack), h('div.tiles', neighbours.map(node => tiles.get(node.id)))))))));
    map.classList.toggle('named', shown.length <= MOST_NAMED);
    if (shown.length === 0 || shown.length > MOST_NAMED) {
      map.prepend(h('p.faint', shown.length === 0 ? 'No node is found.' : `Narrow the search to ${number(MOST_NAMED)} nodes to see their names.`));
    }
    (focused?.isConnected ? focused : map.querySelector('.tile'))?.setAttribute('tabindex', '0');
    focused?.focus();
  }

  /** @param {NodeTile[]} all */
  function draw(all) {
    const wanted = text.value.trim().toLowerCase();
    const shown = all.filter(node => ['', node.state, conditionOf(node)].includes(state.value)
      && `${node.id} ${node.rack} ${node.partition}`.toLowerCase().includes(wanted));
    for (const node of shown) {
      const tile = tiles.get(node.id) ?? h('a.tile', {href: `#/nodes/${segment(node.id)}`});
      tiles.set(node.id, tile);
      paint(tile, node, shown.length <= MOST_NAMED);
    }
    const places = JSON.stringify(shown.map(node => [node.id, node.rack, node.partition]));
    if (places !== layout) {
      layout = places;
      arrange(shown);
    }
  }

  return {
    title: 'Nodes',
    content: [
      h('div.bar', text, state),
      map,
      h('p.faint', 'A tile fills with use. It is outlined if its node reports a fault, and dashed if the node is out of service. ● is a device in use, ○ a free one. Arrow keys move about.'),
    ],
    update: async () => draw(await get('/map')),
  };
}
