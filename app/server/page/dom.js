// Everything on the page is built here, from nodes and text. No string is ever read as markup.

export function el(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else node.setAttribute(key, value);
  }
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return node;
}

export function link(text, url) {
  const live = /^https?:\/\/\S+$/i.test(url);
  return live ? el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text) : text;
}

export function withLinks(text) {
  return text.split(/(https?:\/\/[^\s”]*?(?=,?\s|\)\.(?:\s|$)|”|$))/).map((part) => link(part, part));
}

export function button(text, onclick, properties = {}) {
  return el("button", { type: "button", onclick, ...properties }, text);
}

export function badge(tone, text = tone.replace("_", " ")) {
  return el(`span.badge.${tone}`, {}, text);
}
