// Links the server's list of nodes into a tree, and words each node.

/**
 * @typedef {import("./messages.js").NodeMessage & {
 *   id: number, end: number, depth: number, up: TreeNode | undefined, children: TreeNode[],
 *   title: string, detail: string,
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
    nodes.push({ ...sent, ...wording(sent), id, end: id + 1, depth: up ? up.depth + 1 : 0, up, children: [] });
    up?.children.push(nodes[id]);
  });
  for (const node of nodes.toReversed()) {
    node.end = node.children.at(-1)?.end ?? node.end;
    const fact = factOf(node);
    if (fact && !node.name && (fact.name || fact.values)) node.title += ` ${fact.title}`;
  }
  return { ...message, nodes };
}

/** @param {import("./messages.js").NodeMessage} node */
function wording({ kind, name, values = [], options = [], file, line }) {
  const bare = (/** @type {string} */ text) => text.replace(/^"([^"\\]+)"$/, "$1");
  const settings = options.filter(({ value }) => !value.startsWith("<")).map((o) => `${o.name} ${bare(o.value)}`);
  let call = [kind, ...values.map(bare)].join(" ");
  if (kind === "compare" || kind === "member") call = [bare(values[0]), bare(values[1]), values[2] ?? "nil"].join(" ");
  if (kind === "set") call = `set ${bare(values[0])} = ${values[1] ?? "nil"}`;
  if (name) return { title: name, detail: [call, ...settings].join(" · ") };
  return { title: call, detail: settings.join(" · ") || `${file.split("/").at(-1)}:${line}` };
}

/** The node and those above it, from itself up. @param {TreeNode | undefined} node */
export function lineage(node) {
  const line = [];
  for (; node; node = node.up) line.push(node);
  return line;
}

/** @param {TreeNode} outer @param {TreeNode} inner */
export const contains = (outer, inner) => outer.id <= inner.id && inner.id < outer.end;

/** The titles from the root down, which outlive a reload. @param {TreeNode} node */
export const pathOf = (node) => lineage(node).reverse().map((n) => n.title).join(" › ");

/** A gate's fact, if it has one. @param {TreeNode} node */
export const factOf = (node) => (node.kind === "when" || node.kind === "conditional" ? node.children[0] : undefined);

/** The gate of a gate's fact, and any other node itself. @param {TreeNode} node */
export const readerOf = (node) => (node.up && factOf(node.up) === node ? node.up : node);

/**
 * The node that a person would call a branch by: the outermost with a name on its way down to a
 * leaf, not counting facts.
 * @param {TreeNode} branch
 */
export function namesake(branch) {
  for (let node = branch; ; ) {
    const below = node.children.filter((child) => !child.fact);
    if (node.name) return node;
    if (below.length !== 1) return branch;
    node = below[0];
  }
}
