// A tidy tree: each subtree is pushed as close to its elder siblings as their outlines allow, and
// each parent is centred on its children.

/** @typedef {import("./tree.js").TreeNode} TreeNode */

// stage.css has the same size.
export const CARD = { width: 184, height: 50 };

/**
 * @typedef {{ node: TreeNode, x: number, y: number, parent?: Box }} Box a card's top left corner
 * @typedef {{ boxes: Map<number, Box>, width: number, height: number, turned: boolean }} Layout
 * @typedef {{ near: number[], far: number[] }} Outline a subtree's extent at each depth, from its root
 */

/**
 * @param {TreeNode} root
 * @param {Set<number>} folded the nodes whose children are hidden
 * @param {boolean} turned top down, in place of left to right
 * @returns {Layout}
 */
export function layOut(root, folded, turned) {
  const levelStep = turned ? CARD.height + 48 : CARD.width + 32;
  const siblingStep = turned ? CARD.width + 14 : CARD.height + 16;
  const cousinGap = 6;
  /** @type {Map<TreeNode, number>} */
  const offsets = new Map();
  const shown = (/** @type {TreeNode} */ node) => (folded.has(node.id) ? [] : node.children);

  /** @param {TreeNode} node @returns {Outline} */
  function pack(node) {
    /** @type {Outline} */
    const row = { near: [], far: [] };
    const places = shown(node).map((child) => {
      const { near, far } = pack(child);
      const clearance = near.slice(0, row.far.length).map((edge, depth) => row.far[depth] - edge + siblingStep + (depth && cousinGap));
      const place = Math.max(0, ...clearance);
      for (const [depth, edge] of near.entries()) row.near[depth] ??= edge + place;
      for (const [depth, edge] of far.entries()) row.far[depth] = edge + place;
      return place;
    });
    const middle = (places.at(-1) ?? 0) / 2;
    for (const [i, child] of shown(node).entries()) offsets.set(child, places[i] - middle);
    return { near: [0, ...row.near.map((edge) => edge - middle)], far: [0, ...row.far.map((edge) => edge - middle)] };
  }

  /** @type {Layout} */
  const layout = { boxes: new Map(), width: 0, height: 0, turned };

  /** @param {TreeNode} node @param {number} across @param {Box} [parent] */
  function place(node, across, parent) {
    const along = node.depth * levelStep;
    const box = { node, parent, x: Math.round(turned ? across : along), y: Math.round(turned ? along : across) };
    layout.boxes.set(node.id, box);
    layout.width = Math.max(layout.width, box.x + CARD.width);
    layout.height = Math.max(layout.height, box.y + CARD.height);
    for (const child of shown(node)) place(child, across + (offsets.get(child) ?? 0), box);
  }

  place(root, -Math.min(...pack(root).near));
  return layout;
}
