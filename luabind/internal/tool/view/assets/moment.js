// What the server has said of each node, as of one frame.

/** @typedef {import("./messages.js").Card} Card @typedef {import("./tree.js").TreeNode} TreeNode */

export class Moment {
  /** @type {Map<number, Card>} */
  #cards = new Map();

  /** @param {TreeNode[]} nodes @param {import("./messages.js").Frame[]} frames one agent's @param {number} index */
  constructor(nodes, frames, index) {
    this.nodes = nodes;
    this.frame = frames[index];
    this.running = new Set(this.frame.running);
    const whole = frames.findLastIndex((frame, i) => i <= index && frame.whole);
    for (const { cards = [] } of frames.slice(whole, index + 1)) {
      for (const card of cards) this.#cards.set(card.node, card);
    }
  }

  /** @param {TreeNode} node @returns {Card} */
  cardOf({ id }) {
    return this.#cards.get(id) ?? { node: id, status: "idle", faded: true };
  }

  /** Whether a node lies in a branch that was the last to be interrupted. @param {TreeNode} node */
  isCut(node) {
    const isHalted = (/** @type {TreeNode} */ other) => this.cardOf(other).status === "interrupted" && !this.cardOf(other).faded;
    for (let above = node; isHalted(above); above = above.up) {
      if (this.cardOf(above).tone === "interrupted") return true;
      if (!above.up) break;
    }
    return false;
  }

  /** The functions in which a task waits, the innermost first. @param {TreeNode} node */
  waitsOf({ id }) {
    return this.frame.waits?.filter((wait) => wait.node === id) ?? [];
  }

  /** The running nodes that have no running child. */
  tips() {
    const ids = this.frame.running;
    return ids.filter((id, i) => this.nodes[ids[i + 1]]?.parent !== id).map((id) => this.nodes[id]);
  }
}
