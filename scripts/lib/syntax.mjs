// The names in an ESTree syntax tree.

/** A node and all below it, but for the names of properties and for what `skips(parent, key)` leaves out. */
export function nodesIn(root, skips = () => false) {
  const nodes = [root];
  for (const node of nodes) {
    for (const key in node) {
      const isPropertyName = (key === 'key' || key === 'property') && !node.computed;
      if (typeof node[key] !== 'object' || isPropertyName || skips(node, key)) continue;
      for (const child of [node[key]].flat()) if (child?.type) nodes.push(child);
    }
  }
  return nodes;
}

export function namesIn(node, skips) {
  return nodesIn(node, skips).flatMap(({ type, name }) => (type === 'Identifier' ? name : []));
}

function namesBoundBy(patterns) {
  const skips = ({ type }, key) => key === 'right' || key === 'key' || type === 'MemberExpression';
  return patterns.flatMap((pattern) => (pattern ? namesIn(pattern, skips) : []));
}

/** Those that a statement adds to its scope. */
export function namesDeclaredBy({ id, declarations = [], specifiers = [] }) {
  return namesBoundBy([id, ...declarations.map((it) => it.id), ...specifiers.map((it) => it.local)]);
}

/** Those of every scope in it. */
export function namesDeclaredIn(node) {
  return namesBoundBy(nodesIn(node).flatMap(({ id, param, params = [] }) => [id, param, ...params]));
}

/** Whether it assigns to a variable that it does not declare. */
export function assignsOutside(node) {
  const assignments = nodesIn(node).filter(({ type }) => /^(Assignment|Update)Expression$/.test(type));
  const own = namesDeclaredIn(node);
  return namesBoundBy(assignments.map((it) => it.left ?? it.argument)).some((name) => !own.includes(name));
}
