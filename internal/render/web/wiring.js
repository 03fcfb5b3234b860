// Leads the lines of a layered drawing from card to card. Ports belong to the destination, so a label
// stands at its arrow's head, and lines that arrive on the same ports share one.

import { centre, HEAD, through } from "./course.js";
import { stretch, turned } from "./draft.js";
import { pillWidth, TAG_HEIGHT } from "./measure.js";
import { boxOf } from "./pack.js";
import { groupBy } from "./view.js";

/** From a card to the labels that point at it. */
const NECK = HEAD + 6;

/**
 * What lines must have in common to share a label.
 * @param {Line} line
 */
export function arrivalOf(line) {
  return [line.to, line.route, line.unknown, line.change, line.label].join(" ");
}

/**
 * The room that a line's label takes in a draft.
 * @param {Line} line
 * @param {boolean} downwards
 */
export function slotOf(line, downwards) {
  const { width, height } = turned({ width: pillWidth(line.label), height: TAG_HEIGHT }, downwards);
  return { width, height: height + 3 };
}

/**
 * 1 for a line that runs with the draft, and -1 for one that closes a circle.
 * @param {Draft} draft
 * @param {Line} line
 */
function directionOf({ boxes }, line) {
  return Math.sign(boxOf(boxes, line.to).x - boxOf(boxes, line.from).x);
}

/** @param {Draft} draft */
export function makeRoomForLabels(draft) {
  /** @param {string} id */
  const middle = (id) => centre(boxOf(draft.boxes, id));
  for (const layer of draft.layers) {
    const arriving = draft.ways.filter(({ line }) => layer.cards.includes(line.to));
    const [before, after] = [1, -1].map((direction) => {
      const ways = arriving.filter(({ line }) => directionOf(draft, line) === direction);
      return Math.max(0, ...ways.map(({ line }) => slotOf(line, draft.downwards).width + NECK));
    });
    // A steep line needs a wider gap to be followed.
    const climbs = arriving.map(({ line, lanes }) => Math.abs((lanes[lanes.length - 1] ?? middle(line.from)).y - middle(line.to).y));
    stretch(draft, "x", layer.left - 1, before + Math.min(60, (draft.downwards ? 0.06 : 0.2) * Math.max(0, ...climbs)));
    stretch(draft, "x", layer.right + 1, after);
    layer.left -= before;
    layer.right += after;
  }
}

/**
 * Gives the course of each line.
 * @param {Draft} draft
 */
export function wire(draft) {
  const { boxes, ways, layers, downwards } = draft;
  const layerOf = new Map(layers.flatMap((layer) => layer.cards.map((id) => [id, layer])));
  const heights = endHeights(draft);
  return new Map(
    ways.map(({ line, lanes }) => {
      const direction = directionOf(draft, line);
      /** @param {Layer} layer */
      const across = ({ left, right }) => (direction > 0 ? [left, right] : [right, left]);
      const [from, to] = [line.from, line.to].map((id) => boxOf(boxes, id));
      const [first, last] = [line.from, line.to].map((id) => across(/** @type {Layer} */ (layerOf.get(id))));
      const [leaves, arrives] = [heights.get(`from ${line.id}`) ?? 0, heights.get(`to ${line.id}`) ?? 0];
      const tip = direction > 0 ? to.x : to.x + to.width;
      const points = [
        ...[direction > 0 ? from.x + from.width : from.x, first[1]].map((x) => ({ x, y: leaves })),
        ...lanes.flatMap(({ layer, y }) => across(layer).map((x) => ({ x, y }))),
        ...[last[0], tip].map((x) => ({ x, y: arrives })),
      ];
      const label = { x: tip - direction * (NECK + slotOf(line, downwards).width / 2), y: arrives };
      return [line.id, through(points, label, downwards)];
    }),
  );
}

/**
 * Spreads the ends of lines along the sides of their cards, in the order of where they lead.
 * @param {Draft} draft
 */
function endHeights(draft) {
  const { boxes, ways, downwards } = draft;
  const ends = ways.flatMap(({ line, lanes }) => {
    const [from, to] = [line.from, line.to].map((id) => centre(boxOf(boxes, id)));
    const [side, room] = [directionOf(draft, line), slotOf(line, downwards).height];
    return [
      { key: `from ${line.id}`, card: line.from, side, slot: line.id, room: 0, next: (lanes[0] ?? to).y },
      { key: `to ${line.id}`, card: line.to, side: -side, slot: arrivalOf(line), room, next: (lanes[lanes.length - 1] ?? from).y },
    ];
  });
  /** @param {typeof ends} slot */
  const mean = (slot) => slot.reduce((sum, end) => sum + end.next, 0) / slot.length;
  /** @type {Map<string, number>} */
  const heights = new Map();
  for (const side of groupBy(ends, (end) => `${end.card} ${end.side}`).values()) {
    const box = boxOf(boxes, side[0].card);
    const slots = [...groupBy(side, (end) => end.slot).values()].sort((a, b) => mean(a) - mean(b));
    // Labels keep their room. Bare lines share what is left, down to a single point.
    const labels = slots.reduce((sum, [end]) => sum + end.room, 0);
    const bareLines = slots.filter(([end]) => !end.room).length;
    const bare = Math.max(0, Math.min(downwards ? 14 : 7, (box.height - 12 - labels) / (bareLines || 1)));
    let y = centre(box).y - (labels + bareLines * bare) / 2;
    for (const slot of slots) {
      const room = slot[0].room || bare;
      for (const end of slot) heights.set(end.key, y + room / 2);
      y += room;
    }
  }
  return heights;
}
