// Links the server's list of nodes into a tree.

/**
 * @typedef {import("./messages.js").NodeMessage & {
 *   id: number, end: number, depth: number, up: TreeNode | undefined, children: TreeNode[],
 * }} TreeNode the IDs from `id` to just before `end` are its subtree
 *
 * @typedef {Omit<import("./messages.js").TreeMessage, "nodes"> & { nodes: TreeNode[] }} Tree
 */

/** @param {import("./messages.js").TreeMessage} message @returns {Tree} */
export function linkTree(message) {
  /** @type {TreeNode[]} */
  const nodes = [];
  message.nodes.forEach((sent, id) => {
    const up = nodes[sent.parent];
    nodes.push({ ...sent, id, end: id + 1, depth: up ? up.depth + 1 : 0, up, children: [] });
    up?.children.push(nodes[id]);
  });
  for (const node of nodes.toReversed()) node.end = node.children.at(-1)?.end ?? node.end;
  return { ...message, nodes };
}

/**
 * Maps the IDs of an earlier tree to the same nodes of the present one.
 * @param {Tree | undefined} old @param {Tree} tree
 * @returns {Map<number | undefined, TreeNode>}
 */
export function successors(old, tree) {
  if (old?.version === tree.version - 1) return new Map(tree.nodes.flatMap((node) => (node.was === undefined ? [] : [[node.was, node]])));
  const isSame = old?.nodes.length === tree.nodes.length && old.nodes.every(({ title }, id) => title === tree.nodes[id].title);
  return new Map(isSame ? tree.nodes.entries() : []);
}

/** The node and those above it, from itself up. @param {TreeNode | undefined} node */
export function lineage(node) {
  const line = [];
  for (let above = node; above; above = above.up) line.push(above);
  return line;
}

/** @param {TreeNode} outer @param {TreeNode} inner */
export const contains = (outer, inner) => outer.id <= inner.id && inner.id < outer.end;

/** The titles from the root down. @param {TreeNode} node */
export const pathOf = (node) => lineage(node).reverse().map((n) => n.title).join(" › ");
