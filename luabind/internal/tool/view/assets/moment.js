// What is known about an agent after one frame: the frame itself, and what earlier ones left behind.

import { contains, factOf, readerOf } from "./tree.js";

/**
 * @typedef {import("./tree.js").Tree} Tree
 * @typedef {import("./tree.js").TreeNode} TreeNode
 * @typedef {import("./messages.js").Frame} Frame
 * @typedef {import("./messages.js").Step} Step
 *
 * @typedef {object} Abort an interruption
 * @property {TreeNode} leaf the first that was running
 * @property {TreeNode} branch the outermost that was halted
 * @property {TreeNode} [cause]
 * @property {string} reason
 * @property {Frame} frame
 *
 * @typedef {object} Mark the last thing that happened to a node
 * @property {string} result running, success, failure, blocked, refused, interrupted or error
 * @property {TreeNode} node
 * @property {Frame} frame
 * @property {number} order among all marks
 * @property {number} began the order of its run's start
 * @property {Mark} [blame] the mark below it that made it fail
 * @property {Abort} [abort]
 * @property {Step} [error]
 * @property {Step} [early] the error of an observer that was read before its data may exist
 */

const FAILED = new Set(["failure", "blocked", "refused", "error"]);

/** @param {Mark | undefined} mark */
export const hasFailed = (mark) => FAILED.has(mark?.result ?? "");

export class Moment {
  /** @type {Map<number, Mark>} */
  marks = new Map();
  /** @type {Frame | undefined} */
  frame;
  /** The last time that a leaf ended or was interrupted. @type {Mark | undefined} */
  lastResult;
  /** @type {Abort | undefined} */
  lastAbort;
  /** The marks of the facts whose last reading raised. @type {Mark[]} */
  faults = [];
  running = new Set();
  readings = new Set();
  order = 0;

  /** @param {Tree} tree */
  constructor(tree) {
    this.tree = tree;
  }

  /** @returns {Moment} */
  copy() {
    return Object.assign(new Moment(this.tree), this, { marks: new Map(this.marks) });
  }

  /** Moves on to the next frame. @param {Frame} frame */
  advance(frame) {
    if (this.frame?.seq !== frame.seq - 1 || this.frame.cut) this.#forget();
    this.frame = frame;
    this.running = new Set(frame.running);
    this.readings = new Set(frame.readings);
    /** @type {Map<number, Step>} */
    const errors = new Map();
    for (const step of frame.steps) this.#apply(step, frame, errors);
    for (const [id, error] of errors) this.#mark(this.tree.nodes[id], frame, { result: "error", error });
    this.#noteFaults(frame);
  }

  /** The scan traces no reading that stays false, so a fact has recovered once it is read without an error. @param {Frame} frame */
  #noteFaults(frame) {
    for (const step of frame.steps) {
      const node = this.tree.nodes[step.node ?? -1];
      if (!node?.fact || (step.type !== "error" && step.type !== "ignored")) continue;
      const what = step.type === "error" ? { result: "error", error: step } : { result: "failure", early: step };
      this.faults = [...this.faults, this.#mark(node, frame, what)];
    }
    this.faults = this.faults.filter((mark) => {
      const { node } = mark;
      if (this.marks.get(node.id) !== mark) return false;
      const keptFor = Number(node.options?.find(({ name }) => name === "every")?.value ?? 0);
      const isDue = !frame.between && frame !== mark.frame && frame.now - mark.frame.now > keptFor - 1e-9;
      return !(isDue && this.#isScanned(node) && this.marks.delete(node.id));
    });
  }

  /** @param {TreeNode} fact */
  #isScanned(fact) {
    while (fact.up?.fact) fact = fact.up;
    const reader = readerOf(fact);
    return this.isWatched(reader) || this.holdsOn(reader);
  }

  /** Whether a node is a gate that runs and goes on reading its fact. @param {TreeNode} node */
  holdsOn(node) {
    return node.kind === "when" && this.running.has(node.id);
  }

  /** The error that made a fact, or a gate's fact, count as false. @param {TreeNode} node */
  faultOf(node) {
    const fact = factOf(node) ?? node;
    return fact.fact ? this.faults.find((mark) => contains(fact, mark.node) && !this.isOld(mark)) : undefined;
  }

  #forget() {
    this.marks.clear();
    this.lastResult = this.lastAbort = undefined;
  }

  /** @param {Step} step @param {Frame} frame @param {Map<number, Step>} errors those that no result has claimed */
  #apply(step, frame, errors) {
    const node = this.tree.nodes[step.node ?? -1];
    switch (step.type) {
      case "picked":
      case "restored":
        return this.#forget();
      case "error":
        return void errors.set(node.id, step);
      case "started":
        return void this.#mark(node, frame, { result: "running", began: this.order + 1 });
      case "refused":
        return void this.#mark(node, frame, { result: "refused", blame: this.marks.get(factOf(node)?.id ?? -1) });
      case "observed":
        if (step.status !== "success" && this.#closedBefore(node)) this.marks.delete((factOf(node) ?? node).id); // reset, not read
        else if (node.fact || factOf(node)) this.#mark(factOf(node) ?? node, frame, { result: step.status });
        return;
      case "aborted":
        this.lastAbort = { leaf: node, branch: node, cause: this.tree.nodes[step.cause ?? -1], reason: step.reason ?? "", frame };
        return;
      case "halted":
        return this.#halt(node, frame);
      case "read":
      case "finished": {
        const error = errors.get(node.id);
        errors.delete(node.id);
        const blame = step.status === "success" ? undefined : this.#failedChild(node);
        const mark = this.#mark(node, frame, { result: error ? "error" : step.status, error, blame });
        if (!node.fact && !node.children.length && this.lastAbort?.frame !== frame) this.lastResult = mark;
      }
    }
  }

  /** @param {TreeNode} node @param {Frame} frame */
  #halt(node, frame) {
    const abort = this.lastAbort;
    const mark = this.#mark(node, frame, { result: "interrupted", abort });
    if (abort && contains(node, abort.leaf)) abort.branch = node;
    if (node === abort?.leaf) this.lastResult = mark;
  }

  /** @param {TreeNode} node @param {Frame} frame @param {Partial<Mark>} what */
  #mark(node, frame, what) {
    const began = this.marks.get(node.id)?.began ?? 0;
    const mark = /** @type {Mark} */ ({ node, frame, order: ++this.order, began, ...what });
    this.marks.set(node.id, mark);
    return mark;
  }

  /** The failure below a node that came just before its own. @param {TreeNode} node */
  #failedChild(node) {
    const mark = node.children.map((child) => this.marks.get(child.id)).find((m) => m?.order === this.order);
    return hasFailed(mark) ? mark : undefined;
  }

  /** The running nodes that have no running child. */
  tips() {
    const ids = this.frame?.running ?? [];
    return ids.filter((id, i) => this.tree.nodes[ids[i + 1]]?.parent !== id).map((id) => this.tree.nodes[id]);
  }

  /** Whether a running priority is reading this observer, because a lower branch runs. @param {TreeNode} node */
  isWatched(node) {
    if (!node.observer) return false;
    for (let branch = node; branch.up; branch = branch.up) {
      if (!branch.up.priority || !this.running.has(branch.up.id)) continue;
      const above = branch.up.id;
      if (this.frame?.running.some((id) => id > branch.id && this.tree.nodes[id].parent === above)) return true;
    }
    return false;
  }

  /** The false gate or fact that keeps the scan from reading a watched observer. @param {TreeNode} node */
  barrierOf(node) {
    return this.isWatched(node) ? this.#closedBefore(node) : undefined;
  }

  /** The outermost false gate above a node, or false fact before it in a sequence, off the active path. @param {TreeNode} node */
  #closedBefore(node) {
    const isClosed = (/** @type {TreeNode} */ other) => other.observer && !this.readings.has(other.id);
    let closed;
    for (let { id, up } = node; up && !this.running.has(up.id); { id, up } = up) {
      const fact = up.kind === "sequence" ? up.children.find((other) => other.id < id && other.fact && isClosed(other)) : undefined;
      closed = fact ?? (isClosed(up) ? up : closed);
    }
    return closed;
  }

  /** Whether a mark is an interruption in the last update that had any. @param {Mark | undefined} mark */
  isLastCut(mark) {
    return mark?.abort !== undefined && mark.abort.frame === this.lastAbort?.frame;
  }

  /** Whether a node above a mark has since started again, or refused to. @param {Mark} mark */
  isOld(mark) {
    const outlivesRefusal = mark.node.fact || this.isLastCut(mark);
    for (let above = mark.node.up; above; above = above.up) {
      const { began = 0, order = 0, result } = this.marks.get(above.id) ?? {};
      if ((result === "refused" && !outlivesRefusal ? order : began) > mark.order) return true;
    }
    return false;
  }
}
