// The latest notable steps up to the frame on show. A click on one goes to its frame.

import { rounded } from "./board.js";
import { byId, element, fill } from "./dom.js";
import { causeOf, spell } from "./explain.js";

/** @typedef {import("./messages.js").Step} Step @typedef {import("./messages.js").Frame} Frame */

const LINES = 30;

/** @param {Step} step @param {Frame} frame @param {import("./tree.js").TreeNode[]} nodes @returns {[string, string] | undefined} a tone and a text */
function tell({ type, node = -1, cause = -1, name, text = "", status, reason = "", file, line }, frame, nodes) {
  const who = nodes[node]?.title;
  const payload = () => (text === "nil" ? "" : ` ${rounded(text)}`);
  switch (type) {
    case "aborted": return ["interrupted", `${who} interrupted: ${spell(causeOf({ reason, cause: nodes[cause], frame }))}`];
    case "error": return ["failure", `${file}:${line}: ${text}`];
    case "printed": return ["plain", `${who} prints: ${text}`];
    case "delivered": return ["running", `event ${name}${payload()}`];
    case "requested": return ["plain", `request ${name}${payload()}`];
    case "answered": return ["plain", `${name} ends with ${status}${payload()}`];
    case "cancelled": return ["plain", `${name} is cancelled`];
    case "set": return ["match", `edit: ${name} = ${text}`];
    case "send": return ["match", `sent: ${name}${payload()}`];
    case "picked": return ["blocked", `watching agent ${frame.agent}`];
    case "closed": return ["blocked", `agent ${frame.agent} was closed`];
    case "restored": return ["blocked", "restored from a save"];
    case "reloaded": return ["blocked", "the tree was reloaded"];
  }
  return undefined;
}

/** @typedef {{ seq: number, update: number, tone: string, text: string, repeated?: boolean }} Line */

/** @type {WeakMap<Frame, Line[]>} */
const told = new WeakMap();

/** A frame's lines, the latest first. @param {Frame} frame @param {import("./tree.js").TreeNode[]} nodes */
function linesOf(frame, nodes) {
  let lines = told.get(frame);
  if (!lines) {
    const { seq, update, steps, cut } = frame;
    const tales = steps.map((step) => tell(step, frame, nodes));
    if (cut) tales.push(["blocked", "this update had too many steps to keep them all"]);
    lines = tales.flatMap((tale) => (tale ? [{ seq, update, tone: tale[0], text: tale[1] }] : [])).reverse().slice(0, LINES);
    told.set(frame, lines);
  }
  return lines;
}

/** @param {import("./app.js").App} app */
export function log(app) {
  return () => {
    /** @type {Line[]} */
    const lines = [];
    for (let i = app.index; i >= 0 && lines.length < LINES; i--) {
      for (const line of linesOf(app.frames[i], app.nodes)) {
        if (line.text === lines.at(-1)?.text) lines[lines.length - 1] = { ...line, repeated: true };
        else lines.push(line);
      }
    }
    fill(byId("log"), lines, () => lines.map(({ seq, update, tone, text, repeated }) =>
      element("button.line", { onclick: () => app.travel(app.history?.indexOf(seq) ?? 0) },
        element("span", {}, String(update)), element("span", { tone }, text, repeated && " (repeats)"))));
  };
}
