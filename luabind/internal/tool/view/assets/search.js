// Finds nodes by name, kind, options, mod, or file and line. Enter goes from one to the next.

import { byId, fieldById, setText } from "./dom.js";

/** Takes away the differences that a search ignores: case, and the forms of a space or a letter. @param {string} text */
export const folded = (text) => text.normalize("NFKC").toLowerCase();

/** Empties the search, and says whether it had anything. @param {import("./app.js").App} app */
export function clearSearch(app) {
  const had = fieldById("search").value !== "";
  fieldById("search").value = "";
  app.matches = new Set();
  app.redraw();
  return had;
}

/** @param {import("./app.js").App} app */
export function search(app) {
  const field = fieldById("search");
  let edition = 0;
  const placeOfSelected = () => (app.selected ? [...app.matches].indexOf(app.selected) : -1);

  function find() {
    const wanted = folded(field.value).trim();
    const isMatch = (/** @type {import("./tree.js").TreeNode} */ node) =>
      folded(`${node.title}\n${node.kind}\n${node.detail}\n${node.mod ?? ""}`).includes(wanted) || (wanted.includes(":") && folded(`${node.file}:${node.line}`).endsWith(wanted));
    app.matches = new Set(wanted ? app.nodes.filter(isMatch) : []);
    edition = app.edition;
  }

  field.oninput = () => {
    find();
    const [first] = app.matches;
    app.visit(first);
  };
  field.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" || !app.matches.size) return;
    const list = [...app.matches];
    const at = placeOfSelected();
    app.visit(list.at(event.shiftKey ? Math.max(at, 0) - 1 : (at + 1) % list.length));
  };

  return () => {
    if (edition !== app.edition) find();
    const at = placeOfSelected();
    const count = at < 0 ? `${app.matches.size} found` : `${at + 1} of ${app.matches.size}`;
    setText(byId("matches"), field.value.trim() ? count : "");
  };
}
