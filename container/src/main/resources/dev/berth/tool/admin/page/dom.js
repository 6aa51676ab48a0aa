// Views describe elements with h(), and patch() brings the document into line with the description. Nodes that stay
// are kept, so focus, selection and scrolling survive each update. Strings only ever become text, never markup.

const SVG = 'http://www.w3.org/2000/svg';
const described = new WeakMap();

/** Describes an element: h('p.note', {title: 'x'}, 'text'). Siblings that come and go need a `key` or an `id`. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const hasProps = rest[0]?.constructor === Object && !rest[0].tag;
  const { key, ...props } = hasProps ? rest.shift() : {};
  props.class = [...classes, props.class].filter(Boolean).join(' ') || null;
  return { tag, key: key ?? props.id, props, children: rest };
}

/** Makes the children of `parent` match `content`, in which false and null stand for nothing. */
export function patch(parent, content) {
  const before = [...parent.childNodes];
  const existing = new Map(before.map(node => [described.get(node)?.identity, node]));
  const nodes = [content].flat(Infinity).flatMap((child, position) => {
    if (child === false || child === null || child === undefined) return [];
    const identity = JSON.stringify([child.tag, child.key ?? position]);
    const node = existing.get(identity) ?? create(parent, child);
    existing.delete(identity);
    if (child.tag) {
      patch(node, child.children);
      assign(node, described.get(node)?.props ?? {}, child.props);
    } else if (node.data !== String(child)) {
      node.data = child;
    }
    described.set(node, { identity, props: child.props });
    return [node];
  });
  // Removal comes first, since moving a node would take the focus from it.
  const staying = new Set(nodes);
  before.forEach(node => staying.has(node) || node.remove());
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  });
}

function create(parent, { tag }) {
  if (!tag) return document.createTextNode('');
  return document.createElementNS(tag === 'svg' ? SVG : parent.namespaceURI, tag);
}

function assign(node, before, after) {
  for (const name of Object.keys({ ...before, ...after })) {
    const value = after[name] ?? null;
    if (name.startsWith('on') || (name === 'value' && node.localName !== 'option')) {
      if (node[name] !== value) node[name] = value;
    } else if (value === null || value === false) {
      node.removeAttribute(name);
    } else if (value !== before[name]) {
      node.setAttribute(name, value === true ? '' : value);
    }
  }
}
