// Turns the points that a layout gives into smooth lines.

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
 * A curve through points that run from left to right, or from right to left. It is level at its ends
 * and never overshoots a point, so it stays in the lane that the layout kept free.
 * @param {Point[]} points
 * @param {Point} label
 * @returns {Course}
 */
export function through(points, label) {
  const tip = points[points.length - 1];
  const direction = Math.sign(tip.x - points[0].x);
  const stops = [...points.slice(0, -1), { x: tip.x - direction * HEAD, y: tip.y }];
  /** @param {number} i */
  const rise = (i) => (stops[i + 1].y - stops[i].y) / (stops[i + 1].x - stops[i].x || 1);
  const slopes = stops.map((_, i) => {
    if (i === 0 || i === stops.length - 1 || rise(i - 1) * rise(i) <= 0) return 0;
    return (2 * rise(i - 1) * rise(i)) / (rise(i - 1) + rise(i));
  });
  let path = `M${spell(stops[0])}`;
  for (let i = 1; i < stops.length; i++) {
    const [a, b] = [stops[i - 1], stops[i]];
    const reach = (b.x - a.x) * 0.45;
    const leave = { x: a.x + reach, y: a.y + reach * slopes[i - 1] };
    const arrive = { x: b.x - reach, y: b.y - reach * slopes[i] };
    path += a.y === b.y ? `L${spell(b)}` : `C${spell(leave)} ${spell(arrive)} ${spell(b)}`;
  }
  return { path, tip, angle: direction > 0 ? 0 : 180, label };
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
