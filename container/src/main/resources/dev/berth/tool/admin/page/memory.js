// Metaspace and loaded classes over time. A redeploy that unloads is a tooth; one that leaks is a step.

import { h } from './dom.js';
import { state, update } from './state.js';
import { clock, number, panel, size, tone } from './words.js';

const RANGES = [[5, '5 min'], [15, '15 min'], [60, '1 h']];
const percent = fraction => `${(fraction * 100).toFixed(2)}%`;

export function memory() {
  const { now, metaspaceLimit } = state.history;
  const inRange = entry => entry.time >= now - state.minutes * 60_000;
  const samples = state.history.samples.filter(inRange);
  const marks = state.history.deployments.filter(inRange);
  const ranges = h('div.ranges', { role: 'group', 'aria-label': 'Time range' }, RANGES.map(([minutes, label]) =>
    h('button', { 'aria-pressed': `${minutes === state.minutes}`, onclick: () => update({ minutes }) }, label)));
  if (!samples.length) return panel('memory', 'Memory', ranges, h('p.empty', 'Waiting for the first sample.'));

  const from = Math.min(samples[0].time, marks[0]?.time ?? now);
  const x = time => (time - from) / Math.max(now - from, 1);
  const pointed = state.pointer === null ? null : samples.findLast(sample => x(sample.time) <= state.pointer);
  const plot = { samples, marks, pointed, x };
  const onpointermove = event => {
    const box = event.currentTarget.getBoundingClientRect();
    update({ pointer: (event.clientX - box.left) / box.width });
  };
  return panel('memory', 'Memory', ranges,
    h('div.charts', { onpointermove, onpointerleave: () => update({ pointer: null }) },
      chart(plot, 'metaspace', 'Metaspace', size, 2 ** 20, metaspaceLimit && `of ${size(metaspaceLimit)}`),
      chart(plot, 'classes', 'Loaded classes', number, 1),
      h('svg.labels', { 'aria-hidden': 'true' }, labels(marks, x)),
      h('div.axis',
        h('span', clock(from)),
        h('span.legend', h('span.good', 'deployed'), h('span.bad', 'refused'), h('span.plain', 'undeployed')),
        h('span', clock(now)))));
}

function chart({ samples, marks, pointed, x }, field, title, format, unit, limit) {
  const values = samples.map(sample => sample[field]);
  const [low, high] = bounds(Math.min(...values) / unit, Math.max(...values) / unit).map(bound => bound * unit);
  const y = value => 1 - (value - low) / (high - low);
  const points = samples.map(sample => `${x(sample.time).toFixed(4)},${y(sample[field]).toFixed(4)}`);
  const line = `M${points.join(' ')} H1`;
  const shown = pointed ?? samples.at(-1);
  const upright = (selector, time, props, ...children) =>
    h(selector, { x1: percent(x(time)), x2: percent(x(time)), y2: '100%', ...props }, children);
  return h('figure', { class: field },
    h('figcaption', title, h('strong', format(shown[field])), limit, pointed && ` at ${clock(pointed.time)}`),
    h('svg.plot', { role: 'img', 'aria-label': `${title} went from ${format(values[0])} to ${format(values.at(-1))}` },
      h('svg', { viewBox: '0 0 1 1', preserveAspectRatio: 'none' },
        h('path.grid', { d: 'M0,0H1M0,.5H1M0,1H1' }),
        h('path.area', { d: `${line} V1 H${x(samples[0].time).toFixed(4)} Z` }),
        h('path.line', { d: line })),
      marks.map(mark => upright('line.mark', mark.time, { class: tone(mark.outcome) },
        h('title', `${clock(mark.time)} ${nameOf(mark)} ${mark.outcome}`))),
      pointed && upright('line.pointer', pointed.time),
      h('text', { x: -8, dy: 8 }, format(high)),
      h('text', { x: -8, y: '100%' }, format(low))));
}

/** Round numbers just outside the values. From zero, one app's classes would vanish beside the JDK's. */
function bounds(least, most) {
  const span = Math.max(most - least, most / 100, 1);
  const step = 10 ** Math.floor(Math.log10(span));
  return [Math.max(0, Math.floor((least - span / 8) / step)) * step, Math.ceil((most + span / 8) / step) * step];
}

/** Names the marks from the newest back, and leaves out a name that would run into its neighbour. */
function labels(marks, x) {
  const width = document.querySelector('.charts')?.clientWidth ?? 300;
  let free = width;
  return [...marks].reverse().flatMap(mark => {
    const half = nameOf(mark).length * 3.4;
    const centre = Math.min(Math.max(x(mark.time) * width, half), width - half);
    if (centre + half > free) return [];
    free = centre - half - 8;
    return h('text', { x: percent(centre / width), y: 13, class: tone(mark.outcome) }, nameOf(mark));
  });
}

const nameOf = ({ app, generation }) => generation === null ? app : `${app}#${generation}`;
