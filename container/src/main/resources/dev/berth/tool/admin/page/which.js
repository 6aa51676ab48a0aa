// Where a class or resource comes from, and which classes an app has twice.

import { get } from './api.js';
import { h } from './dom.js';
import { appNamed, state, update } from './state.js';
import { count, panel, trouble } from './words.js';

export function which() {
  const names = state.status.apps.filter(app => app.generation !== null).map(app => app.name);
  const app = names.includes(state.search.app) ? state.search.app : names[0] ?? '';
  const edit = field => event => update({ search: { ...state.search, app, [field]: event.target.value } });
  const changeApp = event => {
    edit('app')(event);
    if (state.lookup) lookUp(state.lookup.endpoint, { ...state.lookup.query, app: event.target.value });
  };
  const onsubmit = event => {
    event.preventDefault();
    lookUp('which', { app, name: state.search.name.trim() });
  };
  return panel('which', 'Which', h('span.hint', 'asking loads nothing'),
    h('form.search', { role: 'search', onsubmit },
      h('input', {
        id: 'which-name', value: state.search.name, oninput: edit('name'), required: true,
        placeholder: 'com.acme.Cart or logback.xml', 'aria-label': 'Class or resource',
        autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false',
      }),
      h('select', { id: 'which-app', value: app, onchange: changeApp, 'aria-label': 'App' },
        names.map(name => h('option', { key: name, value: name }, name))),
      h('button.primary', { disabled: !app }, 'Find'),
      h('button', { id: 'conflicts', type: 'button', disabled: !app, onclick: () => lookUp('conflicts', { app }) },
        'Duplicates')),
    h('div', { id: 'answer', 'aria-live': 'polite' }, answer(state.lookup)));
}

/** An answer is about one generation, so the question is put again when another one serves. */
export function keepAnswerCurrent({ lookup }) {
  if (!lookup) return;
  const generation = appNamed(lookup.query.app)?.generation ?? null;
  if (generation === null) update({ lookup: null }); // The list offers another app now.
  else if (generation !== lookup.generation) lookUp(lookup.endpoint, lookup.query);
}

async function lookUp(endpoint, query) {
  const lookup = { endpoint, query, generation: appNamed(query.app)?.generation };
  update({ lookup });
  const outcome = await get(endpoint, query).then(result => ({ result }), failure => ({ failure }));
  if (state.lookup === lookup) update({ lookup: { ...lookup, ...outcome } });
}

function answer(lookup) {
  if (!lookup) return null;
  if (lookup.failure) return trouble(lookup.failure.message, lookup.failure.advice);
  if (!lookup.result) return h('p.hint', 'Looking…');
  return lookup.endpoint === 'which' ? origin(lookup.result) : duplicates(lookup.result);
}

function origin({ app, name, found, loader, source, rule, loaded, shadows }) {
  return [
    h('div.title',
      h('h3', name),
      !found && h('span.badge.warn', `not visible to ${app}`),
      found && loaded !== null && h('span.badge', { class: loaded ? 'good' : 'plain' }, loaded ? 'loaded' : 'not loaded yet')),
    h('dl',
      found && [h('dt', 'From'), place({ loader, source })],
      shadows.length > 0 && [h('dt', found ? 'Shadows' : 'Hidden'), shadows.map(place)],
      h('dt', 'Why'), h('dd', rule)),
  ];
}

const place = ({ loader, source }) => h('dd', h('strong', loader), ' ', h('code', source));

function duplicates({ app, conflicts }) {
  if (!conflicts.length) return h('p', `${app} has no class twice.`);
  return conflicts.map(({ winner, shadowed, shadowedLoader, classes, differing }) => {
    const differs = new Set(differing);
    return h('details.conflict', { key: `${winner}\n${shadowed}` },
      h('summary', h('code', winner), ' shadows ', h('code', shadowed), ` of ${shadowedLoader} `,
        h('span.badge', { class: differs.size ? 'warn' : 'plain' },
          `${count(classes.length, 'class', 'classes')}, ${differs.size || 'none'} different`)),
      h('ul.class-path', classes.map(name => h('li', h('code', name), differs.has(name) && ' differs'))));
  });
}
