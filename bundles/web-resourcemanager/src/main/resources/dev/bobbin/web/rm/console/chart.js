// Lines over time, with a mark at each change of policy.
import {h} from './dom.js';
import uPlot from './uPlot.esm.js';

const COLOURS = ['#1d8a99', '#d9822b', '#8a63d2', '#3f9e5a', '#d1495b', '#7b8794'];
const HEIGHT = 220;

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(name);

function drawMarks({ctx, bbox, valToPos}, marks) {
  ctx.save();
  ctx.strokeStyle = ctx.fillStyle = colour('--faint');
  ctx.setLineDash([4, 4]);
  ctx.lineWidth = devicePixelRatio;
  ctx.textBaseline = 'top';
  marks.forEach((mark, index) => {
    const x = valToPos(mark.at, 'x', true);
    if (x >= bbox.left && x <= bbox.left + bbox.width) {
      ctx.beginPath();
      ctx.moveTo(x, bbox.top);
      ctx.lineTo(x, bbox.top + bbox.height);
      ctx.stroke();
      ctx.textAlign = x > bbox.left + bbox.width / 2 ? 'right' : 'left';
      ctx.fillText(` ${mark.text} `, x, bbox.top + (index % 3) * 14 * devicePixelRatio);
    }
  });
  ctx.restore();
}

/** `least` is the lowest that the top of the scale goes. */
export function chart(description, format, least) {
  const element = h('div', {role: 'img', 'aria-label': description});
  const resizing = new ResizeObserver(() => plot?.setSize({width: element.clientWidth, height: HEIGHT}));
  let plot;
  let labels;
  let marks = [];

  function create(names) {
    const axis = {stroke: () => colour('--faint'), grid: {stroke: () => colour('--line'), width: 1}, ticks: {show: false}};
    return new uPlot({
      width: element.clientWidth,
      height: HEIGHT,
      ms: 1,
      cursor: {drag: {x: false}},
      scales: {y: {range: (_, low, high) => [0, Math.max(least, high ?? 0)]}},
      axes: [{...axis, space: 90}, {...axis, values: (_, ticks) => ticks.map(format)}],
      series: [{label: 'time'}, ...names.map((label, index) => {
        const stroke = COLOURS[index % COLOURS.length];
        return {label, stroke, fill: `${stroke}18`, width: 2, points: {show: false}, value: (_, value) => (value == null ? '' : format(value))};
      })],
      hooks: {draw: [self => drawMarks(self, marks)]},
    }, [], element);
  }

  /** Lines are by name, each a function from a sample to its value. */
  element.show = (samples, lines, newMarks) => {
    marks = newMarks;
    if (labels !== String(Object.keys(lines))) {
      labels = String(Object.keys(lines));
      plot?.destroy();
      plot = create(Object.keys(lines));
      resizing.observe(element);
    }
    plot.setData([sample => sample.at, ...Object.values(lines)].map(line => samples.map(line)));
  };
  element.close = () => {
    resizing.disconnect();
    plot?.destroy();
  };
  return element;
}
