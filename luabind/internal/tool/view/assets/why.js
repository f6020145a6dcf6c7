// The panel that says what the agent is doing, how its last work ended, and what it is not doing.

import { byId } from "./dom.js";
import { showPhrase } from "./phrase.js";

/** @param {import("./messages.js").Phrase[]} phrases */
const lines = (phrases = []) => phrases.flatMap((phrase, i) => (i ? [{ text: "\n" }, ...phrase] : phrase));

/** @param {import("./app.js").App} app */
export function why(app) {
  return () => {
    const summary = app.frame?.why;
    showPhrase(app, byId("active"), lines(summary?.active));
    showPhrase(app, byId("states"), lines(summary?.states));
    showPhrase(app, byId("last-result"), summary?.result ?? []);
    showPhrase(app, byId("refused"), lines(summary?.idle));
  };
}
