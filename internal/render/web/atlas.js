// Looks things up in the whole picture, whatever is drawn.

import { groupBy } from "./view.js";

/** Arrow.spans counts the ports of TCP, UDP and SCTP in one run, this many to each. */
const PROTOCOL_SPAN = 100000;

export class Atlas {
  /** @param {Picture} picture */
  constructor(picture) {
    this.picture = picture;
    /** @type {Map<string, PictureNode>} */
    this.items = new Map([...picture.groups, ...picture.nodes].map((item) => [item.id, item]));
    this.leaving = groupBy(picture.arrows.keys(), (index) => picture.arrows[index].from);
    this.arriving = groupBy(picture.arrows.keys(), (index) => picture.arrows[index].to);
  }

  /** @param {string} id */
  item(id) {
    return /** @type {PictureNode} */ (this.items.get(id));
  }

  /**
   * The groups around an item, as "cluster / namespace".
   * @param {Item} item
   * @returns {string}
   */
  whereIs(item) {
    if (!item.parent) return "";
    const parent = this.item(item.parent);
    const several = this.picture.groups.filter((group) => group.kind === "cluster").length > 1;
    return [several && this.whereIs(parent), (several || parent.kind !== "cluster") && parent.name].filter(Boolean).join(" / ");
  }

  /**
   * The connections that have no arrow of their own, because both ends allow them to whole namespaces.
   * @param {PictureNode} workload
   * @param {boolean} outwards
   */
  unnamed(workload, outwards) {
    return this.picture.nodes
      .filter((other) => other.kind === "workload" && other !== workload && other.change !== "closed")
      .map((other) => {
        const [from, to] = outwards ? [workload, other] : [other, workload];
        const sent = this.wideSpans(this.leaving.get(from.id), "to", to);
        const taken = sent.length ? this.wideSpans(this.arriving.get(to.id), "from", from) : [];
        const shared = sent.flatMap(([a, b]) => taken.map(([c, d]) => [Math.max(a, c), Math.min(b, d)]));
        return { other, label: spellSpans(shared.filter(([first, last]) => first <= last)) };
      })
      .filter(({ label }) => label);
  }

  /**
   * @param {number[] | undefined} arrows
   * @param {"from" | "to"} end
   * @param {PictureNode} peer
   */
  wideSpans(arrows, end, peer) {
    const cluster = this.item(peer.parent ?? "").parent ?? "";
    return (arrows ?? [])
      .map((index) => this.picture.arrows[index])
      .filter((arrow) => arrow.change !== "closed" && !arrow.unknown)
      .filter((arrow) => this.item(arrow[end]).covers?.some((id) => id === peer.id || id === cluster))
      .flatMap((arrow) => arrow.spans ?? []);
  }
}

/** @param {number[][]} spans */
function spellSpans(spans) {
  /** @type {number[][]} */
  const merged = [];
  for (const [first, last] of spans.sort((a, b) => a[0] - b[0])) {
    const previous = merged[merged.length - 1];
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else merged.push([first, last]);
  }
  const words = merged.map((span) => {
    const [first, last] = span.map((port) => port % PROTOCOL_SPAN);
    const protocol = ["tcp", "udp", "sctp"][Math.floor(span[0] / PROTOCOL_SPAN)];
    if (first === 1 && last === 65535) return `all ${protocol}`;
    return (first === last ? `${first}` : `${first}-${last}`) + (protocol === "tcp" ? "" : `/${protocol}`);
  });
  return words.join(", ").replace("all tcp, all udp, all sctp", "all ports");
}
