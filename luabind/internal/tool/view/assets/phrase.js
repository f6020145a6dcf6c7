// Shows the server's phrases, with their nodes as links and their statuses as pills.

import { element, fill } from "./dom.js";

/** @typedef {import("./messages.js").Phrase} Phrase */

/** The colour of each status, tone of a card and event of the log that has one. @type {Record<string, string>} */
const TONES = {
  running: "running", event: "running", choose: "running", success: "success", true: "success", failure: "failure", error: "failure",
  interrupted: "interrupted", interrupt: "interrupted", blocked: "blocked", warning: "blocked", spent: "blocked",
  note: "blocked", reload: "blocked", restore: "blocked", become: "blocked", join: "blocked", edit: "match", sent: "match",
};

/** @param {string} word */
export const toneOf = (word = "") => TONES[word] ?? "plain";

/** @param {string} status */
export const pill = (status) => element("span.pill", { tone: toneOf(status) }, status);

/** @param {Phrase} phrase */
export const spell = (phrase = []) => phrase.map((part) => part.text).join("");

/** @param {import("./app.js").App} app @param {Element} container @param {Phrase} phrase */
export function showPhrase(app, container, phrase) {
  fill(container, [app.edition, phrase], () => phrase.map(({ text, node, pill: isStatus }) => {
    if (node !== undefined) return element("button.ref", { onclick: () => app.visit(app.nodes[node]) }, text);
    return isStatus ? pill(text) : text;
  }));
}
