// The selected node: its state, options, source and breakpoints.

import { get } from "./connection.js";
import { byId, element, fill } from "./dom.js";
import { statusOf, whyNot } from "./explain.js";
import { showPhrase } from "./phrase.js";
import { pathOf } from "./tree.js";

/** @typedef {import("./tree.js").TreeNode} TreeNode */

/** @param {import("./moment.js").Moment} moment @param {TreeNode} node @returns {import("./phrase.js").Parts} */
function stateOf(moment, node) {
  const status = statusOf(moment, node);
  const mark = moment.marks.get(node.id);
  const why = whyNot(moment, node);
  const when = mark && !node.fact && status.word !== "unread" ? ` ${status.word === "running" ? "since" : "in"} update ${mark.frame.update}` : "";
  const reason = mark?.abort ? ` (${mark.abort.reason.replace("_", " ")})` : "";
  return [status, when + reason, ...(why ? [when ? ": " : " ", ...why.phrase] : [])];
}

/** Lines of source, which arrive later. @param {string} file @param {number} line */
function excerpt(file, line) {
  const lines = element("pre");
  const show = (/** @type {{ first: number, lines: string[] }} */ source) => {
    const indent = Math.min(...source.lines.map((text) => text.search(/\S/)).filter((column) => column >= 0));
    source.lines.forEach((text, i) => lines.append(
      element(source.first + i === line ? "div.here" : "div", {}, element("span", {}, String(source.first + i)), text.slice(indent))));
  };
  get("source", { file, line }).then(show, (error) => lines.append(error.message));
  return [element("p.code.quiet", {}, `${file}:${line}`), lines];
}

/** @param {TreeNode} node */
function options({ values = [], options = [] }) {
  const rows = [...values.map((value, i) => ({ name: `[${i + 1}]`, value })), ...options];
  return rows.length ? [element("dl.code", {}, ...rows.flatMap(({ name, value }) => [element("dt", {}, name), element("dd", {}, value)]))] : [];
}

/** @param {import("./app.js").App} app @param {TreeNode} node */
function breakpoints(app, node) {
  const onchange = () => app.setBreakpoints(node, [...byId("node-breaks").querySelectorAll(":checked")].map((box) => box.value));
  const box = (/** @type {string} */ value) => element("label", {},
    element("input", { type: "checkbox", value, checked: app.breakpointsOf(node).includes(value), onchange }), node.fact ? "each reading" : value);
  return ["Break on", ...(node.fact ? ["start"] : ["start", "end", "interrupt"]).map(box)];
}

/** @param {import("./app.js").App} app */
export function inspector(app) {
  byId("deselect").onclick = () => app.select(undefined);
  let shown = -1;

  return () => {
    const { selected: node, moment, edition } = app;
    byId("inspector").toggleAttribute("hidden", !node);
    if (node && node.id !== shown) byId("details").scrollTop = 0;
    shown = node?.id ?? -1;
    if (!node || !moment) return;
    const which = [edition, node.id];
    const error = moment.marks.get(node.id)?.error;
    const { file = "", line = 0 } = error?.file ? error : node;
    fill(byId("node-head"), which, () => [
      element("p", {}, element("b", {}, node.title), element("span.code.quiet", {}, `  bt.${node.kind}`)),
      node.up && element("p.quiet", {}, `in ${pathOf(node.up)}`),
    ]);
    showPhrase(app, byId("node-state"), stateOf(moment, node));
    fill(byId("node-options"), which, () => options(node));
    fill(byId("node-source"), [edition, file, line], () => (file ? excerpt(file, line) : []));
    fill(byId("node-breaks"), [which, app.breakpointsOf(node)], () => breakpoints(app, node));
  };
}
