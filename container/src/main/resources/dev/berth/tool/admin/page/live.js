// Keeps the state up to date. One loop asks, so an older answer can never replace a newer one.

import { get, signIn } from './api.js';
import { state, update } from './state.js';

const HOUR = 3_600_000;
let wake = () => {};

export function refreshNow() {
  wake();
}

export async function stayLive() {
  addEventListener('hashchange', refreshNow); // A new link in the same tab does not reload the page.
  document.addEventListener('visibilitychange', refreshNow);
  for (;;) {
    const woken = new Promise(resolve => { wake = resolve; });
    await signIn();
    await refresh();
    const idle = document.hidden || state.connection === 'signed-out';
    await Promise.race([woken, new Promise(resolve => idle || setTimeout(resolve, 1000))]);
  }
}

async function refresh() {
  // The overlap catches a deployment that was recorded just after a later sample.
  const since = Math.max(0, state.history.now - 10_000);
  let answers;
  try {
    answers = await Promise.all([get('status'), get('loaders'), get('history', { since })]);
  } catch (failure) {
    update({ connection: failure.status === 401 ? 'signed-out' : 'lost' });
    return;
  }
  const [status, loaders, news] = answers;
  const merged = kind => [
    ...state.history[kind].filter(entry => entry.time <= since && entry.time > news.now - HOUR),
    ...news[kind],
  ];
  const history = { ...news, samples: merged('samples'), deployments: merged('deployments') };
  update({ connection: 'live', status, loaders, history });
}
