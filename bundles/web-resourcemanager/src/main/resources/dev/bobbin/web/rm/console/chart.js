// Lines over time, with a mark at each change of policy.
import {h} from './dom.js';
import uPlot from './uPlot.esm.js';

/** @typedef {{at: number, text: string}} Mark */

const COLOURS = ['#1d8a99', '#d9822b', '#8a63d2', '#3f9e5a', '#d1495b', '#7b8794', '#3d74d9', '#b59a12'];
const DARK = matchMedia('(prefers-color-scheme: dark)');
const HEIGHT = 220;
const LABEL_ROWS = 3;
const LABEL_HEIGHT = 15;

/** @param {string} name */
const colour = name => getComputedStyle(document.documentElement).getPropertyValue(name);

/**
 * Gives each label a place beside its line where it covers no other, the latest first. One that finds none is left out.
 * @template {{x: number, width: number}} L
 * @param {L[]} labels from left to right
 * @param {number} room the width of the plot
 */
export function placeLabels(labels, room) {
  /** @type {(L & {left: number, row: number})[]} */
  const placed = [];
  for (const label of labels.toReversed()) {
    const left = label.x + label.width <= room ? label.x : Math.max(0, label.x - label.width);
    const taken = placed.filter(other => other.left < left + label.width && left < other.left + other.width).map(other => other.row);
    const row = [...Array(LABEL_ROWS).keys()].find(each => !taken.includes(each));
    if (row !== undefined && label.width <= room) {
      placed.push({...label, left, row});
    }
  }
  return placed;
}

/**
 * Puts a time without a sample wherever far more than the usual time has passed, as over a restart.
 * @template {{at: number}} S
 * @param {S[]} samples
 * @returns {{at: number, sample?: S}[]}
 */
function withGaps(samples) {
  const steps = samples.map((sample, index) => sample.at - samples[Math.max(0, index - 1)].at);
  const usual = steps.toSorted((one, other) => one - other)[Math.floor(steps.length / 2)];
  return samples.flatMap((sample, index) => [...(steps[index] > 2.5 * usual ? [{at: sample.at - 1}] : []), {at: sample.at, sample}]);
}

/**
 * @param {uPlot} plot
 * @param {Mark[]} marks
 */
function drawMarks(plot, marks) {
  const {ctx, bbox} = plot;
  const labels = marks
    .map(({at, text}) => ({text: ` ${text} `, x: plot.valToPos(at, 'x', true) - bbox.left, width: ctx.measureText(` ${text} `).width}))
    .filter(({x}) => x >= 0 && x <= bbox.width);
  ctx.save();
  ctx.translate(bbox.left, bbox.top);
  ctx.strokeStyle = colour('--faint');
  ctx.setLineDash([4, 4]);
  ctx.lineWidth = devicePixelRatio;
  ctx.textAlign = 'left';
  ctx.textBaseline = 'middle';
  ctx.beginPath();
  for (const {x} of labels) {
    ctx.moveTo(x, 0);
    ctx.lineTo(x, bbox.height);
  }
  ctx.stroke();
  const height = LABEL_HEIGHT * devicePixelRatio;
  for (const {text, left, width, row} of placeLabels(labels, bbox.width)) {
    ctx.fillStyle = colour('--card');
    ctx.fillRect(left + 1, row * height, width - 2, height);
    ctx.fillStyle = colour('--text');
    ctx.fillText(text, left, (row + 0.5) * height);
  }
  ctx.restore();
}

/**
 * @param {string} description
 * @param {(value: number) => string} format
 * @param {number} least the lowest that the top of the scale goes
 * @param {{daily?: boolean}} [settings] whether the samples are whole days in UTC, each shown as a point
 */
export function chart(description, format, least, {daily = false} = {}) {
  const element = h('div.chart', {role: 'img', 'aria-label': description});
  // In the next frame, since the legend may wrap, and so resize the element again.
  const resizing = new ResizeObserver(() => requestAnimationFrame(() => plot?.setSize({width: element.clientWidth, height: HEIGHT})));
  /** @type {uPlot | undefined} */
  let plot;
  const redraw = () => plot?.redraw();
  DARK.addEventListener('change', redraw);
  let shownNames = '';
  /** @type {Mark[]} */
  let shownMarks = [];

  /** @param {string[]} names */
  function create(names) {
    const axis = {stroke: () => colour('--faint'), grid: {stroke: () => colour('--line'), width: 1}, ticks: {show: false}};
    const days = {incrs: [1, 2, 7, 14, 30, 90, 365].map(count => count * 86_400_000)};
    return new uPlot({
      width: element.clientWidth,
      height: HEIGHT,
      ms: 1,
      ...(daily && {tzDate: at => uPlot.tzDate(new Date(at), 'UTC')}),
      cursor: {drag: {x: false}},
      scales: {y: {range: (_plot, _low, high) => [0, Math.max(least, high ?? 0)]}},
      axes: [{...axis, ...(daily && days), space: 90}, {...axis, size: 60, values: (_plot, ticks) => ticks.map(format)}],
      series: [daily ? {label: 'day', value: '{YYYY}-{MM}-{DD}'} : {label: 'time'}, ...names.map((label, index) => {
        const stroke = COLOURS[index % COLOURS.length];
        /** @type {uPlot.Series} */
        const series = {label, stroke, fill: `${stroke}18`, width: 2, points: {show: daily}, value: (_plot, value) => (value === null ? '' : format(value ?? 0))};
        return series;
      })],
      hooks: {draw: [self => drawMarks(self, shownMarks)]},
    }, [], element);
  }

  return Object.assign(element, {
    /**
     * @template {{at: number}} S
     * @param {S[]} samples oldest first
     * @param {Record<string, (sample: S) => number | null | undefined>} lines by name. A line has a gap where it has no value
     * @param {Mark[]} marks oldest first
     */
    show(samples, lines, marks = []) {
      shownMarks = marks;
      if (!plot || shownNames !== String(Object.keys(lines))) {
        shownNames = String(Object.keys(lines));
        plot?.destroy();
        plot = create(Object.keys(lines));
        resizing.observe(element);
      }
      const points = withGaps(samples);
      plot.setData([points.map(({at}) => at), ...Object.values(lines).map(line => points.map(({sample}) => (sample && line(sample)) ?? null))]);
    },
    close() {
      resizing.disconnect();
      DARK.removeEventListener('change', redraw);
      plot?.destroy();
      plot = undefined;
    },
  });
}
