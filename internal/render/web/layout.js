// Places a view: in layers, by dagre, or in rows when it is crowded.

import { bow } from "./course.js";
import { makeRoomForHeaders, turned } from "./draft.js";
import { cardOf } from "./measure.js";
import { boxOf, isGroup, moved, pack } from "./pack.js";
import { groupBy } from "./view.js";
import { arrivalOf, makeRoomForLabels, slotOf, wire } from "./wiring.js";

/** About what a laptop shows at once. The choice of direction does not hang on the real window, so all formats agree. */
const SCREEN = { width: 1100, height: 780 };

/**
 * @param {View} view
 * @returns {Layout}
 */
export function layOut(view) {
  const children = groupBy([...view.groups, ...view.nodes], (item) => item.parent ?? "");
  if (view.lines.length && !view.crowded) {
    // Traffic runs from left to right, unless running downwards makes the text clearly larger.
    /** @param {Size} size */
    const scale = ({ width, height }) => Math.min(1, SCREEN.width / width, SCREEN.height / height);
    const across = layered(view, children, false);
    const down = scale(across) < 0.75 && layered(view, children, true);
    return down && scale(down) > 1.15 * scale(across) ? down : across;
  }
  const { width, height, boxes: packed } = pack(children.get("") ?? [], children, view.crowded ? 44 : 20);
  const boxes = new Map(packed);
  const courses = new Map(view.lines.map((line) => [line.id, bow(boxOf(boxes, line.from), boxOf(boxes, line.to))]));
  return { width, height, boxes, courses };
}

/**
 * Gives dagre what lines tie together, and the rest of each group as one block.
 * @param {View} view
 * @param {Map<string, Item[]>} children
 * @param {boolean} downwards
 */
function graphOf(view, children, downwards) {
  const linked = new Set(view.lines.flatMap((line) => [line.from, line.to]));
  /** @type {(item: Item) => boolean} */
  const isLinked = (item) => linked.has(item.id) || (children.get(item.id) ?? []).some(isLinked);
  const arriving = groupBy(view.lines, (line) => line.to);

  const graph = new dagre.graphlib.Graph({ compound: true, multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 22, edgesep: 12, ranksep: downwards ? 22 : 34 });
  /** @type {Map<string, import("./pack.js").Block>} */
  const blocks = new Map();
  /** @type {Map<string, Group>} */
  const groups = new Map();
  /** @param {string} parent */
  const addChildren = (parent) => {
    /** @type {(id: string, label: object) => void} */
    const add = (id, label) => {
      graph.setNode(id, label);
      if (parent) graph.setParent(id, parent);
    };
    const items = children.get(parent) ?? [];
    for (const item of items.filter(isLinked)) {
      if (isGroup(item)) {
        add(item.id, {});
        groups.set(item.id, item);
        addChildren(item.id);
      } else {
        const { width, height } = turned(cardOf(item), downwards);
        const slots = [...groupBy(arriving.get(item.id) ?? [], arrivalOf).values()].map(([line]) => slotOf(line, downwards).height);
        add(item.id, { width, height: Math.max(height, slots.reduce((sum, slot) => sum + slot, 4)) });
      }
    }
    const loose = items.filter((item) => !isLinked(item));
    if (!loose.length) return;
    const block = pack(loose, children, 20);
    blocks.set(`loose-${parent}`, block);
    add(`loose-${parent}`, turned({ width: block.width, height: block.height }, downwards));
  };
  addChildren("");
  for (const line of view.lines) graph.setEdge(line.from, line.to, {}, line.id);
  return { graph, blocks, groups };
}

/**
 * @param {View} view
 * @param {Map<string, Item[]>} children
 * @param {boolean} downwards
 * @returns {Layout}
 */
function layered(view, children, downwards) {
  const { graph, blocks, groups } = graphOf(view, children, downwards);
  // Otherwise dagre goes by its last layout, and a view would depend on those before it.
  dagre.layout(graph, { useDynamic: false });

  const { width, height } = graph.graph();
  const frames = new Set(view.groups.map((group) => group.id));
  /** @type {Draft} */
  const draft = { downwards, width, height, frames, boxes: new Map(), layers: [], ways: [] };
  /** @param {Box} centred */
  const cornered = ({ x, y, width, height }) => ({ x: x - width / 2, y: y - height / 2, width, height });
  for (const id of groups.keys()) draft.boxes.set(id, cornered(graph.node(id)));

  /** @type {Map<string, Layer>} */
  const layerAt = new Map();
  const leaves = graph.nodes().filter((id) => !groups.has(id));
  for (const [key, ids] of groupBy(leaves, (id) => graph.node(id).x.toFixed())) {
    /** @param {string[]} some */
    const widest = (some) => Math.max(...some.map((id) => graph.node(id).width));
    const cards = ids.filter((id) => !blocks.has(id));
    // The cards of a layer are of one width, so that lines start and end in step.
    for (const id of cards) draft.boxes.set(id, cornered({ ...graph.node(id), width: widest(cards) }));
    for (const id of ids) {
      const block = blocks.get(id);
      const { x, y } = turned(cornered(graph.node(id)), downwards);
      for (const [inner, box] of block ? moved(block, x, y) : []) draft.boxes.set(inner, turned(box, downwards));
    }
    const { x } = graph.node(ids[0]);
    layerAt.set(key, { left: x - widest(ids) / 2, right: x + widest(ids) / 2, cards });
  }
  draft.layers = [...layerAt.values()];
  draft.ways = view.lines.map((line) => {
    const points = /** @type {Point[]} */ (graph.edge(line.from, line.to, line.id).points).slice(1, -1);
    const lanes = points.flatMap(({ x, y }) => {
      const layer = layerAt.get(x.toFixed());
      return layer ? [{ layer, y }] : [];
    });
    return { line, lanes };
  });

  makeRoomForLabels(draft);
  makeRoomForHeaders(draft, [...groups.values()].reverse());
  const size = turned({ width: draft.width, height: draft.height }, downwards);
  return { ...size, boxes: new Map([...draft.boxes].map(([id, box]) => [id, turned(box, downwards)])), courses: wire(draft) };
}
