// Changes to apps. Each one has a notice, which shows its progress and then its outcome.

import { post } from './api.js';
import { h } from './dom.js';
import { refreshNow } from './live.js';
import { state, update } from './state.js';

const DOING = {
  deploy: 'Deploying', reload: 'Reloading', rollback: 'Rolling back', stop: 'Stopping', start: 'Starting', undeploy: 'Undeploying',
};
const GOOD_NEWS_STAYS = 10_000;
let lastId = 0;

const isBusy = app => state.notices.some(notice => notice.tone === 'busy' && notice.app === app);

const dismiss = id => update({ notices: state.notices.filter(notice => notice.id !== id) });

// Not `disabled`, which would take the focus from a button that was just pressed.
export function actionButton(app, action, label, run) {
  return h('button', {
    'data-action': action, 'aria-label': `${label} ${app}`, 'aria-disabled': `${isBusy(app)}`,
    onclick: () => isBusy(app) || run(action, app),
  }, label);
}

export async function act(action, app, query, body) {
  const id = ++lastId;
  const revise = changes => update({
    notices: state.notices.map(notice => notice.id === id ? { ...notice, ...changes } : notice),
  });
  // A failure stays until it is dismissed or the same app is tried again.
  const kept = state.notices.filter(notice => notice.tone === 'busy' || (notice.tone === 'bad' && notice.app !== app));
  update({ notices: [{ id, app, tone: 'busy', text: `${DOING[action]} ${app}…` }, ...kept] });
  try {
    const outcome = await post(action, { app, ...query }, { body, onProgress: sent => revise({ sent }) });
    revise({ tone: 'good', text: outcome.message, advice: outcome.notes.join('\n') });
    setTimeout(dismiss, GOOD_NEWS_STAYS, id);
  } catch (failure) {
    revise(failure.status
      ? { tone: 'bad', text: `${DOING[action]} ${app} failed. ${failure.message}`, advice: failure.advice }
      : { tone: 'bad', text: failure.message, advice: `The list of apps shows what became of ${app}.` });
  }
  refreshNow();
}

export function notices() {
  return state.notices.map(notice => h('div.notice', { key: `${notice.id}`, class: notice.tone },
    h('div',
      h('p', notice.text),
      !!notice.advice && h('p.advice', notice.advice),
      notice.tone === 'busy' && (notice.sent < 1
        ? h('progress', { key: 'upload', value: notice.sent, 'aria-label': 'Uploaded' })
        : h('progress', { key: 'wait', 'aria-label': 'Waiting for Berth' }))),
    notice.tone !== 'busy' && h('button.quiet', { 'aria-label': 'Dismiss', onclick: () => dismiss(notice.id) }, '×')));
}
