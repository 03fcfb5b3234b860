// Says what is known of the selected workload, arrow or namespace, or of the whole.

import { button, byId, element } from "./dom.js";
import { chip, detailList, portsTag, row, ruleCard, section } from "./parts.js";
import { count } from "./view.js";

/**
 * What the panel's buttons do.
 * @typedef {object} Actions
 * @property {(id: string) => void} goTo selects an item, and shows it if it is hidden
 * @property {(arrows: number[]) => void} selectArrows
 * @property {(namespace: string) => void} focus
 * @property {(namespace: string) => void} toggleFold
 * @property {() => void} clear
 */

export class Panel {
  /**
   * @param {import("./atlas.js").Atlas} atlas
   * @param {Actions} actions
   */
  constructor(atlas, actions) {
    this.atlas = atlas;
    this.picture = atlas.picture;
    this.actions = actions;
  }

  /** @param {...(Node | string)} children */
  fill(...children) {
    const panel = byId("panel");
    const focused = panel.contains(document.activeElement);
    panel.replaceChildren(...children);
    panel.scrollTop = 0;
    if (focused) panel.focus();
  }

  /**
   * @param {string} name
   * @param {string} note
   * @param {Tag[]} tags
   */
  heading(name, note, tags) {
    const close = button({ class: "close", "aria-label": "Close" }, this.actions.clear, "✕");
    const chips = tags.length > 0 && element("div", { class: "chips" }, ...tags.map(chip));
    return element("div", {}, close, element("h2", {}, name), element("p", {}, note), chips);
  }

  /** @param {Item} item */
  itemRow(item) {
    const note = [item.note, this.atlas.whereIs(item)].filter(Boolean).join(" · ");
    return row(item.name, note, undefined, () => this.actions.goTo(item.id));
  }

  /**
   * @param {number} index
   * @param {Item} [seenFrom] the end that goes without saying
   */
  arrowRow(index, seenFrom) {
    const arrow = this.picture.arrows[index];
    const ends = [arrow.from, arrow.to].map((id) => this.atlas.item(id)).filter((end) => end !== seenFrom);
    const places = ends.map((end) => (end.kind !== "workload" ? end.note : end.parent !== seenFrom?.parent && this.atlas.whereIs(end)));
    const outside = ends.findIndex((end) => end.kind !== "workload");
    const note = outside < 0 ? [...new Set(places.filter(Boolean))].join(" → ") : places[outside] || "";
    return row(ends.map((end) => end.name).join(" → "), note, portsTag(arrow), () => this.actions.selectArrows([index]));
  }

  overview() {
    const { nodes, groups, arrows, notes, compared } = this.picture;
    const workloads = nodes.filter((node) => node.kind === "workload" && node.change !== "closed");
    const namespaces = groups.filter((group) => group.kind === "namespace");
    /** @type {(heading: string, test: (arrow: Arrow) => unknown, empty?: string) => Node | string} */
    const arrowsThat = (heading, test, empty) =>
      section(heading, [...arrows.keys()].filter((index) => test(arrows[index])), (index) => this.arrowRow(index), empty);
    /** @param {string} id */
    const outside = (id) => this.atlas.item(id).kind === "addresses";
    /** @type {(keys: string, text: string) => Node[]} */
    const key = (keys, text) => [element("dt", {}, ...keys.split(" ").flatMap((k) => [element("kbd", {}, k), " "])), element("dd", {}, text)];
    const keys = [key("/", "search"), key("Tab Enter", "choose"), key("↑ ↓", "go to a neighbour, or pan"), key("+ - 0", "zoom, fit"), key("Esc", "go back")];
    this.fill(
      element("h2", {}, `${count(workloads.length, "workload")} in ${count(namespaces.length, "namespace")}`),
      element("p", {}, "An arrow is a connection that the network policies allow. Click a workload or an arrow to learn more."),
      compared ? arrowsThat("Opens", (arrow) => arrow.change === "opened", "Nothing.") : "",
      compared ? arrowsThat("Closes", (arrow) => arrow.change === "closed", "Nothing.") : "",
      arrowsThat("Unknown", (arrow) => arrow.unknown),
      section("Open to anyone, on every port", workloads.filter((node) => node.open), (node) => this.itemRow(node)),
      arrowsThat("Outside addresses", (arrow) => !arrow.quiet && !arrow.change && (outside(arrow.from) || outside(arrow.to))),
      section("Not in this picture", notes, (note) => element("p", {}, note)),
      element("h3", {}, "Keys"),
      element("dl", {}, ...keys.flat()),
    );
  }

  /** @param {PictureNode} node */
  node(node) {
    const { atlas, picture } = this;
    const workload = node.kind === "workload";
    /** @type {(heading: string, indexes: number[] | undefined, outwards: boolean) => Node | string} */
    const connections = (heading, indexes = [], outwards) => {
      const arrows = [...indexes].sort((a, b) => Number(!!picture.arrows[a].quiet) - Number(!!picture.arrows[b].quiet));
      const rows = [
        ...arrows.map((index) => () => this.arrowRow(index, node)),
        ...(workload && node.change !== "closed" ? atlas.unnamed(node, outwards) : []).map(({ other, label }) => () => {
          const note = [other.parent !== node.parent && atlas.whereIs(other), "neither end names the other"];
          return row(other.name, note.filter(Boolean).join(" · "), { text: label, tone: "open" }, () => this.actions.goTo(other.id));
        }),
      ];
      return section(heading, rows, (make) => make(), workload ? "Nothing." : undefined);
    };
    this.fill(
      this.heading(node.name, [node.note, atlas.whereIs(node)].filter(Boolean).join(" · "), [...(node.tags ?? []), ...(node.shared ?? [])]),
      connections(node.kind === "entry" ? "Routes to" : "Reaches", atlas.leaving.get(node.id), true),
      connections("Reached by", atlas.arriving.get(node.id), false),
      section(workload ? "Uses" : "About", node.details ? [node.details] : [], detailList),
    );
  }

  /**
   * @param {Item} group
   * @param {boolean} folded
   */
  group(group, folded) {
    const { nodes, groups, arrows } = this.picture;
    const members = [...groups, ...nodes].filter((item) => item.parent === group.id);
    const inside = new Set(members.map((item) => item.id));
    /** @type {(heading: string, near: "from" | "to", far: "from" | "to") => Node | string} */
    const crossing = (heading, near, far) => {
      const found = [...arrows.keys()].filter((i) => !arrows[i].quiet && inside.has(arrows[i][near]) && !inside.has(arrows[i][far]));
      return section(heading, found, (index) => this.arrowRow(index));
    };
    const namespace = group.kind === "namespace";
    const actions = [
      button({}, () => this.actions.toggleFold(group.id), folded ? "Unfold" : "Fold"),
      button({}, () => this.actions.focus(group.id), "Show only this"),
    ];
    this.fill(
      this.heading(group.name, namespace ? (group.note ?? "") : "cluster", group.tags ?? []),
      namespace && members.length ? element("div", { class: "actions" }, ...actions) : "",
      section("About", group.details ? [group.details] : [], detailList),
      section("Holds", members.filter((item) => item.kind === "workload" || item.kind === "namespace"), (item) => this.itemRow(item)),
      namespace ? crossing("Going out", "from", "to") : "",
      namespace ? crossing("Coming in", "to", "from") : "",
    );
  }

  /** @param {number[]} indexes */
  arrows(indexes) {
    if (indexes.length > 1) {
      const list = section("Choose one for its rules", indexes, (index) => this.arrowRow(index));
      this.fill(this.heading(count(indexes.length, "connection"), "", []), list);
      return;
    }
    const arrow = this.picture.arrows[indexes[0]];
    const ends = [arrow.from, arrow.to].map((id) => this.atlas.item(id));
    const verbs = arrow.unknown ? { opened: "may open", closed: "may close" } : { opened: "opens", closed: "closes" };
    const verb = arrow.change ? `This change ${verbs[arrow.change]} it.` : "";
    const note = arrow.route ? "A route. The network policies must allow its traffic as well." : verb;
    this.fill(
      this.heading(`${ends[0].name} → ${ends[1].name}`, note, [portsTag(arrow)]),
      section("Unknown because", arrow.unknown ? [arrow.unknown] : [], (reason) => element("p", {}, reason)),
      section(arrow.change === "closed" ? "Was allowed by" : "Allowed by", arrow.rules ?? [], (rule) => ruleCard(this.picture.rules[rule])),
      section("From", [ends[0]], (end) => this.itemRow(end)),
      section("To", [ends[1]], (end) => this.itemRow(end)),
    );
  }
}
