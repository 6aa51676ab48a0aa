// All that the page knows. Every view, an open dialog too, is computed from it again after each change.

export const state = {
  connection: 'connecting', // then 'live', 'stopping', 'stale', 'lost' or 'signed-out'
  status: null,
  loaders: null,
  history: { now: 0, metaspaceLimit: null, samples: [], deployments: [] },
  filter: '',
  opened: null, // the app whose releases and errors are shown: its name, its rank then, and which lists are whole
  details: new Map(), // those, by app
  minutes: 5,
  pointer: null, // where the pointer is over the charts, from 0 to 1
  search: { app: '', name: '' },
  lookup: null, // the last question about a class, with its answer
  dialog: null,
  waitingFiles: [], // WARs that get their dialog when this one closes
  dragging: false,
  notices: [],
};

const listeners = [];

export function onChange(listener) {
  listeners.push(listener);
}

export function update(changes) {
  Object.assign(state, changes);
  for (const listener of listeners) {
    try {
      listener(state);
    } catch (fault) {
      reportError(fault); // The caller may be the loop that keeps the page live.
    }
  }
}

export const appNamed = name => state.status?.apps.find(app => app.name === name);
