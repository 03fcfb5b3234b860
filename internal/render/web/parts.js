// The pieces of which the panel is made.

import { button, element } from "./dom.js";

/** A longer list ends in a button that shows the rest. */
const SHORT_LIST = 25;

/** @param {Tag} tag */
export function chip({ text, tone }) {
  return element("span", { class: `chip ${tone}` }, text);
}

/**
 * @param {string} name
 * @param {string} note
 * @param {Tag | undefined} tag
 * @param {() => void} action
 */
export function row(name, note, tag, action) {
  const words = element("span", {}, name, note && element("small", {}, note));
  return button({ class: "row" }, action, words, tag && chip(tag));
}

/**
 * A list under a heading. With no items it says `empty`, or else is left out.
 * @template T
 * @param {string} heading
 * @param {T[]} items
 * @param {(item: T) => Node} show
 * @param {string} [empty]
 */
export function section(heading, items, show, empty) {
  if (!items.length && !empty) return "";
  const made = element("section", { "aria-label": heading }, element("h3", {}, heading), ...items.slice(0, SHORT_LIST).map(show));
  if (!items.length) made.append(element("p", {}, empty));
  if (items.length > SHORT_LIST) {
    const showAll = () => {
      const rest = items.slice(SHORT_LIST).map(show);
      more.replaceWith(...rest);
      if (rest[0] instanceof HTMLElement) rest[0].focus();
    };
    const more = button({}, showAll, `Show all ${items.length}`);
    made.append(more);
  }
  return made;
}

/** @param {Detail[]} details */
export function detailList(details) {
  const list = element("dl", {});
  details.forEach(({ label, text, state }, i) => {
    const mark = state && chip({ text: state, tone: state === "indeterminate" ? "unknown" : "plain" });
    list.append(element("dt", {}, label !== details[i - 1]?.label && label), element("dd", {}, text, mark && " ", mark));
  });
  return list;
}

/** @param {Rule} rule */
export function ruleCard({ side, title, details }) {
  return element("div", { class: "rule" }, element("small", {}, side), element("strong", {}, title), details && detailList(details));
}

/** @param {Arrow} arrow */
export function portsTag({ label, change, unknown }) {
  const sign = change ? { opened: "+ ", closed: "− " }[change] : "";
  return /** @type {Tag} */ ({ text: sign + label + (unknown ? " ?" : ""), tone: change ?? (unknown ? "unknown" : "plain") });
}
