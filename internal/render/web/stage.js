// Holds the drawing of a view, and lights parts of it.

import { centre } from "./course.js";
import { byId, element, svgElement } from "./dom.js";
import { draw, shape, translate } from "./draw.js";
import { layOut } from "./layout.js";
import { legendOf } from "./legend.js";
import { boxOf } from "./pack.js";
import { groupBy } from "./view.js";

export class Stage {
  /** @param {View} view */
  constructor(view) {
    this.view = view;
    this.layout = layOut(view);
    this.root = svgElement(draw(view, this.layout));
    const drawn = /** @type {NodeListOf<SVGElement>} */ (this.root.querySelectorAll("[data-id]"));
    this.elements = groupBy(drawn, (made) => made.dataset.id ?? "");

    for (const made of drawn) {
      if (made.matches(".line")) {
        made.append(svgElement(shape("path", { class: "grip", d: made.querySelector(".stroke")?.getAttribute("d") ?? "" })));
      } else if (made.matches(".node, .label")) {
        made.setAttribute("tabindex", "0");
        made.setAttribute("role", "button");
        made.setAttribute("aria-label", this.elements.get(made.dataset.id ?? "")?.[0].querySelector("title")?.textContent ?? "");
      }
    }
    for (const { id, name, kind } of view.groups) {
      if (kind !== "namespace" || !view.nodes.some((node) => node.parent === id)) continue;
      const transform = translate(boxOf(this.layout.boxes, id).width - 32, 8);
      const attributes = { class: "fold", "data-id": id, transform, tabindex: 0, role: "button", "aria-label": `Fold ${name}` };
      const parts = [shape("title", {}, "Fold"), shape("rect", { width: 22, height: 22, rx: 6 }), shape("path", { d: "M6 11h10" })];
      this.elements.get(id)?.[0].append(svgElement(shape("g", attributes, ...parts)));
    }
    // In a crowd, lines cross cards, and the few that are shown belong on top.
    const [, lines, cards] = this.root.children;
    if (view.crowded) cards.after(lines);
    byId("camera").replaceChildren(this.root);
    byId("legend").replaceChildren(
      ...legendOf(view).map(({ sample, text }) => element("li", {}, svgElement(shape("svg", { width: 30, height: 16 }, sample)), text)),
    );
  }

  /**
   * Gives a class to some items, and takes it from all others.
   * @param {string} name
   * @param {string[]} ids
   */
  mark(name, ids) {
    for (const made of this.root.querySelectorAll(`.${name}`)) made.classList.remove(name);
    for (const id of ids) for (const made of this.elements.get(id) ?? []) made.classList.add(name);
  }

  /**
   * Lights nodes or lines, with all that they touch.
   * @param {string[]} ids
   */
  light(ids) {
    const nodes = this.view.nodes.map((node) => node.id).filter((id) => ids.includes(id));
    const lines = this.view.lines.filter((line) => ids.some((id) => line.id === id || line.from === id || line.to === id));
    this.mark("lit", [...nodes, ...lines.flatMap((line) => [line.id, line.from, line.to])]);
    this.mark("inbound", lines.filter((line) => nodes.includes(line.to)).map((line) => line.id));
    this.root.classList.toggle("dimmed", nodes.length + lines.length > 0);
  }

  /**
   * The lines whose label lies where that of one line does.
   * @param {string} id
   */
  sharingLabel(id) {
    const place = this.layout.courses.get(id)?.label;
    return this.view.lines.filter((line) => {
      const other = this.layout.courses.get(line.id)?.label;
      return other?.x === place?.x && other?.y === place?.y;
    });
  }

  /** @param {string[]} ids */
  lightOnly(ids) {
    this.mark("lit", ids);
    this.root.classList.add("dimmed");
  }

  /** @param {string} id */
  focus(id) {
    const made = this.elements.get(id)?.at(-1);
    const target = made?.matches("[tabindex]") ? made : made?.querySelector(".fold");
    (target instanceof SVGElement ? target : byId("map")).focus({ preventScroll: true });
  }

  /** @param {string} id */
  boxOf(id) {
    const label = this.layout.courses.get(id)?.label;
    return label ? { ...label, width: 0, height: 0 } : this.layout.boxes.get(id);
  }

  /**
   * The nearest card in a direction, with a preference for those straight ahead.
   * @param {string} id
   * @param {Point} direction
   */
  beside(id, direction) {
    const here = centre(boxOf(this.layout.boxes, id));
    const ahead = this.view.nodes.flatMap((node) => {
      const { x, y } = centre(boxOf(this.layout.boxes, node.id));
      const along = (x - here.x) * direction.x + (y - here.y) * direction.y;
      const across = Math.abs((x - here.x) * direction.y + (y - here.y) * direction.x);
      return along > 20 ? [{ id: node.id, cost: along + 2 * across }] : [];
    });
    return ahead.sort((a, b) => a.cost - b.cost)[0]?.id;
  }
}
