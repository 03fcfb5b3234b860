// Adjusts what dagre has placed. A draft always runs from left to right, and is turned at the end if the
// picture runs downwards.

import { HEADER, headerOf } from "./measure.js";
import { boxOf } from "./pack.js";

/**
 * Swaps the axes of a point, a size or a box, from the picture's to the draft's or back.
 * @template {Partial<Box>} T
 * @param {T} value
 * @param {boolean} downwards
 * @returns {T}
 */
export function turned(value, downwards) {
  return downwards ? { ...value, x: value.y, y: value.x, width: value.height, height: value.width } : value;
}

/**
 * Cuts the draft and pulls it apart. Groups grow; a card goes with its centre.
 * @param {Draft} draft
 * @param {"x" | "y"} axis
 * @param {number} cut
 * @param {number} extra
 */
export function stretch(draft, axis, cut, extra) {
  const size = axis === "x" ? "width" : "height";
  /** @param {number} at */
  const shift = (at) => (at > cut ? extra : 0);
  for (const [id, box] of draft.boxes) {
    const [start, end] = [box[axis], box[axis] + box[size]];
    if (draft.frames.has(id)) box[size] += shift(end) - shift(start);
    box[axis] += shift(draft.frames.has(id) ? start : (start + end) / 2);
  }
  if (axis === "y") for (const lane of draft.ways.flatMap((way) => way.lanes)) lane.y += shift(lane.y);
  else for (const layer of draft.layers) [layer.left, layer.right] = [layer.left + shift(layer.left), layer.right + shift(layer.right)];
  draft[size] += extra;
}

/**
 * dagre knows nothing of headers.
 * @param {Draft} draft
 * @param {Group[]} groups inner ones first
 */
export function makeRoomForHeaders(draft, groups) {
  const [across, down] = /** @type {("x" | "y")[]} */ (draft.downwards ? ["y", "x"] : ["x", "y"]);
  /** @param {Group} group */
  const boxAround = (group) => turned(boxOf(draft.boxes, group.id), draft.downwards);
  const tops = [...new Set(groups.map((group) => boxAround(group).y))].sort((a, b) => b - a);
  for (const top of tops) stretch(draft, down, top + 0.01, HEADER - (draft.downwards ? 6 : 10));
  for (const group of groups) {
    const { x, y, width, height } = boxAround(group);
    const lacking = Math.max(0, headerOf(group).width - width);
    for (const cut of [x + width - 1, x + 1]) stretch(draft, across, cut, lacking / 2);
    if (draft.downwards) stretch(draft, down, y + height - 1, 5);
  }
}
