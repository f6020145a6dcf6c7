// One agent's recent frames as a band of the branches that ran, with marks, and a cursor to scrub with.
// In a replay the band spans the whole recording.

import { byId, canvasById, fieldById, freshCanvas, setText, style } from "./dom.js";

/**
 * @typedef {import("./app.js").App} App
 * @typedef {import("./messages.js").Frame} Frame
 * @typedef {{ places: number[], length: number }} Axis the slot of each frame, and how many slots there are
 */

/** The band has at least so many slots, so that a short history does not look stretched. */
const LEAST_SLOTS = 60;
/** Time that was not watched takes this share of the band, however long it was. */
const GAP_SHARE = 0.08;
const BAND = { top: 15, height: 26 };
const BRANCH_COLOURS = ["#27496d", "#2c5a4e", "#54416f", "#5f5030", "#28565f", "#633c4c", "#44502e"];
/** A frame's mark is the first of these that it has. */
const MARKS = [["error", "failure"], ["aborted", "interrupted"], ["set", "match"], ["send", "match"], ["delivered", "running"]];

/** @type {WeakMap<Frame, string>} */
const marks = new WeakMap();

/** The colour of a frame's mark, or "". @param {Frame} frame */
function markOf(frame) {
  if (!marks.has(frame)) marks.set(frame, MARKS.find(([type]) => frame.steps.some((step) => step.type === type))?.[1] ?? "");
  return marks.get(frame) ?? "";
}

/** Whether updates were missed before a frame. @param {Frame[]} frames @param {number} i */
function followsGap(frames, i) {
  const { gap, update, between } = frames[i];
  return gap && i > 0 && update - (between ? 0 : 1) > frames[i - 1].update;
}

/** @param {App} app @returns {Axis} */
function axisOf({ frames, state }) {
  if (state.updates !== undefined) return { places: frames.map(({ update }) => update), length: state.updates + 1 };
  const gap = Math.ceil(Math.max(frames.length, LEAST_SLOTS) * GAP_SHARE);
  let length = 0;
  const places = frames.map((_, i) => {
    length += followsGap(frames, i) ? gap + 1 : 1;
    return length - 1;
  });
  return { places, length: Math.max(length, LEAST_SLOTS) };
}

/** Goes to the nearest interruption or error. @param {App} app @param {number} direction 1 or -1 */
function seekMark(app, direction) {
  const { frames } = app;
  for (let i = app.index + direction; frames[i]; i += direction) {
    if (["failure", "interrupted"].includes(markOf(frames[i]))) return app.travel(frames[i]);
  }
}

/** Goes to the next frame, which a replay may have to play first. @param {App} app @param {number} direction 1 or -1 */
function shift(app, direction) {
  const next = app.frames[app.index + direction];
  const update = (app.frame?.update ?? 0) + direction;
  if (next) app.travel(next);
  else if (update >= 0 && update <= (app.state.updates ?? -1)) app.goTo(update);
}

/** @param {CanvasRenderingContext2D} pen @param {string} text @param {string} colour @param {number} left @param {number} width */
function paintLabel(pen, text, colour, left, width) {
  pen.fillStyle = style(colour);
  if (width > 24 && pen.measureText(text).width + 10 < width) pen.fillText(text, left + 6, BAND.top + BAND.height / 2);
}

/** @param {App} app @param {CanvasRenderingContext2D} pen @param {number[]} places @param {number} unit a slot's width */
function paintBand({ frames, nodes }, pen, places, unit) {
  Object.assign(pen, { font: `11.5px ${style("sans")}`, textBaseline: "middle" });
  for (let from = 0, to = 1; from < frames.length; from = to++) {
    while (to < frames.length && frames[to].branch === frames[from].branch && !followsGap(frames, to)) to++;
    const left = places[from] * unit;
    if (followsGap(frames, from)) {
      const start = (places[from - 1] + 1) * unit;
      paintLabel(pen, "unwatched", "faint", start, left - start);
    }
    const branch = nodes[frames[from].branch ?? -1];
    if (!branch) continue;
    const width = (places[to - 1] + 1) * unit - left;
    pen.fillStyle = BRANCH_COLOURS[(branch.up?.children.indexOf(branch) ?? 0) % BRANCH_COLOURS.length];
    pen.fillRect(left, BAND.top, width > 4 ? width - 1 : width, BAND.height);
    paintLabel(pen, nodes[branch.namesake].title, "text", left, width);
  }
}

/** @param {App} app @param {CanvasRenderingContext2D} pen @param {number[]} places @param {number} unit */
function paintMarks({ frames }, pen, places, unit) {
  const paths = new Map(MARKS.toReversed().map(([, colour]) => [colour, new Path2D()]));
  frames.forEach((frame, i) => {
    const path = paths.get(markOf(frame));
    const x = (places[i] + 0.5) * unit;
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
  const scrub = fieldById("scrub");
  const goal = fieldById("goal");
  /** The update that the cursor is dragged over, if a replay has to play it first. @type {number | undefined} */
  let aim;

  scrub.oninput = () => {
    const slot = scrub.valueAsNumber;
    const frame = app.isReplay ? app.frameOf(slot) : app.frames[axisOf(app).places.findLastIndex((place) => place <= slot)];
    aim = frame ? undefined : slot;
    if (frame) app.travel(frame);
    app.redraw();
  };
  scrub.onchange = () => {
    if (app.isReplay && aim !== undefined) app.goTo(aim);
    aim = undefined;
  };
  goal.onkeydown = ({ key }) => {
    if (key !== "Enter") return;
    if (/^\s*\d{1,15}\s*$/.test(goal.value)) app.goTo(Number(goal.value));
    else app.warn("an update is a whole number");
    goal.value = "";
    goal.blur();
  };
  byId("back").onclick = () => shift(app, -1);
  byId("forward").onclick = () => shift(app, 1);
  byId("previous-mark").onclick = () => seekMark(app, -1);
  byId("next-mark").onclick = () => seekMark(app, 1);
  byId("latest").onclick = () => app.showLatest();

  return () => {
    const { frame, index, isPast, isReplay, state } = app;
    const { places, length } = axisOf(app);
    const cursor = aim ?? places[index] ?? 0;
    Object.assign(scrub, { max: length - 1, value: cursor });
    const total = isReplay ? ` of ${state.updates}` : "";
    const time = frame ? `${frame.between ? "after " : ""}update ${frame.update}${total} · ${frame.now.toFixed(2)} s` : "";
    setText(byId("clock"), aim === undefined ? time : `go to ${aim}${total}`);
    goal.hidden = !isReplay;
    for (const id of ["latest", "next-mark"]) byId(id).toggleAttribute("disabled", !isPast);
    byId("forward").toggleAttribute("disabled", !isPast && !isReplay);
    const { pen, width, height } = freshCanvas(canvasById("timeline"));
    const unit = width / length;
    pen.fillStyle = style("ground");
    pen.fillRect(0, BAND.top, width, BAND.height);
    paintBand(app, pen, places, unit);
    paintMarks(app, pen, places, unit);
    pen.fillStyle = style("text");
    if (frame) pen.fillRect(Math.min((cursor + 0.5) * unit - 1, width - 2), BAND.top - 2, 2, height);
  };
}
