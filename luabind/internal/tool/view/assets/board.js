// The blackboard: a row for each key, which can be edited, and the forms for new keys and events.

import { byId, element, fill, setText } from "./dom.js";

/** @typedef {import("./messages.js").Entry} Entry */

/** Rounds a number or a vector for reading. Editing shows it whole. @param {string} value */
export function rounded(value) {
  if (!/^(bt\.vec\()?[-+\d.e, ]+\)?$/.test(value)) return value;
  return value.replace(/\d+\.\d{4,}(?![\de])/g, (digits) => String(Number(Number(digits) < 1 ? Number(digits).toPrecision(3) : Number(digits).toFixed(2))));
}

class Row {
  /** @type {Entry} */
  #entry;

  /** @param {import("./app.js").App} app @param {string} name */
  constructor(app, name) {
    this.#entry = { name, value: "nil" };
    const set = (/** @type {string} */ value) => app.command({ do: "set", agent: app.moment?.frame?.agent, name, value });
    this.field = element("input.value.code", {
      ariaLabel: name,
      spellcheck: false,
      onfocus: () => {
        this.field.value = this.#entry.value;
        this.field.select();
      },
      onblur: () => app.redraw(),
      onkeydown: async (/** @type {KeyboardEvent} */ event) => {
        if (event.key === "Enter" && !this.field.readOnly && (await set(this.field.value))) this.field.blur();
      },
    });
    this.flag = element("input.flag", { type: "checkbox", ariaLabel: `${name} is true`, onchange: () => set(String(this.flag.checked)) });
    this.element = element("div.key", {}, element("label.code", { title: name }, name), this.field, this.flag);
    this.element.dataset.key = name;
  }

  /** @param {Entry} entry @param {{ changed: boolean, input: boolean, editable: boolean }} is */
  show(entry, { changed, input, editable }) {
    const { field, flag, element: { classList } } = this;
    this.#entry = entry;
    if (document.activeElement !== field && field.value !== rounded(entry.value)) field.value = rounded(entry.value);
    field.toggleAttribute("readonly", !editable || Boolean(entry.inexact));
    flag.toggleAttribute("disabled", field.readOnly);
    flag.toggleAttribute("hidden", entry.value !== "true" && entry.value !== "false");
    flag.checked = entry.value === "true";
    classList.toggle("changed", changed);
    classList.toggle("input", input);
    classList.toggle("nil", entry.value === "nil");
  }
}

/** @param {import("./app.js").App} app */
export function blackboard(app) {
  /** @type {Map<string, Row>} */
  const rows = new Map();

  for (const form of ["set", "send"]) {
    byId(form).onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      app.command({ do: form, agent: app.moment?.frame?.agent, name: byId(`${form}-name`).value, value: byId(`${form}-value`).value });
    };
  }

  /** Adds and removes rows, and leaves the others in place, as one may have the focus. @param {string[]} names */
  function arrange(names) {
    const wanted = new Set(names);
    for (const [name, row] of rows) if (!wanted.has(name) && rows.delete(name)) row.element.remove();
    let following = null;
    for (const name of names.toReversed()) {
      const row = rows.get(name) ?? new Row(app, name);
      if (!rows.has(name)) byId("board").insertBefore(row.element, following);
      rows.set(name, row);
      following = row.element;
    }
  }

  return () => {
    const { tree, frames, index, canEdit, state } = app;
    const frame = frames[index];
    const entries = new Map((frame && !frame.unshown ? tree?.keys : [])?.map((name) => [name, /** @type {Entry} */ ({ name, value: "nil" })]));
    for (const entry of frame?.board ?? []) entries.set(entry.name, entry);
    const earlier = frames[index - 1]?.agent === frame?.agent ? frames[index - 1] : frame;
    const before = new Map(earlier?.board.map(({ name, value }) => [name, value]));
    const inputs = new Set(tree?.inputs);
    const known = new Set(tree?.keys); // they come first, as the others come and go
    arrange([...entries.keys()].sort().sort((a, b) => Number(known.has(b)) - Number(known.has(a))));
    for (const [name, entry] of entries) {
      rows.get(name)?.show(entry, { changed: entry.value !== (before.get(name) ?? "nil"), input: inputs.has(name), editable: canEdit });
    }
    const notes = [frame?.unshown && `${frame.unshown} keys not shown`, state.read_only && "read-only", app.isPast && "as it was"];
    setText(byId("board-note"), notes.filter(Boolean).join(", "));
    for (const form of ["set", "send"]) {
      byId(form).toggleAttribute("hidden", state.read_only);
      byId(form).querySelector("button").toggleAttribute("disabled", !canEdit);
    }
    fill(byId("events"), app.edition, () => tree?.events.map((value) => element("option", { value })) ?? []);
  };
}
