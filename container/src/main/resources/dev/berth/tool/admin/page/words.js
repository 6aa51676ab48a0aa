// Small pieces that several panels share.

import { h } from './dom.js';

const TONES = {
  serving: 'good', unloaded: 'good', live: 'good',
  starting: 'busy', connecting: 'busy', draining: 'warn', pending: 'warn',
  stopped: 'warn', stopping: 'warn', stale: 'warn', unusual: 'warn',
  failed: 'bad', failing: 'bad', refused: 'bad', retained: 'bad', lost: 'bad',
};

export const tone = state => TONES[state] ?? 'plain';

export const badge = (state, text = state) => h('span.badge', { class: tone(state) }, text);

export const number = value => value.toLocaleString('en');

export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

export const clock = time => new Date(time).toLocaleTimeString([], { hourCycle: 'h23' });

/** With the date, unless it is today. */
export function moment(time) {
  const date = new Date(time);
  const day = date.toDateString() === new Date().toDateString() ? '' : `${date.toLocaleDateString([], { dateStyle: 'medium' })} `;
  return day + clock(time);
}

/** "1.4.2 (a1b2c3d)", or as much of that as is known. */
export function build({ version, commit }) {
  const abbreviated = commit?.replace(/^([0-9a-f]{7})[0-9a-f]{6,}$/i, '$1');
  return version && commit ? `${version} (${abbreviated})` : version ?? abbreviated ?? '';
}

export function size(bytes) {
  const [unit, name] = [[2 ** 30, 'GiB'], [2 ** 20, 'MiB']].find(([each]) => bytes >= each) ?? [1024, 'KiB'];
  return `${number(Math.round(bytes / unit * 10) / 10)} ${name}`;
}

export function age(seconds) {
  const [unit, name] = [[86_400, 'd'], [3600, 'h'], [60, 'min']].find(([each]) => seconds >= each) ?? [1, 's'];
  return `${Math.floor(seconds / unit)} ${name}`;
}

export function panel(id, title, aside, ...content) {
  return h('section.panel', { id, 'aria-labelledby': `${id}-title` },
    h('header', h('h2', { id: `${id}-title` }, title), aside),
    content);
}

export const trouble = (problem, advice) => h('div.trouble', h('p', problem), !!advice && h('p.advice', advice));
