// What became of retired generations: the chain of each one that is retained, and the latest verdicts.

import { h } from './dom.js';
import { state } from './state.js';
import { badge, count, panel } from './words.js';

export const retained = () => state.status.retired.filter(each => each.verdict === 'retained');

export function leaks() {
  const groups = new Map();
  for (const leak of retained()) {
    // Repeats differ only in the numbers of their generations, threads and array slots.
    const cause = [leak.app, leak.holder, ...leak.chain].join('\n').replace(/\d+/g, '');
    groups.set(cause, [...groups.get(cause) ?? [], leak]);
  }
  return groups.size > 0 && panel('leaks', 'Leaks', h('span.hint', 'from the root down to the loader'),
    h('ul.rows', [...groups].map(([cause, repeats]) => leak(cause, repeats))));
}

function leak(key, repeats) {
  const { holder, chain, culprit, advice } = repeats.at(-1);
  const classes = repeats.reduce((sum, each) => sum + each.classes, 0);
  return h('li.leak', { key },
    h('div.title',
      h('h3', repeats.map(each => each.name).join(', ')),
      badge('retained'),
      h('span.hint', count(classes, 'class', 'classes'))),
    h('p.sentence', holder),
    chain.length > 0 && h('ol.chain', chain.map((line, index) => h('li', { class: index === culprit && 'culprit' },
      h('code', line.trim()),
      index === culprit && h('span.badge.bad', 'likely culprit')))),
    !!advice && h('p.remedy', h('strong', 'What to do. '), advice));
}

export function verdicts() {
  const latest = state.status.retired.slice(-30).reverse();
  return panel('retired', 'Retired generations', h('span.hint', 'newest first'),
    latest.length
      ? h('ul.rows.scrolls', { tabindex: 0, 'aria-label': 'Verdicts' }, latest.map(verdict))
      : h('p.empty', 'None yet. Reload an app, and its old class loader appears here with its verdict.'));
}

function verdict({ name, served, verdict, classes, cures }) {
  return h('li.verdict', { key: name, 'data-retired': name },
    h('div.title', h('h3', name), !served && badge('refused', 'never served'),
      badge(served || verdict !== 'unloaded' ? verdict : 'plain', verdict), h('span.hint', count(classes, 'class', 'classes'))),
    cures.map(cure => h('p.cure',
      `${verdict === 'unloaded' ? 'Cured by' : 'Tried'} ${cure.action}. `, h('span.advice', cure.advice))));
}
