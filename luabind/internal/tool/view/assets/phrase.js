// Shows a phrase, with its nodes as links.

import { element, fill } from "./dom.js";

/**
 * @typedef {import("./app.js").App} App
 * @typedef {(string | import("./tree.js").TreeNode | import("./explain.js").Pill)[]} Parts
 */

/** @param {import("./explain.js").Pill} pill */
export const pillElement = ({ word, tone }) => element("span.pill", { tone }, word);

/** What tells one phrase from another, for `fill`. @param {Parts} parts */
export const keyOf = (parts) => parts.map((part) => (typeof part === "string" || "word" in part ? part : part.id));

/** @param {App} app @param {Parts} parts */
export function phraseElements(app, parts) {
  return parts.map((part) => {
    if (typeof part === "string") return part;
    return "word" in part ? pillElement(part) : element("button.ref", { onclick: () => app.select(part) }, part.title);
  });
}

/** @param {App} app @param {Element} container @param {Parts} parts */
export function showPhrase(app, container, parts) {
  fill(container, [app.edition, keyOf(parts)], () => phraseElements(app, parts));
}
