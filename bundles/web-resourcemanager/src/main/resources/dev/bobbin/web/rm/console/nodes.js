// @ts-nocheck
// The map. Tiles are changed in place, since there may be ten thousand of them.
import {get, segment} from './api.js';
import {card, h} from './dom.js';
import {number, partitionName, typeName} from './words.js';

const MOST_DOTS = 16;

function paint(tile, node) {
  const devices = Object.entries(node.devices);
  const label = [`${node.id}: ${node.state.toLowerCase()}, ${node.percent}% full`,
    ...devices.map(([type, [used, offered]]) => `${used} of ${offered} ${typeName(type)} in use`)].join(', ');
  if (tile.title !== label) {
    tile.title = tile.ariaLabel = label;
    tile.classList.toggle('unwell', node.state !== 'RUNNING');
    tile.style.setProperty('--full', `${node.percent}%`);
    tile.textContent = devices
      .map(([, [used, offered]]) => (offered > MOST_DOTS ? `${used}/${offered}` : '●'.repeat(used).padEnd(offered, '○')))
      .join(' ');
  }
}

const grouped = (nodes, key) => [...Map.groupBy(nodes, node => node[key])].toSorted(([a], [b]) => a.localeCompare(b, undefined, {numeric: true}));

/** The map is one stop for Tab. Arrows move by node and by rack. */
function move(event) {
  const tile = event.target;
  const racks = [...event.currentTarget.querySelectorAll('.tiles')];
  const [before, after] = [-1, 1].map(step => racks[racks.indexOf(tile.parentElement) + step]);
  const next = {
    ArrowLeft: tile.previousElementSibling ?? before?.lastElementChild,
    ArrowRight: tile.nextElementSibling ?? after?.firstElementChild,
    ArrowUp: before?.firstElementChild,
    ArrowDown: after?.firstElementChild,
  }[event.key];
  if (next) {
    event.preventDefault();
    [tile.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  }
}

export function nodes() {
  const map = h('div', {onkeydown: move});
  const filter = h('input', {type: 'search', placeholder: 'Host, rack, partition or state', 'aria-label': 'Find nodes', oninput: draw});
  const tiles = new Map();
  let all = [];
  let layout;

  function arrange(shown) {
    const focused = map.contains(document.activeElement) && document.activeElement;
    tiles.forEach(tile => tile.setAttribute('tabindex', -1));
    map.replaceChildren(...grouped(shown, 'partition').map(([partition, members]) =>
      card(`Partition ${partitionName(partition)}: ${number(members.length)} nodes`,
        h('div.racks', grouped(members, 'rack').map(([rack, neighbours]) =>
          h('div', h('span.faint', rack), h('div.tiles', neighbours.map(node => tiles.get(node.id)))))))));
    if (shown.length === 0) {
      map.append(h('p.faint', 'No node is found.'));
    }
    (focused?.isConnected ? focused : map.querySelector('.tile'))?.setAttribute('tabindex', 0);
    focused?.focus?.();
  }

  function draw() {
    const wanted = filter.value.trim().toLowerCase();
    const shown = all.filter(node => `${node.id} ${node.rack} ${node.partition} ${node.state}`.toLowerCase().includes(wanted));
    for (const node of shown) {
      if (!tiles.has(node.id)) {
        tiles.set(node.id, h('a.tile', {href: `#/nodes/${segment(node.id)}`}));
      }
      paint(tiles.get(node.id), node);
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
      h('div.bar', filter, h('span.faint', 'A tile fills with use, and is dashed unless it runs. ● is a device in use, ○ a free one. Arrow keys move about.')),
      map,
    ],
    async update() {
      all = await get('/map');
      draw();
    },
  };
}
