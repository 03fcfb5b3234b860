// Makes elements. Text only ever becomes a text node, so nothing in the input can become markup.

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {...(Node | string | false | undefined)} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const name in attributes) made.setAttribute(name, attributes[name]);
  for (const child of children) if (child) made.append(child);
  return made;
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} action
 * @param {...(Node | string | false | undefined)} children
 */
export function button(attributes, action, ...children) {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {Shape} drawing
 * @returns {SVGElement}
 */
export function svgElement({ tag, attributes, children }) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const name in attributes) made.setAttribute(name, attributes[name]);
  for (const child of children) made.append(typeof child === "string" ? child : svgElement(child));
  return made;
}

/** @param {string} id an element of page.html */
export function byId(id) {
  return /** @type {HTMLInputElement} */ (document.getElementById(id));
}
