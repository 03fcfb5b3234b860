// Places a view: in layers from left to right, by dagre, or in rows when it is crowded.

import { bow, centre, through } from "./course.js";
import { cardOf, HEADER, headerOf, pillWidth, TAG_HEIGHT } from "./measure.js";
import { isGroup, moved, pack } from "./pack.js";
import { groupBy } from "./view.js";

/**
 * @param {View} view
 * @returns {Layout}
 */
export function layOut(view) {
  const children = groupBy([...view.groups, ...view.nodes], (item) => item.parent ?? "");
  if (view.lines.length && !view.crowded) return layered(view, children);
  const { width, height, boxes: packed } = pack(children.get("") ?? [], children, view.crowded ? 44 : 20);
  const boxes = new Map(packed);
  const courses = new Map(view.lines.map((line) => [line.id, bow(boxOf(boxes, line.from), boxOf(boxes, line.to))]));
  return { width, height, boxes, courses };
}

/**
 * @param {Map<string, Box>} boxes
 * @param {string} id
 */
export function boxOf(boxes, id) {
  const box = boxes.get(id);
  if (!box) throw new Error(`${id} has no place`);
  return box;
}

/**
 * @param {View} view
 * @param {Map<string, Item[]>} children
 * @returns {Layout}
 */
function layered(view, children) {
  const linked = new Set(view.lines.flatMap((line) => [line.from, line.to]));
  /** @type {(item: Item) => boolean} */
  const isLinked = (item) => linked.has(item.id) || (children.get(item.id) ?? []).some(isLinked);

  const graph = new dagre.graphlib.Graph({ compound: true, multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 22, edgesep: 12, ranksep: 44 });
  /** @type {Map<string, import("./pack.js").Block>} */
  const blocks = new Map();
  /** @type {Group[]} */
  const groups = [];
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
        groups.push(item);
        addChildren(item.id);
      } else {
        const { width, height } = cardOf(item);
        add(item.id, { width, height });
      }
    }
    const loose = items.filter((item) => !isLinked(item));
    if (!loose.length) return;
    const block = pack(loose, children, 20);
    blocks.set(`loose-${parent}`, block);
    add(`loose-${parent}`, { width: block.width, height: block.height });
  };
  addChildren("");
  for (const line of view.lines) {
    graph.setEdge(line.from, line.to, { width: pillWidth(line.label), height: TAG_HEIGHT, labelpos: "c" }, line.id);
  }
  dagre.layout(graph);

  // dagre leaves no room for headers, so the drawing is cut at the top of each group and pulled apart.
  const cuts = [...new Set(groups.map(({ id }) => graph.node(id).y - graph.node(id).height / 2))];
  /** @param {number} y */
  const down = (y) => y + cuts.filter((cut) => cut < y - 0.01).length * (HEADER - 10);

  /** @type {Map<string, Box>} */
  const boxes = new Map();
  /** @type {Map<number, number>} half the width of the layer at each x */
  const layers = new Map();
  for (const id of graph.nodes()) {
    const { x, y, width, height } = graph.node(id);
    if (groups.some((group) => group.id === id)) {
      const top = down(y - height / 2);
      boxes.set(id, { x: x - width / 2, y: top, width, height: down(y + height / 2) - top });
      continue;
    }
    layers.set(Math.round(x), Math.max(layers.get(Math.round(x)) ?? 0, width / 2));
    const box = { x: x - width / 2, y: down(y) - height / 2, width, height };
    const block = blocks.get(id);
    for (const [inner, placed] of block ? moved(block, box.x, box.y) : [/** @type {const} */ ([id, box])]) {
      boxes.set(inner, placed);
    }
  }
  // Cards fill their layer, so that lines start and end in step.
  for (const id of linked) {
    const box = boxOf(boxes, id);
    const half = Math.min(layers.get(Math.round(centre(box).x)) ?? 0, box.width / 2 + 40);
    Object.assign(box, { x: centre(box).x - half, width: 2 * half });
  }

  const ways = view.lines.map((line) => {
    const edge = graph.edge(line.from, line.to, line.id);
    const points = /** @type {Point[]} */ (edge.points).slice(1, -1).map(({ x, y }) => ({ x, y: down(y) }));
    return { line, points, label: { x: edge.x, y: down(edge.y) } };
  });
  const layout = { width: graph.graph().width, height: down(graph.graph().height + 1), boxes, ways, layers };
  for (const group of groups.reverse()) widen(layout, boxOf(boxes, group.id), headerOf(group).width);
  return { width: layout.width, height: layout.height, boxes, courses: coursesOf(layout) };
}

/** @typedef {{line: Line, points: Point[], label: Point}} Way */
/** @typedef {Size & {boxes: Map<string, Box>, ways: Way[], layers: Map<number, number>}} Draft */

/**
 * Makes a group as wide as its header, by moving all that lies to the right of it.
 * @param {Draft} draft
 * @param {Box} group
 * @param {number} width
 */
function widen(draft, group, width) {
  const extra = Math.ceil(width - group.width);
  if (extra <= 0) return;
  const cut = group.x + group.width - 1;
  /** @param {number} x */
  const right = (x) => (x > cut ? x + extra : x);
  for (const box of draft.boxes.values()) {
    Object.assign(box, { x: right(box.x), width: right(box.x + box.width) - right(box.x) });
  }
  for (const point of draft.ways.flatMap((way) => [...way.points, way.label])) point.x = right(point.x);
  draft.layers = new Map([...draft.layers].map(([x, half]) => [right(x), half]));
  draft.width += extra;
}

/**
 * Spreads the ends of lines along the sides of their cards, and keeps lines level across layers of cards.
 * @param {Draft} draft
 */
function coursesOf({ boxes, ways, layers }) {
  const ends = ways.flatMap(({ line, points }) => [
    { key: `${line.id} from`, node: line.from, next: points[0] },
    { key: `${line.id} to`, node: line.to, next: points[points.length - 1] },
  ]);
  /** @type {Map<string, Point[]>} each end, from its card outwards */
  const stubs = new Map();
  for (const side of groupBy(ends, ({ node, next }) => `${node} ${next.x > boxOf(boxes, node).x}`).values()) {
    const box = boxOf(boxes, side[0].node);
    const { x, y } = centre(box);
    const outwards = Math.sign(side[0].next.x - x);
    const step = Math.min(11, (box.height - 14) / Math.max(1, side.length - 1));
    const half = layers.get(Math.round(x)) ?? 0;
    side.sort((a, b) => a.next.y - b.next.y);
    side.forEach(({ key }, i) => {
      const at = y + (i - (side.length - 1) / 2) * step;
      const reaches = half > box.width / 2 + 12 ? [box.width / 2, half] : [box.width / 2];
      stubs.set(key, reaches.map((reach) => ({ x: x + outwards * reach, y: at })));
    });
  }
  return new Map(
    ways.map(({ line, points, label }) => {
      const direction = Math.sign(boxOf(boxes, line.to).x - boxOf(boxes, line.from).x);
      const middle = points.flatMap(({ x, y }) => {
        const half = layers.get(Math.round(x));
        if (half) return [-half, half].map((reach) => ({ x: x + direction * reach, y }));
        return Math.abs(x - label.x) < 1 ? [{ x, y }] : [];
      });
      const [start, end] = [stubs.get(`${line.id} from`) ?? [], stubs.get(`${line.id} to`) ?? []];
      return [line.id, through([...start, ...middle, ...end.reverse()], label)];
    }),
  );
}
