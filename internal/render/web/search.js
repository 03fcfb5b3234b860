// Finds workloads, namespaces and peers by their names, their details and the ports on which they are reached.

import { byId, element } from "./dom.js";

const MOST_RESULTS = 30;

/**
 * @param {import("./atlas.js").Atlas} atlas
 * @param {(matches: Item[] | undefined) => void} mark is given nothing when the search is empty
 * @param {(id: string) => void} choose
 */
export function startSearch(atlas, mark, choose) {
  const [input, list] = [byId("search"), byId("results")];
  /** @type {{item: Item, name: string, text: string}[] | undefined} */
  let index;
  /** @type {Item[]} */
  let shown = [];
  let current = 0;

  /** @param {Item} item */
  const entryOf = (item) => {
    const ports = (atlas.arriving.get(item.id) ?? []).map((arrow) => atlas.picture.arrows[arrow].label);
    const words = [`${atlas.whereIs(item)}/${item.name}`, item.note, ...(item.details ?? []).map((detail) => detail.text), ...ports];
    return { item, name: item.name.toLowerCase(), text: words.join("\n").toLowerCase() };
  };

  /** @param {string} query */
  const find = (query) => {
    index ??= [...atlas.items.values()].filter((item) => item.name).map(entryOf);
    const words = query.split(/\s+/);
    /** @param {string} name */
    const rank = (name) => [name === query, name.startsWith(query), name.includes(query), true].indexOf(true);
    const found = index.filter(({ text }) => words.every((word) => text.includes(word)));
    return found.sort((a, b) => rank(a.name) - rank(b.name)).map(({ item }) => item);
  };

  /** @param {boolean} open */
  const show = (open) => {
    list.hidden = !open;
    input.setAttribute("aria-expanded", String(open));
    input.setAttribute("aria-activedescendant", open && shown.length ? `result-${current}` : "");
    for (const [i, option] of list.querySelectorAll("[role=option]").entries()) {
      option.setAttribute("aria-selected", String(i === current));
      if (open && i === current) option.scrollIntoView({ block: "nearest" });
    }
  };

  const update = () => {
    const query = input.value.trim().toLowerCase();
    const matches = query ? find(query) : undefined;
    shown = matches?.slice(0, MOST_RESULTS) ?? [];
    current = 0;
    list.replaceChildren(
      ...shown.map((item, i) => {
        const note = [item.kind === "namespace" || item.kind === "cluster" ? item.kind : item.note, atlas.whereIs(item)];
        const option = element("li", { id: `result-${i}`, role: "option" }, item.name, element("small", {}, note.filter(Boolean).join(" · ")));
        option.addEventListener("click", () => take(item));
        return option;
      }),
    );
    const more = (matches?.length ?? 0) - shown.length;
    if (more || !shown.length) list.append(element("li", {}, element("small", {}, more ? `and ${more} more` : "Nothing matches.")));
    show(!!matches);
    // A workload's details name its neighbours, so they light the map only where no name matches.
    const named = matches?.filter((item) => item.name.toLowerCase().includes(query));
    mark(named?.length ? named : matches);
  };

  /** @param {Item} [item] */
  const take = (item) => {
    input.value = "";
    update();
    input.blur();
    if (item) choose(item.id);
  };

  input.addEventListener("input", update);
  input.addEventListener("focus", () => show(!!input.value.trim()));
  input.addEventListener("blur", () => show(false));
  // Otherwise the input loses the focus, and the list closes before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") take();
    else if (event.key === "Enter" && shown.length) take(shown[current]);
    else if ((event.key === "ArrowDown" || event.key === "ArrowUp") && shown.length) {
      current = (current + (event.key === "ArrowDown" ? 1 : shown.length - 1)) % shown.length;
      show(true);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  });
}
