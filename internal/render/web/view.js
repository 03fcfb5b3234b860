// Chooses what to draw: folding, the namespace filter and the switches.

/** With more workloads than this, a picture opens folded. */
const FOLD_ABOVE = 60;
/** With more lines than this, a layered drawing is slow to make and no easier to read. */
const CROWDED_ABOVE = 72;

/**
 * @param {number} n
 * @param {string} noun
 */
export function count(n, noun) {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

/**
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => string} keyOf
 */
export function groupBy(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/**
 * The choices with which a picture opens.
 * @param {Picture} picture
 * @returns {Choices}
 */
export function firstChoices(picture) {
  const large = picture.nodes.filter((node) => node.kind === "workload").length > FOLD_ABOVE;
  const changesOnly = large && picture.arrows.some((arrow) => arrow.change);
  return refolded(picture, { folded: new Set(), focus: picture.focus ?? [], quiet: false, changesOnly });
}

/**
 * Folds every namespace but those in focus if the choices leave too much to read, and none otherwise.
 * @param {Picture} picture
 * @param {Choices} choices
 * @returns {Choices}
 */
export function refolded(picture, choices) {
  const workloads = visible(picture, choices).nodes.filter((node) => node.kind === "workload");
  const namespaces = [...new Set(workloads.map((node) => node.parent ?? ""))];
  const large = workloads.length > FOLD_ABOVE || visible(picture, choices).arrows.length > CROWDED_ABOVE;
  const fold = large && namespaces.length > 1;
  return { ...choices, folded: new Set(fold ? namespaces.filter((id) => !choices.focus.includes(id)) : []) };
}

/**
 * @param {Picture} picture
 * @param {Choices} choices
 */
function visible(picture, { focus, quiet, changesOnly }) {
  const inFocus = new Set(
    picture.nodes.filter((node) => !focus.length || focus.includes(node.parent ?? "")).map((node) => node.id),
  );
  const linked = new Set();
  const changed = new Set();
  /** @type {number[]} */
  const arrows = [];
  picture.arrows.forEach((arrow, index) => {
    if ((changesOnly && !arrow.change) || !(inFocus.has(arrow.from) || inFocus.has(arrow.to))) return;
    changed.add(arrow.from).add(arrow.to);
    if (arrow.quiet && !quiet) return;
    linked.add(arrow.from).add(arrow.to);
    arrows.push(index);
  });
  const nodes = picture.nodes.filter(
    (node) =>
      linked.has(node.id) ||
      ((node.kind === "workload" || node.kind === "entry") && inFocus.has(node.id) && (!changesOnly || node.change || changed.has(node.id))),
  );
  return { nodes, arrows };
}

/**
 * @param {Picture} picture
 * @param {Choices} choices
 * @returns {View}
 */
export function viewOf(picture, choices) {
  const { nodes: all, arrows } = visible(picture, choices);
  const members = groupBy(picture.nodes, (node) => node.parent ?? "");
  /** @type {Map<string, string>} */
  const drawnAs = new Map();
  for (const node of all) drawnAs.set(node.id, node.parent && choices.folded.has(node.parent) ? node.parent : node.id);
  const drawn = new Set(drawnAs.values());

  const changes = changesByNamespace(picture);
  const cards = picture.groups
    .filter((group) => drawn.has(group.id))
    .map((group) => card(group, members.get(group.id) ?? [], changes.get(group.id) ?? []));
  const nodes = [...cards, ...all.filter((node) => drawn.has(node.id))];

  // A namespace with nothing to show in it is still part of the whole picture.
  const whole = !choices.focus.length && !choices.changesOnly;
  const used = new Set([...nodes.map((node) => node.parent), ...choices.focus]);
  const kept = picture.groups.filter((group) => !drawn.has(group.id) && (whole || used.has(group.id)));
  for (const group of kept) used.add(group.parent);
  const groups = picture.groups.filter((group) => kept.includes(group) || (used.has(group.id) && !drawn.has(group.id)));

  const bundles = groupBy(arrows, (index) => {
    const { from, to, change, unknown, route } = picture.arrows[index];
    return [drawnAs.get(from), drawnAs.get(to), change, unknown && "unknown", route && "route"].filter(Boolean).join("-");
  });
  /** @type {Line[]} */
  const lines = [];
  for (const [id, bundle] of bundles) {
    const first = picture.arrows[bundle[0]];
    const from = drawnAs.get(first.from) ?? "";
    const to = drawnAs.get(first.to) ?? "";
    if (from === to) continue;
    const alike = bundle.every((index) => picture.arrows[index].label === first.label);
    const sign = first.change ? { opened: "+ ", closed: "− " }[first.change] : "";
    const label = sign + (alike ? first.label : count(bundle.length, "connection")) + (first.unknown ? " ?" : "");
    lines.push({ id, from, to, label, route: !!first.route, unknown: !!first.unknown, change: first.change, arrows: bundle });
  }
  const marked = lines.filter((line) => line.change || line.unknown);
  return { groups, nodes, lines, crowded: lines.length > CROWDED_ABOVE, fewMarked: marked.length <= CROWDED_ABOVE };
}

/** @param {Picture} picture */
function changesByNamespace(picture) {
  const parents = new Map(picture.nodes.map((node) => [node.id, node.parent ?? ""]));
  const ends = picture.arrows
    .filter((arrow) => arrow.change)
    .flatMap(({ from, to, change }) => [...new Set([parents.get(from), parents.get(to)])].map((id) => ({ id, change })));
  return groupBy(ends, (end) => end.id ?? "");
}

/**
 * A folded namespace keeps count of whatever would stand out in it.
 * @param {Group} group
 * @param {PictureNode[]} members
 * @param {{change?: Change}[]} changes
 * @returns {PictureNode}
 */
function card(group, members, changes) {
  const workloads = members.filter((node) => node.kind === "workload");
  /** @type {[Tag["tone"], number][]} */
  const counts = [
    ["open", workloads.filter((node) => node.open).length],
    ["unknown", members.filter((node) => node.unknown).length],
    ["opened", changes.filter(({ change }) => change === "opened").length],
    ["closed", changes.filter(({ change }) => change === "closed").length],
  ];
  const tags = counts.filter(([, n]) => n).map(([tone, n]) => ({ tone, text: `${n} ${tone}` }));
  return { id: group.id, kind: "folded", name: group.name, note: count(workloads.length, "workload"), parent: group.parent, tags };
}
