// All that the page knows. Every view, an open dialog too, is computed from it again after each change.

export const state = {
  connection: 'connecting', // then 'live', 'lost' or 'signed-out'
  status: null,
  loaders: null,
  history: { now: 0, metaspaceLimit: null, samples: [], deployments: [] },
  filter: '',
  minutes: 5,
  pointer: null, // where the pointer is over the charts, from 0 to 1
  search: { app: '', name: '' },
  lookup: null, // the last question about a class, with its answer
  dialog: null,
  dragging: false,
  notices: [],
};

const listeners = [];

export function onChange(listener) {
  listeners.push(listener);
}

export function update(changes) {
  Object.assign(state, changes);
  listeners.forEach(listener => listener(state));
}

export const appNamed = name => state.status?.apps.find(app => app.name === name);
