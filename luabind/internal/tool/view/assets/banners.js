// The lines over the tree: a lost connection, a refused command, why the game waits, and what has just happened.

import { byId, setText } from "./dom.js";
import { tellAbort } from "./explain.js";
import { showPhrase } from "./phrase.js";

/** An interruption leaves the headline after so many of the agent's seconds or updates. */
const FRESH = { seconds: 2, updates: 120 };
/** @type {Record<string, string>} */
const MOMENTS = { start: " started", end: " ended", interrupt: " was interrupted" };

/** The last interruption, unless it is old or its branch runs again. @param {import("./moment.js").Moment} moment */
function freshAbort({ lastAbort: abort, frame, running }) {
  if (!abort || !frame || frame.update === abort.frame.update) return abort;
  const isRecent = frame.now - abort.frame.now < FRESH.seconds && frame.update - abort.frame.update < FRESH.updates;
  return isRecent && !running.has(abort.branch.id) ? abort : undefined;
}

/** @param {import("./app.js").App} app @returns {[string, import("./explain.js").Phrase]} a tone and a phrase */
function headline({ moment, state, nodes, isPast, trouble }) {
  if (!moment) return ["plain", trouble ? [] : ["Waiting for the game's next frame"]];
  if (!state.agents && !isPast) return ["plain", state.hold ? [] : ["The program has no agents"]];
  const { lastAbort } = moment;
  const hit = isPast ? undefined : state.hit;
  if (hit?.on === "interrupt" && lastAbort) return ["interrupted", ["Breakpoint: ", ...tellAbort(lastAbort)]];
  if (hit) return ["running", ["Breakpoint: ", nodes[hit.node], nodes[hit.node].fact ? " was read" : MOMENTS[hit.on]]];
  const fresh = freshAbort(moment);
  return ["interrupted", fresh ? [`Update ${fresh.frame.update}: `, ...tellAbort(fresh)] : []];
}

/** @param {import("./app.js").App} app */
export function banners(app) {
  byId("notice").onclick = () => app.warn("");

  return () => {
    const [tone, phrase] = headline(app);
    showPhrase(app, byId("headline"), phrase);
    byId("headline").dataset.tone = tone;
    setText(byId("offline"), app.trouble);
    setText(byId("hold"), app.trouble || app.isPast ? "" : (app.state.hold ?? ""));
    setText(byId("notice"), app.notice && `Not done: ${app.notice}`);
    for (const banner of byId("banners").children) banner.toggleAttribute("hidden", !banner.textContent);
  };
}
