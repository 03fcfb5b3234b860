// What Go calls to make the formats that do not move.

import { draw, shape, translate } from "./draw.js";
import { layOut } from "./layout.js";
import { legendOf } from "./legend.js";
import { oneLine, widthOf } from "./measure.js";
import { firstChoices, viewOf } from "./view.js";

const MARGIN = 24;

/**
 * @param {Picture} picture
 * @returns {View}
 */
export function stillView(picture) {
  return viewOf(picture, firstChoices(picture));
}

/**
 * @param {Picture} picture
 * @returns {Shape}
 */
export function stillDrawing(picture) {
  const view = stillView(picture);
  const layout = layOut(view);
  const inner = Math.max(layout.width, 420);
  let [x, y] = [0, layout.height + 18];
  const legend = legendOf(view).map(({ sample, text }) => {
    const width = 38 + widthOf(text, 11);
    if (x + width > inner) [x, y] = [0, y + 24];
    const transform = translate(x, y);
    x += width + 18;
    return shape("g", { transform }, sample, shape("text", { class: "note", x: 38, y: 12 }, text));
  });
  if (!view.nodes.length) legend.push(shape("text", { class: "note", y: y + 12 }, "The input holds no workloads."));
  const width = Math.ceil(inner + 2 * MARGIN);
  const height = Math.ceil((legend.length ? y + 12 : layout.height) + 2 * MARGIN);
  return shape(
    "svg",
    { xmlns: "http://www.w3.org/2000/svg", width, height, viewBox: `0 0 ${width} ${height}`, role: "img" },
    shape("title", {}, oneLine(picture.title, 200)),
    shape("rect", { class: "paper", width, height, rx: 12 }),
    shape("g", { transform: translate(MARGIN, MARGIN) }, draw(view, layout), ...legend),
  );
}
