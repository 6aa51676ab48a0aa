// Keeps the state up to date. One loop asks, so an older answer can never replace a newer one.

import { get, signIn } from './api.js';
import { state, update } from './state.js';

const HOUR = 3_600_000;
const PATIENCE = 3000;
let wake = () => {};

export function refreshNow() {
  wake();
}

export async function stayLive() {
  addEventListener('hashchange', refreshNow); // A new link in the same tab does not reload the page.
  document.addEventListener('visibilitychange', refreshNow);
  for (;;) {
    const woken = new Promise(resolve => { wake = resolve; });
    const overdue = setTimeout(() => state.connection === 'lost' || update({ connection: 'stale' }), PATIENCE);
    try {
      await signIn();
      await refresh();
    } catch (failure) {
      update({ connection: failure.status === 401 ? 'signed-out' : 'lost' });
    }
    clearTimeout(overdue);
    const idle = document.hidden || state.connection === 'signed-out';
    await Promise.race([woken, new Promise(resolve => idle || setTimeout(resolve, 1000))]);
  }
}

async function refresh() {
  // The overlap catches a deployment that was recorded just after a later sample.
  const since = Math.max(0, state.history.now - 10_000);
  const wanted = new Set([state.opened?.name, state.dialog?.action === 'rollback' && state.dialog.name].filter(Boolean));
  const [status, loaders, news, ...details] = await Promise.all([
    get('status'), get('loaders'), get('history', { since }), ...[...wanted].map(detailsOf),
  ]);
  const merged = kind => [
    ...state.history[kind].filter(entry => entry.time <= since && entry.time > news.now - HOUR),
    ...news[kind],
  ];
  const history = { ...news, samples: merged('samples'), deployments: merged('deployments') };
  update({ connection: status.stopping ? 'stopping' : 'live', status, loaders, history, details: new Map(details) });
}

/** The app may have gone meanwhile, which is no reason to call the connection lost. */
async function detailsOf(app) {
  try {
    const [history, { errors }] = await Promise.all([get('releases', { app }), get('status', { app })]);
    return [app, { history, errors }];
  } catch (failure) {
    return [app, { failure }];
  }
}
