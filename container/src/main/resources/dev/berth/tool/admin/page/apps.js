// The list of apps, with those in trouble first.

import { act, actionButton } from './actions.js';
import { details } from './details.js';
import { ask } from './dialog.js';
import { h } from './dom.js';
import { refreshNow } from './live.js';
import { state, update } from './state.js';
import { age, badge, build, count, number, panel, trouble } from './words.js';

const FITS_WITHOUT_FILTER = 8;

/** The worst first. */
const TROUBLES = [
  app => app.state === 'failed' || app.state === 'failing',
  app => app.traffic?.mostlyErrors,
  app => app.problem,
  app => app.state === 'stopped',
];

export const needsAttention = app => TROUBLES.some(has => has(app));

/** An app that is open stays where it is, also when its trouble ends. */
function rank(app) {
  if (state.opened?.name === app.name) return state.opened.rank;
  return needsAttention(app) ? TROUBLES.findIndex(has => has(app)) : TROUBLES.length;
}

export function apps() {
  const all = state.status.apps;
  const shown = all.filter(matchesFilter).sort((one, other) => rank(one) - rank(other));
  const filter = (all.length > FITS_WITHOUT_FILTER || !!state.filter) && h('input', {
    id: 'filter', type: 'search', placeholder: 'Name, path or state', 'aria-label': 'Filter the apps',
    'aria-keyshortcuts': '/', value: state.filter, oninput: event => update({ filter: event.target.value }),
  });
  return panel('apps', 'Apps', filter,
    h('ul.rows', shown.map(row)),
    !shown.length && h('p.empty', all.length
      ? 'No app has that in its name, path, state or version.'
      : `No apps yet. Drop a WAR on this page, or into ${state.status.home}/deploy.`));
}

function matchesFilter(app) {
  const text = [app.name, app.path, app.version, app.commit, ...marks(app).map(mark => mark.text)].join('\n').toLowerCase();
  return state.filter.toLowerCase().split(/\s+/).every(word => text.includes(word));
}

function marks(app) {
  return [
    { state: app.state, text: app.state },
    app.state === 'serving' && app.traffic?.mostlyErrors && { state: 'unusual', text: 'mostly errors' },
    app.starting !== null && app.state !== 'starting' && { state: 'starting', text: `#${app.starting} starting` },
    app.problem && { state: 'refused', text: 'new version refused' },
    app.rolledBack && { state: 'unusual', text: 'rolled back' },
    app.patched.length > 0 && { state: 'unusual', text: 'patched' },
  ].filter(Boolean);
}

function row(app) {
  const opened = state.opened?.name === app.name;
  const toggle = () => {
    update({ opened: opened ? null : { name: app.name, rank: rank(app) } });
    refreshNow();
  };
  return h('li.app', { key: app.name, 'data-app': app.name, class: (opened || needsAttention(app)) && 'prominent' },
    h('div.title',
      h('h3', app.name, app.generation !== null && h('span.generation', `#${app.generation}`)),
      marks(app).map(mark => badge(mark.state, mark.text))),
    h('p.facts',
      h('a', { href: address(app), target: '_blank', rel: 'noopener noreferrer' }, app.path),
      !!build(app) && h('span.version', build(app)),
      app.generation !== null && h('span', `up ${age(app.ageSeconds)}`),
      !!app.traffic && rates(app.traffic)),
    h('div.buttons',
      app.state === 'stopped' ? actionButton(app.name, 'start', 'Start', act) : actionButton(app.name, 'reload', 'Reload', act),
      actionButton(app.name, 'rollback', 'Roll back', ask)),
    h('button.toggle', { 'aria-expanded': `${opened}`, 'aria-label': `Details of ${app.name}`, onclick: toggle }, 'Details'),
    !!app.traffic?.failing && trouble([h('strong', 'Failing. '), `${app.traffic.failing}.`]),
    !!app.problem && trouble([h('strong', 'Refused. '), app.problem], app.advice),
    app.withoutEffect.length > 0 && h('div.trouble',
      h('p', h('strong', 'No effect on Berth')), app.withoutEffect.map(item => h('p.advice', item))),
    opened && details(app));
}

function rates({ requestsLastMinute, errorsLastMinute }) {
  return [
    h('span', `${count(requestsLastMinute, 'request')}/min`),
    errorsLastMinute > 0
      ? h('span.errors', `${count(errorsLastMinute, 'error')}/min (${number(Math.ceil(100 * errorsLastMinute / requestsLastMinute))}%)`)
      : h('span', 'no errors'),
  ];
}

function address({ path }) {
  const url = new URL(state.status.url);
  if (['0.0.0.0', '[::]'].includes(url.hostname)) url.hostname = location.hostname;
  return url.origin + path.split('/').map(encodeURIComponent).join('/').replace(/\/?$/, '/');
}
