// Sizes text without a browser, so that the page and the SVG file agree.

export const HEADER = 34;
export const PADDING = 18;
export const TAG_HEIGHT = 17;

/**
 * One line of at most `limit` characters, with none that could steer a terminal or the text's direction.
 * @param {string} text
 * @param {number} limit
 */
export function oneLine(text, limit = 44) {
  const letters = [...text].map((letter) => {
    const code = letter.codePointAt(0) ?? 0;
    const control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    return control || /[\u2028-\u202e\u2066-\u2069]/.test(letter) ? " " : letter;
  });
  return letters.length > limit ? `${letters.slice(0, limit - 1).join("")}…` : letters.join("");
}

/**
 * A slightly generous width for the usual sans-serif fonts.
 * @param {string} text
 * @param {number} size
 */
export function widthOf(text, size) {
  let ems = 0;
  for (const letter of text) {
    if ("ijl.,:;'|! ·".includes(letter)) ems += 0.3;
    else if ("ftr-/()[]".includes(letter)) ems += 0.39;
    else if ("mwMW@…".includes(letter)) ems += 0.9;
    else if (letter >= "A" && letter <= "Z") ems += 0.7;
    else ems += letter > "\u2e7f" ? 1.05 : 0.58;
  }
  return Math.ceil(ems * size);
}

/** @param {string} text */
export function pillWidth(text) {
  return widthOf(oneLine(text), 10.5) + 12;
}

/**
 * The size of a node, and the places of its tags within it.
 * @param {PictureNode} node
 */
export function cardOf(node) {
  const text = Math.max(widthOf(oneLine(node.name), 13.8), widthOf(oneLine(node.note ?? ""), 11));
  const tags = node.tags ?? [];
  const width = Math.max(124, text + 54, ...tags.map((tag) => pillWidth(tag.text) + 20));
  let x = width;
  let y = 45 - TAG_HEIGHT - 4;
  const places = tags.map((tag) => {
    if (x + pillWidth(tag.text) > width - 10) {
      x = 10;
      y += TAG_HEIGHT + 4;
    }
    const place = { x, y };
    x += pillWidth(tag.text) + 4;
    return place;
  });
  return { width, height: tags.length ? y + TAG_HEIGHT + 8 : 48, places };
}

/**
 * The width of a group's header, and where its note and tags start.
 * @param {Group} group
 */
export function headerOf(group) {
  const note = 14 + widthOf(oneLine(group.name), 14) + 8;
  let width = note + widthOf(oneLine(group.note ?? "", 90), 11) + 8;
  const places = (group.tags ?? []).map((tag) => {
    width += pillWidth(tag.text) + 4;
    return width - pillWidth(tag.text) - 4;
  });
  return { width: width + 34, note, places };
}
