// The panel that says what the agent is doing, how its last work ended, and what it is not doing.

import { byId, element } from "./dom.js";
import { causeOf, pillFor, spell, whyNot } from "./explain.js";
import { showPhrase } from "./phrase.js";
import { lineage, namesake } from "./tree.js";

/** @typedef {import("./moment.js").Moment} Moment @typedef {import("./phrase.js").Parts} Parts */

const MAX_LISTED = 8;

/** @param {Parts[]} lines @returns {Parts} */
function listed(lines) {
  const more = lines.length > MAX_LISTED ? [[`and ${lines.length - MAX_LISTED} more`]] : [];
  return [...lines.slice(0, MAX_LISTED), ...more].flatMap((line, i) => (i ? ["\n", ...line] : line));
}

/** @param {Moment} moment @returns {Parts} */
function active(moment) {
  const paths = moment.tips().map((tip) => {
    const named = lineage(tip).filter((node) => node === tip || (node.name && node.up));
    return named.slice(0, 4).reverse().flatMap((node, i) => (i ? [" › ", node] : [node]));
  });
  if (paths.length) return listed(paths);
  const root = moment.marks.get(0);
  return root ? ["nothing; the tree ended with ", pillFor(root.result)] : ["nothing"];
}

/** @param {Moment} moment @returns {Parts} */
function lastResult({ lastResult: mark }) {
  if (!mark) return ["none seen yet"];
  const parts = [mark.node, " ", pillFor(mark.result)];
  if (mark.error) return [...parts, `\n${mark.error.text}`];
  return mark.abort ? [...parts, `\n${mark.abort.reason.replace("_", " ")}: `, ...causeOf(mark.abort)] : parts;
}

/** The branches that the selectors on the active path put before the one that runs. @param {Moment} moment @returns {Parts} */
function passedOver(moment) {
  const path = (moment.frame?.running ?? []).map((id) => moment.tree.nodes[id]);
  const choices = path.filter((node) => node.up && (node.up.priority || node.up.kind === "selector"));
  const branches = path.length ? choices.flatMap((node) => node.up?.children.filter((other) => other.id < node.id) ?? []) : [moment.tree.nodes[0]];
  const lines = branches.flatMap((branch, i) => {
    const why = i < MAX_LISTED ? whyNot(moment, branch) : undefined;
    return why || path.length ? [[namesake(branch), ": ", why ? spell(why.phrase) : branch.fact ? "was false" : "failed"]] : [];
  });
  return listed(lines);
}

/** @param {import("./app.js").App} app */
export function why(app) {
  /** @type {[string, string, (moment: Moment) => Parts][]} */
  const rows = [["active", "Active node", active], ["last-result", "Last result", lastResult], ["refused", "Not running", passedOver]];
  byId("why").append(...rows.flatMap(([id, label]) => [element("dt", {}, label), element("dd", { id })]));

  return () => {
    const { moment } = app;
    for (const [id, , word] of rows) showPhrase(app, byId(id), moment?.frame ? word(moment) : []);
  };
}
