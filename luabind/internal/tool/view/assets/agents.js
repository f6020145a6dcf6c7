// The agent picker: an ID to type, and a list that the game hands out a page at a time.

import { get } from "./connection.js";
import { byId, element, fieldById, setText } from "./dom.js";
import { pill } from "./phrase.js";

/** @param {{ kind?: string, group?: string }} agent */
const identityOf = ({ kind, group } = {}) => [kind, group && `in ${group}`].filter(Boolean).join(" ");

/** @param {import("./app.js").App} app */
export function agentPicker(app) {
  const field = fieldById("agent");
  let next = 0;
  let loads = 0;

  /** @param {import("./messages.js").AgentRow} agent */
  function row(agent) {
    const { id, status, doing = "" } = agent;
    const onclick = () => {
      byId("agents").hidePopover();
      app.pick(id);
    };
    return element("button", { onclick, title: doing }, element("b", {}, String(id)), pill(status === "none" ? "idle" : status),
      identityOf(agent) && element("span.identity", {}, identityOf(agent)), element("span.path", {}, element("bdi", { dir: "ltr" }, doing)));
  }

  /** @param {number} from */
  async function load(from) {
    const filter = fieldById("only").checked && app.selected ? { running: app.selected.id } : {};
    const turn = ++loads;
    try {
      let page = await get("agents", { from, ...filter });
      while (!page.agents.length && page.next) page = await get("agents", { from: page.next, ...filter });
      if (turn !== loads) return; // answers can overtake each other
      next = page.next ?? 0;
      byId("agent-list").replaceChildren(...(page.agents.length ? page.agents.map(row) : ["There are none."]));
      byId("more-agents").hidden = !next;
    } catch (error) {
      app.warn(/** @type {Error} */ (error).message);
    }
  }

  byId("agents").ontoggle = (event) => event.newState === "open" && load(0);
  byId("only").onchange = byId("refresh-agents").onclick = () => load(0);
  byId("more-agents").onclick = () => load(next);
  field.onblur = () => app.redraw();
  field.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    if (/^\s*\d{1,9}\s*$/.test(field.value)) app.pick(Number(field.value));
    else app.warn("an agent's ID is a whole number");
    field.blur();
  };

  return () => {
    if (document.activeElement !== field) field.value = String(app.frame?.agent ?? "");
    setText(byId("identity"), identityOf(app.frame));
    setText(byId("browse"), `of ${app.state.agents.toLocaleString("en")} ▾`);
    byId("only").toggleAttribute("disabled", !app.selected);
    setText(byId("only-text"), app.selected ? `Only those running ${app.selected.title}` : "Select a node to list only those running it");
  };
}
