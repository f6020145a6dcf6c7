// The page's state. Panels read it when they are drawn, and change it through its methods.

import { post } from "./connection.js";
import { History } from "./history.js";
import { Stage } from "./stage.js";
import { linkTree, pathOf } from "./tree.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */

export class App {
  /** @type {import("./tree.js").Tree | undefined} */
  tree;
  /** @type {History | undefined} */
  history;
  /** @type {import("./messages.js").State} */
  state = { paused: false, speed: 1, read_only: false, agent: 0, agents: 0, breakpoints: [] };
  /** @type {import("./messages.js").Problem[]} */
  problems = [];
  /** @type {TreeNode | undefined} */
  selected;
  /** @type {Set<TreeNode>} */
  matches = new Set();
  /** Why there is no connection, or "". */
  trouble = "";
  /** Why the last command was refused, or "". */
  notice = "";
  /** Counts the trees received, so that what was built for an earlier one is built again. */
  edition = 0;
  /** What draws the page. @type {(() => void)[]} */
  panels = [];
  stage = new Stage(this);
  /** The sequence number of the frame on show. */
  #cursor = Infinity;
  #drawing = false;

  get nodes() {
    return this.tree?.nodes ?? [];
  }

  get frames() {
    return this.history?.frames ?? [];
  }

  /** The place in `frames` of the one on show. */
  get index() {
    return this.history?.indexOf(this.#cursor) ?? -1;
  }

  get moment() {
    return this.history?.momentAt(this.index);
  }

  get isPast() {
    return this.index < this.frames.length - 1;
  }

  get canEdit() {
    return !this.state.read_only && !this.isPast && !this.trouble && this.state.agents > 0;
  }

  /** @param {string} event @param {any} data @param {number} size */
  receive(event, data, size) {
    if (event === "tree") this.#replaceTree(linkTree(data));
    if (event === "frame") this.history?.add(data, size);
    if (event === "problems") this.problems = data;
    if (event === "state") this.state = data;
    this.redraw();
  }

  /** @param {import("./tree.js").Tree} tree */
  #replaceTree(tree) {
    const old = this.nodes;
    const path = this.selected && pathOf(this.selected);
    const twin = tree.nodes[this.selected?.id ?? -1];
    this.selected = path ? [twin, ...tree.nodes].find((node) => node && pathOf(node) === path) : undefined;
    this.tree = tree;
    this.history = new History(tree);
    this.problems = [];
    this.state = { ...this.state, breakpoints: [], hit: undefined };
    this.#cursor = Infinity;
    this.edition++;
    this.stage.adopt(old);
  }

  redraw() {
    if (this.#drawing) return;
    this.#drawing = true;
    requestAnimationFrame(() => {
      this.#drawing = false;
      for (const draw of this.panels) draw();
      this.stage.render();
    });
  }

  /** Sends a command, and says whether the game took it. @param {object} command */
  async command(command) {
    const refusal = await post(command).then(() => "", (error) => error.message);
    this.warn(refusal);
    return !refusal;
  }

  /** @param {string} notice */
  warn(notice) {
    this.notice = notice;
    this.redraw();
  }

  /** Like `command`, for one whose effect shows in the latest frame. @param {object} command */
  steer(command) {
    this.showLatest();
    return this.command(command);
  }

  /** Shows an earlier frame, and pauses so that it stays in the history. @param {number} index */
  travel(index) {
    const frame = this.frames[Math.max(index, 0)];
    if (index >= this.frames.length - 1 || !frame) return this.showLatest();
    if (this.#cursor === Infinity && !this.state.paused && !this.trouble) this.command({ do: "pause" });
    this.#cursor = frame.seq;
    this.redraw();
  }

  showLatest() {
    this.#cursor = Infinity;
    this.redraw();
  }

  /** @param {TreeNode | undefined} node */
  select(node) {
    this.selected = node;
    if (node) this.stage.reveal(node);
    this.redraw();
  }

  /** @param {TreeNode} node */
  breakpointsOf(node) {
    return this.state.breakpoints.find((breakpoint) => breakpoint.node === node.id)?.on ?? [];
  }

  /** @param {TreeNode} node @param {string[]} on */
  setBreakpoints(node, on) {
    this.command({ do: "break", tree: this.tree?.version, node: node.id, on });
  }
}
