// The recent frames as a band of the branches that ran, with marks, and a cursor to scrub with.

import { byId, freshCanvas, setText, style } from "./dom.js";
import { namesake } from "./tree.js";

/** @typedef {import("./app.js").App} App @typedef {import("./messages.js").Frame} Frame */

/** The band is at least so many frames long, so that a short history does not look stretched. */
const LEAST_FRAMES = 60;
const BAND = { top: 15, height: 26 };
const BRANCH_COLOURS = ["#27496d", "#2c5a4e", "#54416f", "#5f5030", "#28565f", "#633c4c", "#44502e"];
/** A frame's mark is the first of these that it has. */
const MARKS = [["error", "failure"], ["aborted", "interrupted"], ["set", "match"], ["send", "match"], ["delivered", "running"]];

/** @type {WeakMap<Frame, { mark?: string, branch?: import("./tree.js").TreeNode }>} */
const summaries = new WeakMap();

/** A frame's mark, and the running branch of the outermost node that has a choice. @param {App} app @param {Frame} frame */
function summaryOf({ nodes }, frame) {
  let summary = summaries.get(frame);
  if (!summary) {
    const path = frame.running.map((id) => nodes[id]);
    const branch = path.find(({ up }) => up?.priority || up?.kind.endsWith("selector")) ?? path.at(-1);
    const mark = MARKS.find(([type]) => frame.steps.some((step) => step.type === type))?.[1];
    summaries.set(frame, (summary = { mark, branch }));
  }
  return summary;
}

/** Goes to the nearest interruption or error. @param {App} app @param {number} direction 1 or -1 */
function seekMark(app, direction) {
  for (let i = app.index + direction; app.frames[i]; i += direction) {
    if (["failure", "interrupted"].includes(summaryOf(app, app.frames[i]).mark ?? "")) return app.travel(i);
  }
}

/** @param {App} app @param {CanvasRenderingContext2D} pen @param {number} unit a frame's width */
function paintBand(app, pen, unit) {
  const { frames } = app;
  Object.assign(pen, { font: `11.5px ${style("sans")}`, textBaseline: "middle" });
  for (let from = 0, to = 0; from < frames.length; from = to) {
    const { branch } = summaryOf(app, frames[from]);
    while (to < frames.length && summaryOf(app, frames[to]).branch === branch && frames[to].agent === frames[from].agent) to++;
    if (!branch) continue;
    const width = (to - from) * unit;
    pen.fillStyle = BRANCH_COLOURS[(branch.up?.children.indexOf(branch) ?? 0) % BRANCH_COLOURS.length];
    pen.fillRect(from * unit, BAND.top, width > 4 ? width - 1 : width, BAND.height);
    const { title } = namesake(branch);
    pen.fillStyle = style("text");
    if (width > 24 && pen.measureText(title).width + 10 < width) pen.fillText(title, from * unit + 6, BAND.top + BAND.height / 2);
  }
}

/** @param {App} app @param {CanvasRenderingContext2D} pen @param {number} unit */
function paintMarks(app, pen, unit) {
  const paths = new Map(MARKS.toReversed().map(([, colour]) => [colour, new Path2D()]));
  app.frames.forEach((frame, i) => {
    const path = paths.get(summaryOf(app, frame).mark ?? "");
    const x = (i + 0.5) * unit;
    path?.moveTo(x - 4.5, 3);
    path?.lineTo(x + 4.5, 3);
    path?.lineTo(x, BAND.top - 2);
  });
  for (const [colour, path] of paths) {
    pen.fillStyle = style(colour);
    pen.fill(path);
  }
}

/** @param {App} app */
export function timeline(app) {
  const scrub = byId("scrub");
  scrub.oninput = () => app.travel(Number(scrub.value));
  byId("back").onclick = () => app.travel(app.index - 1);
  byId("forward").onclick = () => app.travel(app.index + 1);
  byId("previous-mark").onclick = () => seekMark(app, -1);
  byId("next-mark").onclick = () => seekMark(app, 1);
  byId("latest").onclick = () => app.showLatest();

  return () => {
    const { frames, index, isPast } = app;
    const length = Math.max(frames.length, LEAST_FRAMES);
    const frame = frames[index];
    Object.assign(scrub, { max: length - 1, value: Math.max(index, 0) });
    setText(byId("clock"), frame ? `${frame.between ? "after " : ""}update ${frame.update} · ${frame.now.toFixed(2)} s` : "");
    for (const id of ["latest", "forward", "next-mark"]) byId(id).toggleAttribute("disabled", !isPast);
    const { pen, width, height } = freshCanvas(byId("timeline"));
    const unit = width / length;
    pen.fillStyle = style("ground");
    pen.fillRect(0, BAND.top, width, BAND.height);
    paintBand(app, pen, unit);
    paintMarks(app, pen, unit);
    pen.fillStyle = style("text");
    if (frame) pen.fillRect(Math.min((index + 0.5) * unit - 1, width - 2), BAND.top - 2, 2, height);
  };
}
