// The selected node: its state and the reason for it, its options, source and breakpoints.

import { byId, element, fill, setText } from "./dom.js";
import { showPhrase } from "./phrase.js";
import { Rows } from "./rows.js";
import { excerpt } from "./source.js";
import { lineage, pathOf } from "./tree.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode @typedef {import("./app.js").App} App */

/**
 * A node's status and reason. One without a reason has that of the nearest node above it.
 * @param {import("./moment.js").Moment} moment @param {TreeNode} node
 * @returns {import("./messages.js").Phrase}
 */
function stateOf(moment, node) {
  const status = { text: moment.cardOf(node).status, pill: true };
  const source = lineage(node).find((other) => moment.cardOf(other).why);
  if (!source) return [status];
  const why = moment.cardOf(source).why ?? [];
  if (source === node) return [status, { text: " " }, ...why];
  const above = [{ text: source.title, node: source.id }, { text: " " }, { text: moment.cardOf(source).status, pill: true }];
  return [status, { text: " under " }, ...above, { text: " " }, ...why];
}

/** The line to show: the one asked for, else that of the node's error or wait, else its own. @param {App} app @param {TreeNode} node */
function placeOf({ place, moment, frames, index }, node) {
  if (place) return place;
  for (let i = moment?.cardOf(node).status === "error" ? index : -1; i >= 0; i--) {
    const error = frames[i].steps.findLast((step) => step.type === "error" && step.node === node.id);
    if (error?.file) return { file: error.file, line: error.line ?? 0 };
  }
  return moment?.waitsOf(node)[0] ?? node;
}

/** @param {TreeNode} node */
function options({ values = [], options = [] }) {
  const rows = [...values.map((value, i) => ({ name: `[${i + 1}]`, value })), ...options];
  return rows.length ? [element("dl.code", {}, ...rows.flatMap(({ name, value }) => [element("dt", {}, name), element("dd", {}, value)]))] : [];
}

/** Wires the breakpoint boxes, and returns what draws them. They stay in place, as one may have the focus. @param {App} app */
function breakpoints(app) {
  const boxes = () => [...byId("node-breaks").querySelectorAll("input")];
  let unanswered = 0;
  byId("node-breaks").onchange = async () => {
    if (!app.selected) return;
    unanswered++;
    await app.setBreakpoints(app.selected, boxes().filter((box) => box.checked).map((box) => box.value));
    unanswered--;
  };

  return (/** @type {TreeNode} */ node) => {
    const box = (/** @type {string} */ value) => element("label", {}, element("input", { type: "checkbox", value }), node.fact ? "each reading" : value);
    fill(byId("node-breaks"), Boolean(node.fact), () => ["Break on", ...(node.fact ? ["start"] : ["start", "end", "interrupt"]).map(box)]);
    if (unanswered) return;
    for (const each of boxes()) each.checked = app.breakpointsOf(node).includes(each.value);
  };
}

/** Returns what draws the functions in which a task waits, each with its locals. @param {App} app */
function waits(app) {
  /** @type {{ box: HTMLElement, heading: HTMLElement, locals: Rows }[]} */
  const blocks = [];

  return (/** @type {import("./messages.js").Wait[]} */ list) => {
    for (const { box } of blocks.splice(list.length)) box.remove();
    while (blocks.length < list.length) {
      const [heading, rows] = [element("p.quiet"), element("div")];
      const box = byId("node-waits").appendChild(element("div", {}, heading, rows));
      blocks.push({ box, heading, locals: new Rows(rows, () => app.redraw()) });
    }
    for (const [i, { file, line, locals = [] }] of list.entries()) {
      setText(blocks[i].heading, `${i ? "Called from" : "Waits at"} ${file}:${line}`);
      blocks[i].locals.show(locals);
    }
  };
}

/** @param {App} app */
export function inspector(app) {
  byId("deselect").onclick = () => app.select(undefined);
  const drawBreakpoints = breakpoints(app);
  const drawWaits = waits(app);
  let shown = -1;

  return () => {
    const { selected: node, moment, edition } = app;
    byId("inspector").hidden = !node;
    if (node && node.id !== shown) byId("details").scrollTop = 0;
    shown = node?.id ?? -1;
    if (!node || !moment) return;
    const which = [edition, node.id];
    const { file, line } = placeOf(app, node);
    fill(byId("node-head"), which, () => [
      element("p", {}, element("b", {}, node.title), element("span.code.quiet", {}, `  bt.${node.kind}`)),
      node.up && element("p.quiet", {}, `in ${pathOf(node.up)}`),
      node.mod && element("p.quiet", {}, node.mod === "base" ? "from the game's own files" : `from the mod ${node.mod}`),
    ]);
    showPhrase(app, byId("node-state"), stateOf(moment, node));
    fill(byId("node-options"), which, () => options(node));
    fill(byId("node-source"), [edition, file, line], () => (file ? [element("p.code.quiet", {}, `${file}:${line}`), excerpt(file, line)] : []));
    drawBreakpoints(node);
    drawWaits(moment.waitsOf(node));
  };
}
