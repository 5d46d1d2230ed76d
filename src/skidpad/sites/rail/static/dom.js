/**
 * Makes an element from "tag.class.class", its attributes and its children. Strings become text and never markup.
 * A function is a listener for the event of that name. False and null, as attributes or children, are left out.
 */
export function h(spec, attributes = {}, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? "" : value);
  }
  if (element.id) element.dataset.testid = element.id;
  element.append(...children.flat(Infinity).filter(isPresent));
  return element;
}

function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}
