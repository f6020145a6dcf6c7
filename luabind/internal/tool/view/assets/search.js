// Finds nodes by name, kind, options or file and line. Enter goes from one to the next.

import { byId, setText } from "./dom.js";

/** @param {import("./app.js").App} app */
export function search(app) {
  const field = byId("search");
  let edition = 0;

  function find() {
    const wanted = field.value.trim().toLowerCase();
    const isMatch = (/** @type {import("./tree.js").TreeNode} */ node) =>
      `${node.title}\n${node.kind}\n${node.detail}`.toLowerCase().includes(wanted) || (wanted.includes(":") && `${node.file}:${node.line}`.toLowerCase().endsWith(wanted));
    app.matches = new Set(wanted ? app.nodes.filter(isMatch) : []);
    edition = app.edition;
  }

  field.oninput = () => {
    find();
    const [first] = app.matches;
    app.select(first);
  };
  field.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" || !app.matches.size) return;
    const list = [...app.matches];
    const at = list.findIndex((node) => node === app.selected);
    app.select(list.at(event.shiftKey ? Math.max(at, 0) - 1 : (at + 1) % list.length));
  };

  return () => {
    if (edition !== app.edition) find();
    const at = [...app.matches].findIndex((node) => node === app.selected);
    const count = at < 0 ? `${app.matches.size} found` : `${at + 1} of ${app.matches.size}`;
    setText(byId("matches"), field.value.trim() ? count : "");
  };
}
