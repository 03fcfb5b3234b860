// Draws a view as a tree of shapes, which the page turns into elements and Go into a file.

import { HEAD, round } from "./course.js";
import { cardOf, headerOf, oneLine, pillWidth, TAG_HEIGHT } from "./measure.js";
import { boxOf } from "./pack.js";

/** @type {Record<string, string>} Outlines on a grid of 16 by 16. */
const ICONS = {
  workload: "M8 1.5l5.7 3.2v6.6L8 14.5l-5.7-3.2V4.7zM2.3 4.7L8 8l5.7-3.3M8 8v6.5",
  stateful: "M2.5 4c0-3 11-3 11 0s-11 3-11 0v8c0 3 11 3 11 0V4M2.5 8c0 3 11 3 11 0",
  daemon: "M2 2h5v5H2zM9 2h5v5H9zM2 9h5v5H2zM9 9h5v5H9z",
  job: "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13M8 4.5V8l2.5 1.7",
  addresses: "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13c-4 3-4 10 0 13c4-3 4-10 0-13M1.5 8h13",
  pods: "M8 1.8l5.4 3.1v6.2L8 14.2l-5.4-3.1V4.9z",
  wide: "M8 1.5v13M2.4 4.7l11.2 6.6M2.4 11.3l11.2-6.6",
  entry: "M9 2h5v12H9M1.5 8H10M7 5l3 3-3 3",
  folded: "M1.5 3h5L8 5h6.5v8.5h-13zM8 7.3v4M6 9.3h4",
};

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Shape | string)} children
 * @returns {Shape}
 */
export function shape(tag, attributes, ...children) {
  /** @type {Record<string, string>} */
  const spelt = {};
  for (const name in attributes) {
    const value = attributes[name];
    spelt[name] = typeof value === "number" ? String(round(value)) : value;
  }
  return { tag, attributes: spelt, children };
}

/** @param {...(string | false | undefined)} names */
function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * @param {number} x
 * @param {number} y
 */
export function translate(x, y) {
  return `translate(${round(x)} ${round(y)})`;
}

/**
 * @param {View} view
 * @param {Layout} layout
 */
export function draw(view, { boxes, courses }) {
  const names = new Map(view.nodes.map((node) => [node.id, node.name]));
  /** @type {Shape[]} */
  const lines = [];
  /** @type {Shape[]} */
  const labels = [];
  for (const line of view.lines) {
    const course = /** @type {Course} */ (courses.get(line.id));
    const title = `${names.get(line.from)} to ${names.get(line.to)}: ${line.label}`;
    lines.push(drawLine(line, course, title));
    labels.push(drawLabel(line, course));
  }
  /** @type {(children: Shape[]) => Shape} */
  const layer = (children) => ({ tag: "g", attributes: {}, children });
  // Cards go in reading order, which is also the order of the Tab key.
  const cards = view.nodes
    .map((node) => ({ node, box: boxOf(boxes, node.id) }))
    .sort((a, b) => a.box.y - b.box.y || a.box.x - b.box.x);
  return shape(
    "g",
    { class: classes("picture", view.crowded && "crowded", view.fewMarked && "few-marked") },
    layer(view.groups.map((group) => drawGroup(group, boxOf(boxes, group.id)))),
    layer(lines),
    layer(cards.map(({ node, box }) => drawNode(node, box))),
    layer(labels),
  );
}

/**
 * @param {Group} group
 * @param {Box} box
 */
function drawGroup(group, { x, y, width, height }) {
  const { note, places } = headerOf(group);
  return shape(
    "g",
    { class: classes("group", group.kind), "data-id": group.id, transform: translate(x, y) },
    shape("rect", { class: "frame", width, height, rx: 14 }),
    shape("text", { class: "name", x: 14, y: 23 }, oneLine(group.name)),
    shape("text", { class: "note", x: note, y: 23 }, oneLine(group.note ?? "", 90)),
    ...(group.tags ?? []).map((tag, i) => drawTag(tag, { x: places[i], y: 10.5 })),
  );
}

/**
 * @param {PictureNode} node
 * @param {Box} box
 */
export function drawNode(node, { x, y, width, height }) {
  const { places } = cardOf(node);
  const kind = classes("node", node.kind, node.open && "open", node.unknown && "unknown", node.change);
  return shape(
    "g",
    { class: kind, "data-id": node.id, transform: translate(x, y) },
    shape("title", {}, [node.name, node.note, ...(node.tags ?? []).map((tag) => tag.text)].filter(Boolean).join(", ")),
    shape("rect", { class: "card", width, height, rx: node.kind === "addresses" ? 22 : 9 }),
    shape("path", { class: "icon", transform: "translate(12 15) scale(1.12)", d: ICONS[node.icon ?? node.kind] }),
    shape("text", { class: "name", x: 40, y: node.note ? 21 : 28.5 }, oneLine(node.name)),
    shape("text", { class: "note", x: 40, y: 36.5 }, oneLine(node.note ?? "")),
    ...(node.tags ?? []).map((tag, i) => drawTag(tag, places[i])),
  );
}

/**
 * @param {Tag} tag
 * @param {Point} at
 */
function drawTag({ text, tone }, { x, y }) {
  return pill({ class: `tag ${tone}`, transform: translate(x, y) }, text);
}

/**
 * @param {Record<string, string>} attributes
 * @param {string} text
 */
function pill(attributes, text) {
  const width = pillWidth(text);
  return shape(
    "g",
    attributes,
    shape("rect", { width, height: TAG_HEIGHT, rx: TAG_HEIGHT / 2 }),
    shape("text", { x: width / 2, y: 12.2 }, oneLine(text)),
  );
}

/** @param {Pick<Line, "route" | "unknown" | "change">} line */
function manner(line) {
  return classes(line.route && "route", line.unknown && "unknown", line.change);
}

/**
 * @param {Pick<Line, "id" | "route" | "unknown" | "change">} line
 * @param {Omit<Course, "label">} course
 * @param {string} title
 */
export function drawLine(line, { path, tip, angle }, title) {
  return shape(
    "g",
    { class: classes("line", manner(line)), "data-id": line.id },
    shape("title", {}, title),
    shape("path", { class: "stroke", d: path }),
    shape("path", { class: "head", d: `M0 0l-${HEAD + 1} -4v8z`, transform: `${translate(tip.x, tip.y)} rotate(${round(angle)})` }),
  );
}

/**
 * @param {Line} line
 * @param {Course} course
 */
function drawLabel(line, { label }) {
  const transform = translate(label.x - pillWidth(line.label) / 2, label.y - TAG_HEIGHT / 2);
  return pill({ class: classes("label", manner(line)), "data-id": line.id, transform }, line.label);
}
