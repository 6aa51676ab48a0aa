// The one dialog, which confirms a deploy, a rollback or an undeploy. It remembers only what the user chose; what it
// says about an app comes from the current state.

import { act } from './actions.js';
import { h } from './dom.js';
import { appNamed, state, update } from './state.js';
import { size } from './words.js';

const element = document.getElementById('dialog');
const picker = document.getElementById('file');

export function ask(action, name, file) {
  update({ dialog: { action, name, file } });
  if (!element.open) element.showModal();
}

export const chooseWar = () => picker.click();

/** Takes a WAR from the file picker, or dropped anywhere on the page. */
export function acceptWars() {
  const offer = file => file && state.connection !== 'signed-out' && ask('deploy', file.name.replace(/\.war$/i, ''), file);
  const drag = (event, dragging) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    if (dragging !== state.dragging) update({ dragging });
  };
  addEventListener('dragover', event => drag(event, true));
  addEventListener('dragleave', event => drag(event, event.relatedTarget !== null));
  addEventListener('drop', event => {
    drag(event, false);
    offer(event.dataTransfer.files[0]);
  });
  picker.onchange = () => {
    offer(picker.files[0]);
    picker.value = ''; // Otherwise the same file could not be chosen twice.
  };
  // The event comes late, when the dialog may already be open for something else.
  element.onclose = () => element.open || update({ dialog: null });
}

export function dialog() {
  if (!state.dialog) return null;
  const { action, name, file } = state.dialog;
  const { title, verb, effect, obstacle } = QUESTIONS[action](name, file);
  const onsubmit = event => {
    event.preventDefault();
    if (obstacle) return;
    element.close();
    act(action, name, file);
  };
  return h('form', { key: action, onsubmit },
    h('h2', { id: 'dialog-title' }, title),
    !!file && h('label', 'App name', h('input', {
      id: 'app-name', value: name, autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false',
      'aria-describedby': 'effect',
      oninput: event => update({ dialog: { ...state.dialog, name: event.target.value } }),
    })),
    h('p', { id: 'effect', class: obstacle && 'obstacle' }, obstacle || effect),
    h('footer',
      h('button', { id: 'cancel', type: 'button', onclick: () => element.close() }, 'Cancel'),
      h('button.primary', { id: 'confirm', class: action === 'undeploy' && 'danger', disabled: !!obstacle }, verb)));
}

const gone = name => !appNamed(name) && `There is no app ${name} any more.`;

const QUESTIONS = {
  deploy: (name, file) => ({
    title: ['Deploy ', file.name, h('small', size(file.size))],
    verb: 'Deploy',
    effect: effectOfDeploy(name.split('##')[0]),
    obstacle: obstacleToDeploy(name, file),
  }),
  rollback: name => ({
    title: `Roll back ${name}?`,
    verb: 'Roll back',
    effect: 'The previous good snapshot takes over with no failed request, and serves until the drop changes.',
    obstacle: gone(name),
  }),
  undeploy: name => ({
    title: `Undeploy ${name}?`,
    verb: 'Undeploy',
    effect: `${appNamed(name)?.path} stops answering. The drop moves under data/, and nothing is deleted.`,
    obstacle: gone(name),
  }),
};

function effectOfDeploy(name) {
  const app = appNamed(name);
  if (!app) return `Adds a new app at ${name === 'ROOT' ? '/' : `/${name.replaceAll('#', '/')}`}.`;
  if (app.generation === null) return `Replaces the drop of ${name}, which is not serving.`;
  return `Replaces ${name}#${app.generation} at ${app.path}. If the new version is refused, the old one keeps serving.`;
}

function obstacleToDeploy(name, file) {
  const limit = state.status?.uploadLimit ?? Infinity;
  if (!/\.war$/i.test(file.name)) return 'This is not a .war file. For a directory, use berth deploy.';
  if (file.size > limit) return `This is larger than the limit of ${size(limit)}.`;
  return !name && 'The app needs a name. ROOT serves at /.';
}
