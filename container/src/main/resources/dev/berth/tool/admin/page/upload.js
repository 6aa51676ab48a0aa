// WARs that are chosen or dropped, and the question that each one gets before it is deployed.

import { get } from './api.js';
import { ask, choose } from './dialog.js';
import { h } from './dom.js';
import { appNamed, state, update } from './state.js';
import { count, size } from './words.js';

const picker = document.getElementById('file');

export const chooseWar = () => picker.click();

/** Takes WARs from the file picker, or dropped anywhere on the page. */
export function acceptWars() {
  const offer = files => {
    if (state.connection === 'signed-out') return;
    update({ waitingFiles: [...state.waitingFiles, ...files] });
    if (!state.dialog) offerNextWar();
  };
  const drag = (event, dragging) => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    if (dragging !== state.dragging) update({ dragging });
  };
  addEventListener('dragover', event => drag(event, true));
  addEventListener('dragleave', event => drag(event, event.relatedTarget !== null));
  addEventListener('drop', event => {
    drag(event, false);
    offer(event.dataTransfer.files);
  });
  picker.onchange = () => {
    offer(picker.files);
    picker.value = ''; // Otherwise the same file could not be chosen twice.
  };
}

export function offerNextWar() {
  const [file, ...waitingFiles] = state.waitingFiles;
  if (!file) return;
  update({ waitingFiles });
  ask('deploy', '', { file });
  rename(appThatItSeemsToBe(file) ?? stem(file));
}

const stem = file => file.name.replace(/\.war$/i, '');

/** The app cart, for cart-1.0.1.war or for a second download that is called "cart (1).war". */
function appThatItSeemsToBe(file) {
  const name = stem(file);
  return state.status?.apps.map(app => app.name)
    .filter(app => name.startsWith(app) && /^($|[-_.]v?\d|-SNAPSHOT$| ?\(\d+\)$)/.test(name.slice(app.length)))
    .sort((one, other) => other.length - one.length)[0];
}

/** Berth itself judges the name, so that the page needs no copy of its rules. */
async function rename(name) {
  choose({ name, checked: null });
  if (!name.trim()) return;
  const checked = await get('name', { app: name.trim() }).catch(failure => ({ problem: `${failure.message} ${failure.advice}` }));
  if (state.dialog?.action === 'deploy' && state.dialog.name === name) choose({ checked });
}

export function deployQuestion({ name, file, checked }) {
  const alternative = [appThatItSeemsToBe(file), stem(file)].find(each => each && each !== name.trim());
  return {
    title: ['Deploy ', file.name, h('small', size(file.size))],
    verb: 'Deploy',
    fields: [
      h('label', 'App name', h('input', {
        id: 'app-name', value: name, autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false',
        'aria-describedby': 'effect', oninput: event => rename(event.target.value),
      })),
      !!alternative && !!appThatItSeemsToBe(file) && h('button', { id: 'other-name', type: 'button', onclick: () => rename(alternative) },
        appNamed(alternative) ? `Replace ${alternative} instead` : `Add it as ${alternative} instead`),
      state.waitingFiles.length > 0 && h('p.hint', `${count(state.waitingFiles.length, 'more file')} after this one.`),
    ],
    effect: checked ? effectOf(checked) : 'Checking the name…',
    obstacle: obstacleTo(name, file) || checked?.problem,
    app: checked?.app ?? name.trim(),
    query: { file: file.name },
  };
}

function effectOf({ app: name, path }) {
  const app = appNamed(name);
  if (!app) return `Adds a new app at ${path}.`;
  if (app.generation === null) return `Replaces the drop of ${name}, which is not serving.`;
  return `Replaces ${name}#${app.generation} at ${path}. If the new version is refused, the old one keeps serving.`;
}

function obstacleTo(name, file) {
  const limit = state.status?.uploadLimit ?? Infinity;
  if (!/\.war$/i.test(file.name)) return 'This is not a .war file. For a directory, use berth deploy.';
  if (file.size > limit) return `This is larger than the limit of ${size(limit)}.`;
  return !name.trim() && 'The app needs a name. ROOT serves at /.';
}
