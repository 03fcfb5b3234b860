// Turns the points that a layout gives into smooth lines.

import { turned } from "./draft.js";

/** The length of an arrow's head. */
export const HEAD = 8;

/** @param {number} n */
export function round(n) {
  return Math.round(n * 10) / 10;
}

/** @param {Point} point */
function spell({ x, y }) {
  return `${round(x)} ${round(y)}`;
}

/**
 * A line through points that run from left to right, or from right to left, and level at each of them.
 * @param {Point[]} points
 * @param {Point} label
 * @param {boolean} downwards turns it all
 * @returns {Course}
 */
export function through(points, label, downwards) {
  /** @param {Point} point */
  const at = (point) => spell(turned(point, downwards));
  const tip = points[points.length - 1];
  const direction = Math.sign(tip.x - points[0].x);
  const stops = [...points.slice(0, -1), { x: tip.x - direction * HEAD, y: tip.y }];
  let path = `M${at(stops[0])}`;
  for (let i = 1; i < stops.length; i++) {
    const [a, b] = [stops[i - 1], stops[i]];
    const x = (a.x + b.x) / 2;
    path += a.y === b.y ? `L${at(b)}` : `C${at({ x, y: a.y })} ${at({ x, y: b.y })} ${at(b)}`;
  }
  const angle = (downwards ? 90 : 0) + (direction > 0 ? 0 : 180);
  return { path, tip: turned(tip, downwards), angle, label: turned(label, downwards) };
}

/**
 * A bow from one box to another. That of the opposite line bends the other way.
 * @param {Box} from
 * @param {Box} to
 * @returns {Course}
 */
export function bow(from, to) {
  const [a, b] = [centre(from), centre(to)];
  const length = Math.hypot(b.x - a.x, b.y - a.y);
  const bend = Math.min(0.22, 90 / length);
  const control = { x: (a.x + b.x) / 2 + (b.y - a.y) * bend, y: (a.y + b.y) / 2 - (b.x - a.x) * bend };
  const [start, tip] = [border(from, control), border(to, control)];
  const angle = Math.atan2(tip.y - control.y, tip.x - control.x);
  const end = { x: tip.x - Math.cos(angle) * HEAD, y: tip.y - Math.sin(angle) * HEAD };
  const label = { x: (start.x + 2 * control.x + end.x) / 4, y: (start.y + 2 * control.y + end.y) / 4 };
  return { path: `M${spell(start)}Q${spell(control)} ${spell(end)}`, tip, angle: (angle * 180) / Math.PI, label };
}

/** @param {Box} box */
export function centre(box) {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/**
 * Where the way from a box's centre towards a point leaves the box.
 * @param {Box} box
 * @param {Point} towards
 */
function border(box, towards) {
  const { x, y } = centre(box);
  const [dx, dy] = [towards.x - x, towards.y - y];
  const share = Math.min(1, box.width / 2 / Math.abs(dx), box.height / 2 / Math.abs(dy));
  return { x: x + dx * share, y: y + dy * share };
}
