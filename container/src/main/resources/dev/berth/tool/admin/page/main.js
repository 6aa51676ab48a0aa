import { act, notices } from './actions.js';
import { apps, needsAttention } from './apps.js';
import { dialog, fixRollbackChoice } from './dialog.js';
import { h, patch } from './dom.js';
import { stayLive } from './live.js';
import { loaders } from './loaders.js';
import { memory } from './memory.js';
import { leaks, retained, verdicts } from './retired.js';
import { onChange, state, update } from './state.js';
import { acceptWars, chooseWar } from './upload.js';
import { badge, clock, count, trouble } from './words.js';
import { keepAnswerCurrent, which } from './which.js';

const CONNECTION = { lost: 'no answer', 'signed-out': 'signed out' };
const BANNERS = { stopping: 'Berth is stopping. ', stale: 'Berth is slow to answer, or hangs. ', lost: 'Berth is not answering. ' };

function page() {
  const { connection, status } = state;
  const shows = status !== null && connection !== 'signed-out';
  return [
    h('header.top',
      h('h1', h('img', { src: 'icon.svg', alt: '' }), 'Berth'),
      h('span', { id: 'connection', role: 'status' }, badge(connection, CONNECTION[connection])),
      shows && h('p.about', `${status.version} on Java ${status.java}`, h('code', status.home)),
      shows && h('button.primary', { id: 'choose', onclick: chooseWar }, 'Deploy a WAR')),
    connection in BANNERS && h('p.banner', { role: 'alert' }, BANNERS[connection],
      shows && connection !== 'stopping' && `This is how things stood at ${clock(state.history.now)}.`),
    connection === 'signed-out' && signedOut(),
    shows && h('main', { id: 'overview', class: connection },
      [headline, troubles].map(draw),
      h('div.column', { key: 'wide' }, [apps, leaks, memory].map(draw)),
      h('div.column', { key: 'narrow' }, [loaders, which, verdicts].map(draw))),
    shows && state.dragging && h('div.drop-zone', h('p', 'Drop the WAR to deploy it')),
  ];
}

/** A fault in one part must not freeze the others, which would go on looking live. */
function draw(view) {
  try {
    return view();
  } catch (fault) {
    return h('p.banner', `This part (${view.name}) could not be drawn: ${fault}`);
  }
}

function headline() {
  const { apps: all, retired } = state.status;
  const inState = wanted => all.filter(app => app.state === wanted).length;
  const refused = all.filter(app => app.problem).length;
  const erring = all.filter(app => app.state === 'serving' && app.traffic?.mostlyErrors).length;
  const pending = retired.filter(each => each.verdict === 'pending').length;
  const held = retained().length;
  return h('p.headline', { id: 'headline' },
    inState('serving') === all.length ? count(all.length, 'app') : `${inState('serving')} of ${count(all.length, 'app')}`, ' serving. ',
    ['failing', 'failed', 'stopped'].map(each =>
      inState(each) > 0 && h('span', { class: each === 'stopped' ? 'warn' : 'bad' }, `${inState(each)} ${each}. `)),
    erring > 0 && h('span.warn', `${erring} with mostly errors. `),
    refused > 0 && h('span.bad', `${count(refused, 'version')} refused. `),
    held > 0 && h('span.bad', `${count(held, 'loader')} retained. `),
    pending > 0 && h('span.plain', `${count(pending, 'verdict')} pending.`),
    retired.length > 0 && held + pending === 0 && h('span.plain', 'Every retired loader has unloaded.'));
}

/** What has no row among the apps: lib/, deploy/, and first deployments that were refused. */
function troubles() {
  const all = state.status.troubles;
  return all.length > 0 && h('ul', { id: 'troubles' }, all.map(({ subject, problem, advice }) => h('li', { key: subject },
    trouble([h('strong', `${subject} was refused. `), problem], advice),
    !subject.endsWith('/') && h('button', { 'aria-label': `Clear ${subject}`, onclick: () => act('undeploy', subject) }, 'Clear'))));
}

function signedOut() {
  return h('main.panel', { id: 'signed-out' },
    h('h2', 'This page needs a new link'),
    h('p', 'A link works once, and a restart of Berth signs you out. To get one, run this in Berth’s home:'),
    h('pre', 'berth console'));
}

function title({ connection, status }) {
  if (connection !== 'live') return `Berth: ${CONNECTION[connection] ?? connection}`;
  const troubled = status.apps.filter(needsAttention).length + status.troubles.length;
  return troubled ? `(${troubled}) Berth` : 'Berth';
}

onChange(() => {
  // An app's row moves when its state changes, which takes the focus from it.
  const focused = document.activeElement;
  for (const [id, view] of Object.entries({ page, notices, dialog })) patch(document.getElementById(id), draw(view));
  if (focused?.isConnected && document.activeElement === document.body) focused.focus({ preventScroll: true });
  document.title = title(state);
});
onChange(keepAnswerCurrent);
onChange(fixRollbackChoice);
addEventListener('keydown', event => {
  if (event.key === '/' && !event.target.closest('input, select, dialog') && document.getElementById('filter')) {
    event.preventDefault();
    document.getElementById('filter').focus();
  }
});
update({});
acceptWars();
stayLive();
