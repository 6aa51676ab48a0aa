import { act, isBusy } from './actions.js';
import { ask } from './dialog.js';
import { h } from './dom.js';
import { state, update } from './state.js';
import { age, badge, count, panel, trouble } from './words.js';

const FITS_WITHOUT_FILTER = 8;

export function apps() {
  const all = state.status.apps;
  const shown = all.filter(app => app.name.toLowerCase().includes(state.filter.toLowerCase()));
  const filter = (all.length > FITS_WITHOUT_FILTER || !!state.filter) && h('input', {
    id: 'filter', type: 'search', placeholder: 'Filter', 'aria-label': 'Filter the apps', value: state.filter,
    oninput: event => update({ filter: event.target.value }),
  });
  return panel('apps', 'Apps', filter,
    h('ul.rows', shown.map(row)),
    !shown.length && h('p.empty', all.length
      ? 'No app has that in its name.'
      : `No apps yet. Drop a WAR on this page, or into ${state.status.home}/deploy.`));
}

function row(app) {
  return h('li.app', { key: app.name, 'data-app': app.name },
    h('div.title',
      h('h3', app.name, app.generation !== null && h('span.generation', `#${app.generation}`)),
      badge(app.state),
      app.starting !== null && app.state !== 'starting' && badge('starting', `#${app.starting} starting`),
      app.rolledBack && h('span.badge.warn', 'rolled back'),
      app.patched.length > 0 && h('span.badge.warn', { title: app.patched.join('\n') }, 'patched')),
    h('p.facts',
      h('a', { href: address(app), target: '_blank', rel: 'noopener noreferrer' }, app.path),
      app.generation !== null && [
        h('span', `up ${age(app.ageSeconds)}`),
        h('span', `${app.requests} in flight`),
        h('span', count(app.sessions, 'session')),
      ]),
    h('div.buttons',
      button(app, 'reload', 'Reload', act),
      button(app, 'rollback', 'Roll back', ask),
      button(app, 'undeploy', 'Undeploy', ask)),
    app.withoutEffect.length > 0 && h('div.trouble',
      h('p', h('strong', 'No effect on Berth')), app.withoutEffect.map(item => h('p.advice', item))),
    !!app.problem && trouble([h('strong', 'Refused. '), app.problem], app.advice));
}

// Not `disabled`, which would take the focus from a button that was just pressed.
function button({ name }, action, label, run) {
  return h('button', {
    'data-action': action, 'aria-label': `${label} ${name}`, 'aria-disabled': `${isBusy(name)}`,
    onclick: () => isBusy(name) || run(action, name),
  }, label);
}

function address({ path }) {
  const url = new URL(state.status.url);
  if (['0.0.0.0', '[::]'].includes(url.hostname)) url.hostname = location.hostname;
  return url.origin + path.split('/').map(encodeURIComponent).join('/').replace(/\/?$/, '/');
}
