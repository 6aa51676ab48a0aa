// One app's recent errors and its history, from which any kept release can be brought back.

import { actionButton } from './actions.js';
import { ask } from './dialog.js';
import { h } from './dom.js';
import { state, update } from './state.js';
import { badge, build, count, moment, number, trouble } from './words.js';

const SHOWN_AT_FIRST = 5;

export function details(app) {
  const { history, errors, failure } = state.details.get(app.name) ?? {};
  return h('div.details', { key: 'details' },
    h('div.more',
      h('p.hint', `${app.requests} in flight, ${count(app.sessions, 'session')}`,
        app.patched.length > 0 && `; patched: ${app.patched.join(', ')}`),
      app.state !== 'stopped' && actionButton(app.name, 'stop', 'Stop', ask),
      actionButton(app.name, 'undeploy', 'Undeploy', ask)),
    failure ? trouble(failure.message, failure.advice) : !history ? h('p.hint', 'Looking…') : [
      h('h4', 'Recent errors'),
      errors.length ? latest('errors', errors, error) : h('p.hint', 'None since Berth started.'),
      h('h4', 'History'),
      latest('history', history.entries, each => entry(app, each)),
    ]);
}

function latest(list, items, view) {
  const shown = state.opened[list] ? items : items.slice(0, SHOWN_AT_FIRST);
  const showAll = () => update({ opened: { ...state.opened, [list]: true } });
  return [
    h('ol', { key: list, class: list }, shown.map(view)),
    shown.length < items.length && h('button', { key: `all ${list}`, onclick: showAll }, `Show all ${items.length}`),
  ];
}

function error({ id, generation, count: times, lastTime, method, path, summary, trace }) {
  return h('li', { key: id },
    h('p', h('strong', `${number(times)} × `), h('code', summary)),
    h('p.hint', `in #${generation}, last at ${moment(lastTime)} on ${method} ${path}`),
    stackTrace(trace));
}

function entry(app, each) {
  const { time, generation, outcome, cause, release, kept, file, sha256, order, millis, requests, errors, edits, verdict } = each;
  const facts = [
    `by ${cause}`,
    release !== null && `release ${release}${kept ? '' : ', no longer kept'}`,
    file,
    sha256 && `SHA-256 ${sha256.slice(0, 12)}`,
    millis !== null && `${number(millis)} ms`,
    release !== null && `${count(errors, 'error')} in ${count(requests, 'request')}`,
    edits > 0 && `${count(edits, 'edit')} to pages`,
    verdict && `loader ${verdict}`,
  ].filter(Boolean);
  return h('li', { key: `${time} ${generation}`, 'data-generation': generation },
    h('div.title',
      generation !== null && h('strong', `#${generation}`),
      badge(outcome),
      !!build(each) && h('span.version', build(each)),
      h('span.hint', moment(time))),
    h('p.facts', { title: order }, facts.map(fact => h('span', fact))),
    !!each.problem && trouble(each.problem, each.advice),
    stackTrace(each.trace),
    kept && release !== app.release
      && actionButton(app.name, 'rollback', `Roll back to release ${release}`, (action, name) => ask(action, name, { to: release })));
}

const stackTrace = trace => !!trace && h('details', h('summary', 'Stack trace'), h('pre', { tabindex: 0 }, trace));
