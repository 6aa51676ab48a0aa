// The one dialog, which confirms a change. It remembers only what the user chose; what it says about an app comes from
// the current state.

import { act } from './actions.js';
import { h } from './dom.js';
import { refreshNow } from './live.js';
import { appNamed, state, update } from './state.js';
import { deployQuestion, offerNextWar } from './upload.js';
import { build, moment } from './words.js';

const element = document.getElementById('dialog');

// The event comes late, when the dialog may already be open for something else.
element.onclose = () => {
  if (element.open) return;
  update({ dialog: null });
  offerNextWar();
};

export function ask(action, name, choices) {
  update({ dialog: { action, name, ...choices } });
  if (!element.open) element.showModal();
  refreshNow();
}

export const choose = choices => update({ dialog: { ...state.dialog, ...choices } });

export function dialog() {
  if (!state.dialog) return null;
  const { action, name, file } = state.dialog;
  const { title, verb, fields, effect, obstacle, app = name, query } = QUESTIONS[action](state.dialog);
  const onsubmit = event => {
    event.preventDefault();
    if (obstacle) return;
    element.close();
    act(action, app, query, file);
  };
  return h('form', { key: action, onsubmit },
    h('h2', { id: 'dialog-title' }, title),
    fields,
    h('p', { id: 'effect', class: obstacle && 'obstacle' }, obstacle || effect),
    h('footer', { key: 'footer' },
      h('button', { id: 'cancel', type: 'button', onclick: () => element.close() }, 'Cancel'),
      h('button.primary', { id: 'confirm', class: ['stop', 'undeploy'].includes(action) && 'danger', disabled: !!obstacle }, verb)));
}

const gone = name => !appNamed(name) && `There is no app ${name} any more.`;

const QUESTIONS = {
  deploy: choices => deployQuestion(choices),
  rollback: rollbackQuestion,
  stop: ({ name }) => ({
    title: `Stop ${name}?`,
    verb: 'Stop',
    effect: `${appNamed(name)?.path} answers 503 until you start it again, across a restart of Berth too.`,
    obstacle: gone(name),
  }),
  undeploy: ({ name }) => ({
    title: `Undeploy ${name}?`,
    verb: 'Undeploy',
    effect: `${appNamed(name)?.path} stops answering. The drop moves under data/, and its files and releases stay.`,
    obstacle: gone(name),
  }),
};

/** The choice is fixed as soon as it is known, so that a rollback by someone else does not move it further back. */
export function fixRollbackChoice({ dialog: open, details }) {
  const history = open?.action === 'rollback' && open.to === undefined && details.get(open.name)?.history;
  if (history) choose({ to: history.rollbackTo ?? '' });
}

function rollbackQuestion({ name, to: chosen = '' }) {
  const { history } = state.details.get(name) ?? {};
  const releases = new Map();
  for (const entry of history?.entries ?? []) {
    const isChoice = entry.kept && (entry.release !== appNamed(name)?.release || `${entry.release}` === `${chosen}`);
    if (isChoice && !releases.has(entry.release)) releases.set(entry.release, describe(entry, history));
  }
  const options = [...releases].sort(([one], [other]) => other - one);
  if (history?.rollbackTo === null) options.unshift(['', history.canRollBack ? 'The previous release' : 'Choose a release']);
  return {
    title: `Roll back ${name}?`,
    verb: 'Roll back',
    fields: releases.size > 0 && h('label', 'To', h('select', {
      id: 'release', value: `${chosen}`, onchange: event => choose({ to: event.target.value }),
    }, options.map(([release, text]) => h('option', { key: `${release}`, value: `${release}` }, text)))),
    effect: appNamed(name)?.state === 'stopped'
      ? 'That release will serve when the app is started.'
      : 'That release takes over with no failed request, and serves until the drop changes.',
    obstacle: gone(name) || (!history && 'Looking…') || (chosen === '' && !history.canRollBack && `${name} has no earlier release.`),
    query: { to: chosen },
  };
}

function describe(entry, { entries }) {
  const { release, file, time } = entry;
  const wasFailing = entries.some(each => each.release === release && each.outcome === 'failing');
  return [`Release ${release}`, build(entry) || file, wasFailing && 'was failing', moment(time)].filter(Boolean).join(', ');
}
