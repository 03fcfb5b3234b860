// Pans and zooms the map.

import { byId } from "./dom.js";

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  /** Whether the reader has left the view as fit made it. */
  fitted = true;
  /** @type {Size} */
  content = { width: 1, height: 1 };
  /** @type {Map<number, Point>} */
  pointers = new Map();
  travelled = 0;
  map = byId("map");

  constructor() {
    const { map } = this;
    map.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    map.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      this.pointers.set(event.pointerId, this.place(event));
      this.travelled = 0;
    });
    addEventListener("pointermove", (event) => this.drag(event));
    for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
      addEventListener(end, (event) => {
        this.pointers.delete(event.pointerId);
        map.classList.remove("dragged");
      });
    }
    new ResizeObserver(() => this.fitted && this.fit()).observe(map);
  }

  /** Whether the last press was a drag rather than a click. */
  get dragged() {
    return this.travelled > 5;
  }

  /** @param {MouseEvent} event */
  place(event) {
    const { left, top } = this.map.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** @param {WheelEvent} event */
  wheel(event) {
    event.preventDefault();
    // A pinch on a touchpad comes as small steps with the control key.
    const step = event.deltaY * (event.deltaMode ? 20 : 1) * (event.ctrlKey ? 5 : 1);
    this.zoom(Math.exp(-Math.max(-150, Math.min(150, step)) / 500), this.place(event));
  }

  /** @param {PointerEvent} event */
  drag(event) {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    const now = this.place(event);
    const other = [...this.pointers.values()].find((point) => point !== last);
    this.pointers.set(event.pointerId, now);
    this.travelled += Math.hypot(now.x - last.x, now.y - last.y);
    if (!this.dragged) return;
    this.map.classList.add("dragged");
    if (!other) return this.pan(now.x - last.x, now.y - last.y);
    /** @param {Point} point */
    const apart = (point) => Math.hypot(point.x - other.x, point.y - other.y) || 1;
    this.zoom(apart(now) / apart(last), other);
  }

  /**
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    this.x += dx;
    this.y += dy;
    this.fitted = false;
    byId("camera").setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
  }

  /**
   * @param {number} factor
   * @param {Point} about
   */
  zoom(factor, about = { x: this.map.clientWidth / 2, y: this.map.clientHeight / 2 }) {
    const scale = Math.max(0.03, Math.min(4, this.scale * factor));
    const shrink = 1 - scale / this.scale;
    this.scale = scale;
    this.pan((about.x - this.x) * shrink, (about.y - this.y) * shrink);
  }

  fit(content = this.content) {
    const { clientWidth: width, clientHeight: height } = this.map;
    this.content = content;
    this.scale = Math.max(0.03, Math.min(1.3, (width - 36) / content.width, (height - 72) / content.height));
    this.centreOn({ x: 0, y: -10, width: content.width, height: content.height });
    this.fitted = true;
  }

  /** @param {Box} box */
  centreOn(box) {
    this.x = this.map.clientWidth / 2 - (box.x + box.width / 2) * this.scale;
    this.y = this.map.clientHeight / 2 - (box.y + box.height / 2) * this.scale;
    this.pan(0, 0);
  }

  /**
   * Moves only if the box is out of sight or too small to read.
   * @param {Box} box
   */
  reveal(box) {
    const [left, top] = [this.x + box.x * this.scale, this.y + box.y * this.scale];
    const [right, bottom] = [left + box.width * this.scale, top + box.height * this.scale];
    const tiny = this.scale < 0.4;
    if (tiny) this.scale = 0.8;
    if (tiny || left < 0 || top < 0 || right > this.map.clientWidth || bottom > this.map.clientHeight) this.centreOn(box);
  }
}
