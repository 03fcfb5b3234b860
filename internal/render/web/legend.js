// Explains the marks that a view uses, and no others.

import { drawLine, shape } from "./draw.js";

/**
 * Each sample is 30 wide and 16 high.
 * @param {View} view
 * @returns {{sample: Shape, text: string}[]}
 */
export function legendOf({ nodes, lines, groups }) {
  const tones = new Set([...nodes, ...groups].flatMap((item) => item.tags ?? []).map((tag) => tag.tone));
  /** @param {string} kind */
  const card = (kind) => shape("g", { class: `node ${kind}` }, shape("rect", { class: "card", x: 1, y: 1, width: 28, height: 14, rx: kind === "addresses" ? 7 : 4 }));
  /** @param {Partial<Line>} manner */
  const line = (manner) => drawLine({ id: "", route: false, unknown: false, ...manner }, { path: "M1 8H22", tip: { x: 30, y: 8 }, angle: 0 }, "");
  /** @param {string} kind */
  const has = (kind) => nodes.some((node) => node.kind === kind);
  /** @param {Change} change */
  const changes = (change) => tones.has(change) || [...lines, ...nodes].some((item) => item.change === change);
  /** @type {[boolean, Shape, string][]} */
  const entries = [
    [lines.some((l) => !l.route && !l.unknown && !l.change), line({}), "may connect, on these ports"],
    [changes("opened"), line({ change: "opened" }), "opens"],
    [changes("closed"), line({ change: "closed" }), "closes"],
    [lines.some((l) => l.route), line({ route: true }), "routes to"],
    [tones.has("unknown") || lines.some((l) => l.unknown), line({ unknown: true }), "hangs on an unknown value"],
    [tones.has("open") || has("wide"), card("open"), "open: policies do not narrow it"],
    [has("addresses"), card("addresses"), "outside addresses"],
    [has("pods"), card("pods"), "pods that the input does not hold"],
    [has("folded"), card("folded"), "a folded namespace"],
  ];
  return entries.filter(([used]) => used).map(([, sample, text]) => ({ sample, text }));
}
