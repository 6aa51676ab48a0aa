import { h } from './dom.js';
import { state } from './state.js';
import { badge, number, panel, tone } from './words.js';

export function loaders() {
  return panel('loaders', 'Class loaders', h('span.hint', 'classes'), h('ul.tree.scrolls', branch(state.loaders)));
}

function branch(loader) {
  return h('li', { key: loader.name },
    h('details', { 'data-loader': loader.name },
      h('summary', { class: tone(loader.state) },
        h('span.name', loader.name),
        loader.state !== 'permanent' && badge(loader.state),
        h('span.classes', number(loader.classes))),
      loader.classPath.length
        ? h('ol.class-path', loader.classPath.map(entry => h('li', h('code', entry))))
        : h('p.class-path', loader.state === 'permanent' ? 'Part of the JDK.' : 'Nothing on its class path.')),
    loader.children.length > 0 && h('ul', loader.children.map(branch)));
}
