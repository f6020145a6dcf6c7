// The lines over the tree: a lost connection, a refused command, and what has just happened.

import { byId, setText } from "./dom.js";
import { tellAbort } from "./explain.js";
import { showPhrase } from "./phrase.js";

/** For how many of the agent's seconds an interruption stays in the headline. */
const FRESH_SECONDS = 3;
/** @type {Record<string, string>} */
const MOMENTS = { start: " started", end: " ended", interrupt: " was interrupted" };

/** @param {import("./app.js").App} app @returns {[string, import("./explain.js").Phrase]} a tone and a phrase */
function headline({ moment, state, nodes, isPast, trouble }) {
  if (!moment) return ["plain", trouble ? [] : ["Waiting for the game's next frame"]];
  if (!state.agents && !isPast) return ["plain", ["The program has no agents"]];
  const { lastAbort, frame } = moment;
  const isFresh = lastAbort && frame && frame.now - lastAbort.frame.now < FRESH_SECONDS;
  const hit = isPast ? undefined : state.hit;
  if (hit?.on === "interrupt" && lastAbort) return ["interrupted", ["Breakpoint: ", ...tellAbort(lastAbort)]];
  if (hit) return ["running", ["Breakpoint: ", nodes[hit.node], nodes[hit.node].fact ? " was read" : MOMENTS[hit.on]]];
  return ["interrupted", isFresh ? tellAbort(lastAbort) : []];
}

/** @param {import("./app.js").App} app */
export function banners(app) {
  byId("notice").onclick = () => app.warn("");

  return () => {
    const [tone, phrase] = headline(app);
    showPhrase(app, byId("headline"), phrase);
    byId("headline").dataset.tone = tone;
    setText(byId("offline"), app.trouble && `${app.trouble} Reconnecting…`);
    setText(byId("notice"), app.notice && `Not done: ${app.notice}`);
    for (const banner of byId("banners").children) banner.toggleAttribute("hidden", !banner.textContent);
  };
}
