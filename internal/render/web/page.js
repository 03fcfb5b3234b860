// Starts the page: connects the toolbar, the pointer and the keys to the explorer.

import { byId, element } from "./dom.js";
import { Explorer } from "./explorer.js";
import { startSearch } from "./search.js";

/** @type {Record<string, Point>} */
const DIRECTIONS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
const ZOOM_STEP = 1.3;

/** @param {EventTarget | null} target */
function drawnAt(target) {
  const drawn = target instanceof Element && target.closest("#map [data-id]");
  return drawn instanceof SVGElement ? { drawn, id: drawn.dataset.id ?? "" } : undefined;
}

/**
 * The lines that a pointer or the focus is on. Only a pointer cannot tell apart those that share a label.
 * @param {Explorer} explorer
 * @param {{drawn: SVGElement, id: string}} at
 */
function linesAt({ stage }, { drawn, id }) {
  return drawn.matches(".label:hover:not(:focus-visible)") ? stage.sharingLabel(id) : stage.view.lines.filter((line) => line.id === id);
}

/** @param {Explorer} explorer */
function connectToolbar(explorer) {
  const { picture, atlas, camera } = explorer;
  const namespaces = picture.groups.filter((group) => group.kind === "namespace");
  byId("namespace").append(
    element("option", { value: "" }, "All namespaces"),
    ...namespaces.map((group) => element("option", { value: group.id }, [atlas.whereIs(group), group.name].filter(Boolean).join(" / "))),
  );
  byId("namespace").value = explorer.choices.focus[0] ?? "";
  byId("namespace").onchange = () => {
    explorer.selection = {};
    explorer.filter({ focus: [byId("namespace").value].filter(Boolean) });
  };
  byId("quiet-switch").hidden = !picture.arrows.some((arrow) => arrow.quiet);
  byId("quiet").onchange = () => explorer.choose({ ...explorer.choices, quiet: byId("quiet").checked });
  byId("changes-switch").hidden = !picture.compared;
  byId("changes").onchange = () => explorer.filter({ changesOnly: byId("changes").checked });
  byId("zoom-in").onclick = () => camera.zoom(ZOOM_STEP);
  byId("zoom-out").onclick = () => camera.zoom(1 / ZOOM_STEP);
  byId("fit").onclick = () => camera.fit();

  const [system, { style }] = [matchMedia("(prefers-color-scheme: dark)"), document.documentElement];
  const isDark = () => (style.colorScheme ? style.colorScheme === "dark" : system.matches);
  const offerOther = () => byId("theme").replaceChildren(isDark() ? "Light" : "Dark");
  byId("theme").onclick = () => {
    style.colorScheme = isDark() ? "light" : "dark";
    offerOther();
  };
  system.onchange = offerOther;
  offerOther();

  /** @param {Item[] | undefined} matches */
  const mark = (matches) => {
    explorer.matches = matches;
    explorer.light();
  };
  startSearch(atlas, mark, (id) => {
    explorer.goTo(id);
    explorer.stage.focus(id);
  });
}

/**
 * What a click or the Enter key does. A folded namespace is selected by the first and unfolded by the second.
 * @param {Explorer} explorer
 * @param {EventTarget | null} target
 */
function activate(explorer, target) {
  const at = drawnAt(target);
  const arrows = at ? linesAt(explorer, at).flatMap((line) => line.arrows) : [];
  if (!at || (target instanceof Element && target.matches(".frame"))) explorer.select({});
  else if (arrows.length) explorer.select({ arrows });
  else if (at.drawn.matches(".fold, .folded.selected")) {
    explorer.toggleFold(at.id);
    explorer.stage.focus(at.id);
  } else explorer.select({ item: at.id });
}

/** @param {Explorer} explorer */
function connectMap(explorer) {
  const map = byId("map");
  map.addEventListener("click", (event) => explorer.camera.dragged || activate(explorer, event.target));
  map.addEventListener("pointerover", (event) => {
    const at = drawnAt(event.target);
    // In a crowd, a line exists only while its card is lit, so the way to the line must not put it out.
    if (explorer.stage.view.crowded && !at?.drawn.matches(".node")) return;
    explorer.light(at ? [at.id, ...linesAt(explorer, at).map((line) => line.id)] : []);
  });
  map.addEventListener("pointerleave", () => explorer.light());
  // On the document, since Chromium makes an SVG element with such a listener a stop of the Tab key.
  document.addEventListener("focusin", ({ target }) => {
    const at = drawnAt(target);
    if (!at?.drawn.matches(":is(.node, .label):focus-visible")) return;
    const box = explorer.stage.boxOf(at.id);
    if (box) explorer.camera.reveal(box);
    if (at.drawn.matches(".node") || !explorer.stage.view.crowded) explorer.light([at.id]);
  });
}

/**
 * @param {Explorer} explorer
 * @param {KeyboardEvent} event
 */
function press(explorer, event) {
  const { key, target } = event;
  const { camera, stage } = explorer;
  if (event.ctrlKey || event.metaKey || event.altKey || target === byId("search") || target === byId("namespace")) return;
  const at = drawnAt(target);
  const direction = DIRECTIONS[key];
  if (key === "/") byId("search").focus();
  else if (key === "+" || key === "=") camera.zoom(ZOOM_STEP);
  else if (key === "-") camera.zoom(1 / ZOOM_STEP);
  else if (key === "0") camera.fit();
  else if (key === "Escape") {
    if (explorer.selection.item || explorer.selection.arrows) explorer.select({});
    else if (explorer.choices.focus.length) explorer.filter({ focus: [] });
  } else if (at && (key === "Enter" || key === " ")) activate(explorer, target);
  else if (direction && at?.drawn.matches(".node")) {
    const next = stage.beside(at.id, direction) ?? at.id;
    if (explorer.selection.item) explorer.select({ item: next });
    stage.focus(next);
  } else if (direction && !byId("panel").contains(document.activeElement)) camera.pan(-80 * direction.x, -80 * direction.y);
  else return;
  event.preventDefault();
}

function start() {
  const explorer = new Explorer(JSON.parse(byId("picture").textContent ?? ""));
  connectToolbar(explorer);
  connectMap(explorer);
  document.addEventListener("keydown", (event) => press(explorer, event));
}

start();
