// The errors of all agents, and those that the game reported, such as a failed reload.

import { byId, element, fill, setText } from "./dom.js";

/** @param {import("./app.js").App} app */
export function problems(app) {
  /** Goes to the node and the agent of an error. @param {import("./messages.js").Problem} problem */
  function visit({ node, agent }) {
    app.select(app.nodes[node ?? -1]);
    if (agent && agent !== app.state.agent) app.steer({ do: "pick", agent });
  }

  /** @param {import("./messages.js").Problem} problem @param {number} i */
  function row({ file, line }, i) {
    return element("div.problem", {},
      file && element("button.ref.code", { onclick: () => visit(app.problems[i]) }, line ? `${file}:${line}` : file),
      element("p"), element("p.quiet"));
  }

  byId("alarm").onclick = () => byId("problems").scrollIntoView({ block: "nearest" });

  return () => {
    const list = byId("problem-list");
    setText(byId("alarm"), `${app.problems.length} ${app.problems.length === 1 ? "error" : "errors"}`);
    byId("alarm").toggleAttribute("disabled", !app.problems.length);
    byId("problems").toggleAttribute("hidden", !app.problems.length);
    fill(list, app.problems.map(({ file, line }) => [file, line]), () => app.problems.map(row));
    app.problems.forEach(({ message, node, agent, update, count }, i) => {
      const [text, details] = list.children[i].querySelectorAll("p");
      const times = count > 1 ? `, ${count.toLocaleString("en")} times in all` : "";
      setText(text, message);
      setText(details, agent ? `in ${app.nodes[node ?? -1]?.title}, agent ${agent}, update ${update ?? 0}${times}` : "reported by the game");
    });
  };
}
