// Shows a few lines of a file, with one of them marked.

import { get } from "./connection.js";
import { element } from "./dom.js";

/**
 * @param {string} file @param {number} line
 * @param {import("./messages.js").Excerpt} [known] the lines; without them, the game is asked
 */
export function excerpt(file, line, known) {
  const box = element("pre.source");
  const show = (/** @type {import("./messages.js").Excerpt} */ { first, lines }) => {
    const indent = Math.min(...lines.map((text) => text.search(/\S/)).filter((column) => column >= 0));
    box.append(...lines.map((text, i) =>
      element("div", { className: first + i === line ? "here" : "" }, element("span", {}, String(first + i)), text.slice(indent))));
  };
  if (known) show(known);
  else get("source", { file, line }).then(show, (error) => box.append(error.message));
  return box;
}
