import { notices } from './actions.js';
import { apps } from './apps.js';
import { acceptWars, chooseWar, dialog } from './dialog.js';
import { h, patch } from './dom.js';
import { stayLive } from './live.js';
import { loaders } from './loaders.js';
import { memory } from './memory.js';
import { leaks, retained, verdicts } from './retired.js';
import { onChange, state, update } from './state.js';
import { badge, clock, count } from './words.js';
import { keepAnswerCurrent, which } from './which.js';

const CONNECTION = { lost: 'no answer', 'signed-out': 'signed out' };

function page() {
  const { connection, status } = state;
  const shows = status !== null && connection !== 'signed-out';
  return [
    h('header.top',
      h('h1', h('img', { src: 'icon.svg', alt: '' }), 'Berth'),
      h('span', { id: 'connection', role: 'status' }, badge(connection, CONNECTION[connection])),
      shows && h('p.about', `${status.version} on Java ${status.java}`, h('code', status.home)),
      shows && h('button.primary', { id: 'choose', onclick: chooseWar }, 'Deploy a WAR')),
    connection === 'lost' && h('p.banner', { role: 'alert' },
      'Berth is not answering. ', shows && `This is how things stood at ${clock(state.history.now)}.`),
    connection === 'signed-out' && signedOut(),
    shows && h('main', { id: 'overview', class: connection },
      headline(),
      h('div.column', apps(), leaks(), memory()),
      h('div.column', loaders(), which(), verdicts())),
    shows && state.dragging && h('div.drop-zone', h('p', 'Drop the WAR to deploy it')),
  ];
}

function headline() {
  const { apps: all, retired } = state.status;
  const serving = all.filter(app => app.state === 'serving').length;
  const refused = all.filter(app => app.problem).length;
  const pending = retired.filter(each => each.verdict === 'pending').length;
  const held = retained().length;
  return h('p.headline', { id: 'headline' },
    serving === all.length ? count(serving, 'app') : `${serving} of ${count(all.length, 'app')}`, ' serving. ',
    refused > 0 && h('span.bad', `${count(refused, 'version')} refused. `),
    held > 0 && h('span.bad', `${count(held, 'loader')} retained. `),
    pending > 0 && h('span.plain', `${count(pending, 'verdict')} pending.`),
    retired.length > 0 && held + pending === 0 && h('span.plain', 'Every retired loader has unloaded.'));
}

function signedOut() {
  return h('main.panel', { id: 'signed-out' },
    h('h2', 'This page needs a new link'),
    h('p', 'A link works once, and a restart of Berth signs you out. To get one, run this in Berth’s home:'),
    h('pre', 'berth console'));
}

onChange(() => {
  for (const [id, view] of Object.entries({ page, notices, dialog })) patch(document.getElementById(id), view());
});
onChange(keepAnswerCurrent);
update({});
acceptWars();
stayLive();
