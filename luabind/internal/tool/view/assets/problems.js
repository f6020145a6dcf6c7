// The errors of all agents, and those that the game reported, such as a failed reload.

import { byId, element, fill, setText } from "./dom.js";
import { excerpt } from "./source.js";

/** @typedef {import("./messages.js").Problem} Problem */

/** @param {import("./app.js").App} app */
export function problems(app) {
  /** An error that no agent raised has no node, so its link opens the source below it. @param {Problem} problem @param {number} i */
  function row({ file, line, source }, i) {
    const lines = element("div");
    const onclick = () => {
      if (app.problems[i].agent) return app.visitError(app.problems[i]);
      lines.replaceChildren(...(lines.firstChild ? [] : [excerpt(file, line, source)]));
      lines.scrollIntoView({ block: "nearest" });
    };
    return element("div.problem", {},
      file && element("button.ref.code", { onclick }, line ? `${file}:${line}` : file), element("p"), element("p.quiet"), lines);
  }

  byId("alarm").onclick = () => byId("problems").scrollIntoView({ block: "nearest" });

  return () => {
    const list = byId("problem-list");
    setText(byId("alarm"), `${app.problems.length} ${app.problems.length === 1 ? "error" : "errors"}`);
    byId("alarm").toggleAttribute("disabled", !app.problems.length);
    byId("problems").toggleAttribute("hidden", !app.problems.length);
    fill(list, app.problems.map(({ file, line, source }) => [file, line, source]), () => app.problems.map(row));
    app.problems.forEach(({ message, node, agent, update, count }, i) => {
      const [text, details] = list.children[i].querySelectorAll("p");
      const times = count > 1 ? `, ${count.toLocaleString("en")} times in all` : "";
      setText(text, message);
      setText(details, agent ? `in ${app.nodes[node ?? -1]?.title}, agent ${agent}, update ${update ?? 0}${times}` : "reported by the game");
    });
  };
}
