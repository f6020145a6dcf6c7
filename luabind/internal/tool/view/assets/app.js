// The page's state. Panels read it when they are drawn, and change it through its methods.

import { get, post } from "./connection.js";
import { History } from "./history.js";
import { Moment } from "./moment.js";
import { Stage } from "./stage.js";
import { linkTree, successors } from "./tree.js";

/**
 * @typedef {import("./tree.js").TreeNode} TreeNode
 * @typedef {import("./messages.js").Frame} Frame
 * @typedef {import("./messages.js").Command} Command
 * @typedef {import("./messages.js").Problem} Problem
 */

export class App {
  /** @type {import("./tree.js").Tree | undefined} */
  tree;
  history = new History();
  /** @type {import("./messages.js").State} */
  state = { paused: false, speed: 1, read_only: false, agent: 0, agents: 0, breakpoints: [] };
  /** @type {Problem[]} */
  problems = [];
  /** @type {TreeNode | undefined} */
  selected;
  /** The line to show with the selected node, in place of its own. @type {{ file: string, line: number } | undefined} */
  place;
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
  /** The frame on show, unless that is the latest. An error's need not be in the history. @type {Frame | undefined} */
  #cursor;
  /** Counts the times that the cursor was set. An answer that comes after the next one must not move it. */
  #moves = 0;
  /** @type {Moment | undefined} */
  #moment;
  /** The edit that is on its way. @type {Promise<string> | undefined} */
  #edit;
  #drawing = false;

  get nodes() {
    return this.tree?.nodes ?? [];
  }

  get frame() {
    return this.#cursor ?? this.history.latest;
  }

  /** Those of the agent on show. */
  get frames() {
    const { frame } = this;
    const kept = this.history.of(frame?.agent);
    return frame && kept.lastIndexOf(frame) < 0 ? [frame] : kept;
  }

  /** The place in `frames` of the one on show. */
  get index() {
    return this.frame ? this.frames.lastIndexOf(this.frame) : -1;
  }

  get moment() {
    if (!this.frame) return undefined;
    if (this.#moment?.frame !== this.frame) this.#moment = new Moment(this.nodes, this.frames, this.index);
    return this.#moment;
  }

  get isPast() {
    return this.frame !== this.history.latest;
  }

  get isReplay() {
    return this.state.updates !== undefined;
  }

  get canEdit() {
    return !this.state.read_only && !this.isPast && !this.trouble && this.state.agents > 0;
  }

  /** @param {import("./messages.js").News} news */
  receive({ event, data }) {
    if (event === "trouble") this.trouble = data;
    if (event === "tree") this.#replaceTree(linkTree(JSON.parse(data)));
    if (event === "frame") this.history.add(JSON.parse(data), data.length);
    if (event === "problems") this.problems = JSON.parse(data);
    if (event === "state") this.state = JSON.parse(data);
    this.redraw();
  }

  /** @param {import("./tree.js").Tree} tree */
  #replaceTree(tree) {
    const same = successors(this.tree, tree);
    this.selected = same.get(this.selected?.id);
    this.tree = tree;
    this.history = new History();
    this.problems = [];
    this.state = { ...this.state, breakpoints: [], hit: undefined, reached: undefined };
    this.showLatest();
    if (!this.isReplay) this.place = undefined;
    this.edition++;
    this.stage.adopt(same);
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

  /** Sends a command, and says whether the game took it. @param {Command} command */
  async command(command) {
    const refusal = await post(command);
    this.warn(refusal);
    return !refusal;
  }

  /** Like `command`, for one whose effect shows in the latest frame. @param {Command} command */
  steer(command) {
    this.showLatest();
    return this.command(command);
  }

  /** Sets a key or sends an event, and returns why the game refused, or "". @param {Command} command */
  async edit(command) {
    const edit = post(command);
    this.#edit = edit;
    const refusal = await edit;
    if (this.#edit === edit) this.#edit = undefined;
    return refusal;
  }

  /**
   * Steps or resumes. It does not if the game refuses the value whose field the user has just left.
   * A replay goes on from the update on show.
   * @param {"step" | "resume"} how
   */
  async proceed(how) {
    if (await this.#edit) return;
    const { frame, isReplay, isPast } = this;
    if (frame && isReplay && isPast) {
      if (how === "step") return this.goTo(Math.min(frame.update + 1, this.state.updates ?? 0));
      await this.steer({ do: "pick", agent: frame.agent, update: frame.update });
    }
    await this.steer({ do: how });
  }

  /** Watches another agent. Of one that is gone, it shows the last that was seen. @param {number} agent */
  async pick(agent) {
    const picked = this.steer({ do: "pick", agent, update: this.frame?.update });
    const moves = this.#moves;
    if (await picked) return;
    const last = this.history.of(agent).at(-1);
    if (last && moves === this.#moves) this.travel(last);
  }

  /** @param {string} notice */
  warn(notice) {
    this.notice = notice;
    this.redraw();
  }

  /** Shows an earlier frame, and pauses so that it stays in the history. @param {Frame} frame */
  travel(frame) {
    if (frame === this.history.latest) return this.showLatest();
    if (!this.#cursor && !this.state.paused && !this.trouble) this.command({ do: "pause" });
    this.#cursor = frame;
    this.#moves++;
    this.redraw();
  }

  /** The frame that an update left an agent in, if it is kept. @param {number} update @param {number} [agent] */
  frameOf(update, agent = this.frame?.agent) {
    return this.history.of(agent).find((frame) => frame.update === update && (!frame.between || update === 0));
  }

  /** Pauses a replay at an update. @param {number} update */
  goTo(update) {
    const kept = this.frameOf(update);
    if (kept && kept !== this.history.latest) this.travel(kept);
    else this.steer(kept ? { do: "pause" } : { do: "seek", update });
  }

  showLatest() {
    this.#cursor = undefined;
    this.#moves++;
    this.redraw();
  }

  /** Goes to the line, the agent and the update of an agent's error. @param {Problem} problem */
  async visitError({ file, line, node = 0, agent = 0, update = 0, id }) {
    const moves = ++this.#moves;
    const kept = this.frameOf(update, agent);
    this.visit(this.nodes[node]);
    this.place = file ? { file, line } : undefined;
    await post({ do: "pause" });
    if (moves !== this.#moves) return;
    if (this.isReplay) return kept ? this.travel(kept) : void this.steer({ do: "pick", agent, update });
    await post({ do: "pick", agent }); // it may be gone, and its error is still worth seeing
    const frame = kept ?? (await get("failure", { id }).catch((error) => this.warn(error.message)));
    if (frame && moves === this.#moves) this.travel(frame);
  }

  /** @param {TreeNode | undefined} node */
  select(node) {
    this.selected = node;
    this.place = undefined;
    this.redraw();
  }

  /** Selects a node, and brings it into view. @param {TreeNode | undefined} node */
  visit(node) {
    this.select(node);
    if (node) this.stage.reveal(node);
  }

  /** @param {TreeNode} node */
  breakpointsOf(node) {
    return this.state.breakpoints.find((breakpoint) => breakpoint.node === node.id)?.on ?? [];
  }

  /** @param {TreeNode} node @param {string[]} on */
  setBreakpoints(node, on) {
    return this.command({ do: "break", tree: this.tree?.version, node: node.id, on });
  }
}
