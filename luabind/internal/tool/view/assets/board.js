// The blackboard: a row for each key, and the forms for new keys and events.

import { byId, element, fieldById, fill, setText } from "./dom.js";
import { Rows } from "./rows.js";
import { folded } from "./search.js";

/** @typedef {import("./messages.js").Entry} Entry @typedef {import("./app.js").App} App */

/**
 * Wires the form that sets a key or sends an event, and returns what draws it.
 * @param {App} app @param {"set" | "send"} form
 */
function editForm(app, form) {
  const [name, value] = [fieldById(`${form}-name`), fieldById(`${form}-value`)];
  /** The last frame before an edit whose own has not come yet. */
  let awaited = Infinity;

  /** @param {string} text @param {string} tone */
  function remark(text, tone) {
    setText(byId(`${form}-remark`), text, tone);
    value.ariaInvalid = String(tone === "failure");
  }

  byId(form).oninput = () => remark("", "plain");
  byId(form).onsubmit = async (event) => {
    event.preventDefault();
    remark("", "plain");
    awaited = app.frame?.seq ?? 0;
    const refusal = await app.edit({ do: form, agent: app.frame?.agent, name: name.value, value: value.value });
    if (!refusal) return;
    awaited = Infinity;
    remark(refusal, "failure");
  };

  return () => {
    const since = awaited === Infinity ? [] : app.frames.filter(({ seq }) => seq > awaited);
    const done = since.flatMap(({ steps }) => steps).find(({ type }) => type === form);
    if (done) {
      awaited = Infinity;
      remark(done.hint ? `Done, but ${done.hint}` : "", "interrupted");
    }
    byId(form).hidden = app.state.read_only;
    byId(form).querySelector("button")?.toggleAttribute("disabled", !app.canEdit);
  };
}

/** The agent's keys. Those that the tree mentions come first, set or not, as the others come and go. @param {App} app */
function entriesOf({ tree, frame }) {
  const known = new Set(tree?.keys);
  /** @type {Map<string, Entry>} */
  const entries = new Map((frame && !frame.unshown ? [...known] : []).map((name) => [name, { name, value: "nil" }]));
  for (const entry of frame?.board ?? []) entries.set(entry.name, entry);
  return [...entries.values()].sort((a, b) => Number(known.has(b.name)) - Number(known.has(a.name)) || (a.name < b.name ? -1 : 1));
}

/** Keeps the entries whose names hold the filter's text. @param {Entry[]} entries */
export function filtered(entries) {
  const wanted = folded(fieldById("filter").value).trim();
  return entries.filter(({ name }) => folded(name).includes(wanted));
}

/** @param {App} app */
export function blackboard(app) {
  const rows = new Rows(byId("board"), () => app.redraw(), (name, value) => app.edit({ do: "set", agent: app.frame?.agent, name, value }));
  const forms = [editForm(app, "set"), editForm(app, "send")];
  byId("filter").oninput = () => app.redraw();

  return () => {
    const { tree, frame, frames, index, canEdit, state } = app;
    const before = new Map((frames[index - 1] ?? frame)?.board.map(({ name, value }) => [name, value]));
    const inputs = new Set(tree?.inputs);
    rows.show(filtered(entriesOf(app)), ({ name, value }) => ({ changed: value !== (before.get(name) ?? "nil"), input: inputs.has(name), editable: canEdit }));
    const notes = [frame?.unshown && `${frame.unshown} keys not shown`, state.read_only && "read-only", app.isPast && "as it was"];
    setText(byId("board-note"), notes.filter(Boolean).join(", "));
    for (const draw of forms) draw();
    for (const list of /** @type {const} */ (["keys", "events"])) {
      fill(byId(list), app.edition, () => tree?.[list].map((value) => element("option", { value })) ?? []);
    }
  };
}
