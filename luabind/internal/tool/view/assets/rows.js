// Lists keys and their values. A table opens to its items, and a key's value may be edited in place.

import { element, setText } from "./dom.js";

/**
 * @typedef {import("./messages.js").Entry} Entry
 * @typedef {(name: string, value: string) => Promise<string>} Setter returns why the value was refused, or ""
 * @typedef {{ changed?: boolean, input?: boolean, editable?: boolean }} Traits
 */

/** Cuts the decimals of a long number or vector. To round could carry it across a limit. @param {string} value */
function shortened(value) {
  if (/^-?[\d.]+$/.test(value)) return value.replace(/(\.\d{6})\d+$/, "$1…");
  return value.startsWith("bt.vec(") ? value.replace(/(\.\d{2})\d{2,}(?![\de])/g, "$1…") : value;
}

class Row {
  /** @type {Entry} */
  #entry;
  /** Whether the field holds text of the user's that the game has not taken. */
  #isTyped = false;
  #isOpen = false;
  /** @type {Rows | undefined} */
  #items;

  /** @param {string} name @param {() => void} redraw @param {Setter} [set] */
  constructor(name, redraw, set) {
    this.#entry = { name, value: "nil" };
    this.redraw = redraw;
    this.set = set;
    this.field = element("input.value.code", { ariaLabel: name, spellcheck: false });
    this.flag = element("input.flag", { type: "checkbox", ariaLabel: `${name} is true`, onchange: () => this.#submit(String(this.flag.checked)) });
    this.expander = element("button.expand", { ariaLabel: `The items of ${name}`, onclick: () => this.#toggle() });
    this.remark = element("p.remark", { role: "alert" });
    this.list = element("div.items");
    this.element = element("div.key", {}, this.expander, element("label.code", { title: name }, name), this.field, this.flag, this.remark, this.list);
    this.element.dataset.key = name;
    this.#wireField();
  }

  /** Leaving the field sets the value, as Enter does. Esc drops it. */
  #wireField() {
    const { field } = this;
    field.onfocus = () => {
      if (!this.#isTyped) field.value = this.#entry.value;
      field.select();
    };
    field.oninput = () => {
      this.#isTyped = true;
      this.#complain("");
    };
    field.onblur = () => {
      const isWindow = document.activeElement === field; // it is the window that has lost the focus
      if (this.#isTyped && !isWindow && !this.remark.textContent) this.#submit(field.value);
      this.redraw();
    };
    field.onkeydown = async ({ key, isComposing }) => {
      if (key === "Escape") {
        this.#isTyped = false;
        this.#complain("");
      }
      if (key === "Enter" && !isComposing && !field.readOnly && (await this.#submit(field.value))) field.blur();
    };
  }

  /** @param {string} value */
  async #submit(value) {
    this.#isTyped = false;
    const refusal = (await this.set?.(this.#entry.name, value)) ?? "";
    if (refusal) {
      this.#isTyped = true;
      this.field.value = value;
    }
    this.#complain(refusal);
    this.redraw();
    return !refusal;
  }

  /** @param {string} refusal */
  #complain(refusal) {
    setText(this.remark, refusal);
    this.field.ariaInvalid = String(Boolean(refusal));
    if (refusal) this.remark.scrollIntoView({ block: "nearest" });
  }

  #toggle() {
    this.#isOpen = !this.#isOpen;
    this.redraw();
  }

  /** @param {Entry} entry @param {Traits} traits */
  show(entry, { changed = false, input = false, editable = false }) {
    const { field, flag, expander, element: { classList } } = this;
    const text = shortened(entry.value);
    this.#entry = entry;
    if (document.activeElement !== field && !this.#isTyped && field.value !== text) field.value = text;
    field.toggleAttribute("readonly", !editable || Boolean(entry.inexact));
    flag.toggleAttribute("disabled", field.readOnly);
    flag.toggleAttribute("hidden", !this.set || (entry.value !== "true" && entry.value !== "false"));
    flag.checked = entry.value === "true";
    classList.toggle("changed", changed);
    classList.toggle("input", input);
    classList.toggle("nil", entry.value === "nil");
    expander.toggleAttribute("hidden", !entry.items);
    expander.ariaExpanded = String(this.#isOpen);
    if (this.#isOpen) this.#items ??= new Rows(this.list, this.redraw);
    this.#items?.show((this.#isOpen && entry.items) || []);
  }
}

export class Rows {
  /** @type {Map<string, Row>} */
  #rows = new Map();

  /** @param {HTMLElement} container @param {() => void} redraw @param {Setter} [set] */
  constructor(container, redraw, set) {
    this.container = container;
    this.redraw = redraw;
    this.set = set;
  }

  /**
   * Adds and removes rows, and leaves the others in place, as one may have the focus.
   * @param {Entry[]} entries @param {(entry: Entry) => Traits} traitsOf
   */
  show(entries, traitsOf = () => ({})) {
    const old = this.#rows;
    this.#rows = new Map();
    let following = null;
    for (const entry of entries.toReversed()) {
      let id = entry.name;
      while (this.#rows.has(id)) id += "\n"; // keys that are tables all read alike
      const row = old.get(id) ?? new Row(entry.name, this.redraw, this.set);
      if (!old.delete(id)) this.container.insertBefore(row.element, following);
      this.#rows.set(id, row);
      row.show(entry, traitsOf(entry));
      following = row.element;
    }
    for (const row of old.values()) row.element.remove();
  }
}
