// Keeps the reader's choices and selection, and the map and the panel in step with them.

import { Atlas } from "./atlas.js";
import { Camera } from "./camera.js";
import { byId } from "./dom.js";
import { isGroup } from "./pack.js";
import { Panel } from "./panel.js";
import { Stage } from "./stage.js";
import { count, firstChoices, refolded, viewOf } from "./view.js";

export class Explorer {
  /** @type {{item?: string, arrows?: number[]}} */
  selection = {};
  /** @type {Item[] | undefined} */
  matches;
  camera = new Camera();

  /** @param {Picture} picture */
  constructor(picture) {
    this.picture = picture;
    this.atlas = new Atlas(picture);
    this.panel = new Panel(this.atlas, {
      goTo: (id) => this.goTo(id),
      selectArrows: (arrows) => this.select({ arrows }),
      focus: (id) => this.filter({ focus: [id] }),
      toggleFold: (id) => this.toggleFold(id),
      clear: () => this.select({}),
    });
    this.choices = firstChoices(picture);
    this.stage = this.choose(this.choices);
  }

  /** @param {Choices} choices */
  choose(choices) {
    const stage = new Stage(viewOf(this.picture, choices));
    this.choices = choices;
    this.stage = stage;
    byId("namespace").value = choices.focus[0] ?? "";
    byId("quiet").checked = choices.quiet;
    byId("changes").checked = choices.changesOnly;
    const { nodes, lines, crowded } = stage.view;
    const empty = choices.changesOnly ? "Nothing changes here." : "No workloads here.";
    byId("hint").textContent = crowded ? `${count(lines.length, "arrow")}: point at a box to see its own.` : nodes.length ? "" : empty;
    this.camera.fit(stage.layout);
    this.select(this.selection);
    return stage;
  }

  /** @param {Partial<Choices>} changes */
  filter(changes) {
    this.choose(refolded(this.picture, { ...this.choices, ...changes }));
  }

  /** @param {string} id */
  toggleFold(id) {
    const folded = new Set(this.choices.folded);
    const unfolds = folded.delete(id);
    if (!unfolds) folded.add(id);
    const choices = { ...this.choices, folded };
    // Among very many lines, a namespace is better read by itself, and folding it leads back to the whole.
    if (unfolds && viewOf(this.picture, choices).crowded) this.filter({ focus: [id] });
    else if (!unfolds && choices.focus.includes(id)) this.choose(withFolded(refolded(this.picture, { ...choices, focus: [] }), id));
    else this.choose(choices);
  }

  /**
   * Selects an item, and undoes whatever hides it.
   * @param {string} id
   */
  goTo(id) {
    const { kind, parent = "" } = this.atlas.item(id);
    const hidden = () => !this.stage.boxOf(id);
    this.selection = { item: id };
    if (hidden() && this.choices.folded.has(parent)) this.toggleFold(parent);
    if (hidden() && (this.choices.focus.length || this.choices.changesOnly)) this.filter({ focus: [], changesOnly: false });
    if (hidden() && this.choices.folded.has(parent)) this.toggleFold(parent);
    if (hidden() && kind !== "cluster") this.choose({ ...this.choices, quiet: true });
    this.select({ item: id });
    const box = this.stage.boxOf(id);
    if (box && this.stage.view.nodes.some((node) => node.id === id)) this.camera.reveal(box);
  }

  /** @param {Explorer["selection"]} selection */
  select(selection) {
    this.selection = selection;
    const item = selection.item && this.atlas.item(selection.item);
    if (selection.arrows) this.panel.arrows(selection.arrows);
    else if (!item) this.panel.overview();
    else if (isGroup(item)) this.panel.group(item, this.choices.folded.has(item.id));
    else this.panel.node(item);
    this.stage.mark("selected", this.selected());
    this.light();
  }

  /** The IDs under which the selection is drawn. */
  selected() {
    const { item, arrows } = this.selection;
    if (!arrows) return item ? [item] : [];
    const chosen = new Set(arrows);
    return this.stage.view.lines.filter((line) => line.arrows.some((arrow) => chosen.has(arrow))).map((line) => line.id);
  }

  /** @param {string[]} pointedAt */
  light(pointedAt = []) {
    const { stage, matches } = this;
    const found = (matches ?? []).map(({ id, parent }) => (parent && this.choices.folded.has(parent) ? parent : id));
    stage.mark("match", found);
    if (matches) stage.lightOnly(found);
    else stage.light(this.selected().length ? this.selected() : pointedAt);
  }
}

/**
 * @param {Choices} choices
 * @param {string} id
 */
function withFolded(choices, id) {
  return { ...choices, folded: new Set([...choices.folded, id]) };
}
