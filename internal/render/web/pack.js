// Packs what no line ties together into rows.

import { cardOf, HEADER, headerOf, PADDING } from "./measure.js";

/** @typedef {Size & {boxes: [string, Box][]}} Block */

/**
 * @param {Item[]} items
 * @param {Map<string, Item[]>} children the items within each group
 * @param {number} gap
 * @returns {Block}
 */
export function pack(items, children, gap) {
  const blocks = items.map((item) => blockOf(item, children, gap));
  // Cards of one width line up in columns.
  const cards = blocks.filter((_, i) => !isGroup(items[i]));
  const widest = cards.reduce((width, card) => Math.max(width, card.width), 0);
  for (const card of cards) card.width = card.boxes[0][1].width = widest;

  const area = blocks.reduce((sum, block) => sum + (block.width + gap) * (block.height + gap), 0);
  const limit = blocks.reduce((width, block) => Math.max(width, block.width), Math.sqrt(area * 1.7));
  /** @type {Block} */
  const packed = { width: 0, height: 0, boxes: [] };
  let [x, y] = [0, 0];
  for (const block of [...blocks.filter((_, i) => isGroup(items[i])), ...cards]) {
    if (x + block.width > limit || (x > 0 && block === cards[0] && cards.length > 3)) [x, y] = [0, packed.height + gap];
    for (const entry of moved(block, x, y)) packed.boxes.push(entry);
    packed.width = Math.max(packed.width, x + block.width);
    packed.height = Math.max(packed.height, y + block.height);
    x += block.width + gap;
  }
  return packed;
}

/**
 * @param {Item} item
 * @returns {item is Group}
 */
export function isGroup(item) {
  return item.kind === "cluster" || item.kind === "namespace";
}

/**
 * @param {Block} block
 * @param {number} x
 * @param {number} y
 * @returns {[string, Box][]}
 */
export function moved(block, x, y) {
  return block.boxes.map(([id, box]) => [id, { ...box, x: box.x + x, y: box.y + y }]);
}

/**
 * @param {Item} item
 * @param {Map<string, Item[]>} children
 * @param {number} gap
 * @returns {Block}
 */
function blockOf(item, children, gap) {
  if (!isGroup(item)) {
    const { width, height } = cardOf(item);
    return { width, height, boxes: [[item.id, { x: 0, y: 0, width, height }]] };
  }
  const inner = pack(children.get(item.id) ?? [], children, gap);
  const width = Math.max(inner.width + 2 * PADDING, headerOf(item).width);
  const height = inner.height ? HEADER + 4 + inner.height + PADDING : HEADER + 2;
  return { width, height, boxes: [[item.id, { x: 0, y: 0, width, height }], ...moved(inner, PADDING, HEADER + 4)] };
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
