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
    case "aborted": return ["interrupted", `${who} interrupted: ${spell(causeOf({ reason, cause: nodes[cause] }))}`];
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

/** @param {import("./app.js").App} app */
export function log(app) {
  return () => {
    const { frames, nodes } = app;
    /** @type {{ seq: number, update: number, tone: string, text: string }[]} */
    const lines = [];
    for (let i = app.index; i >= 0 && lines.length < LINES; i--) {
      const { seq, update, steps, cut } = frames[i];
      if (cut) lines.push({ seq, update, tone: "blocked", text: "this update had too many steps to keep them all" });
      for (let k = steps.length - 1; k >= 0 && lines.length < LINES; k--) {
        const [tone, text] = tell(steps[k], frames[i], nodes) ?? [];
        if (tone && text) lines.push({ seq, update, tone, text });
      }
    }
    fill(byId("log"), lines, () => lines.map(({ seq, update, tone, text }) =>
      element("button.line", { onclick: () => app.travel(app.history?.indexOf(seq) ?? 0) },
        element("span", {}, String(update)), element("span", { tone }, text))));
  };
}
