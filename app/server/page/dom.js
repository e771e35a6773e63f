// Everything on the page is built here, from nodes and text. No string is ever read as markup.

import { RIGHT_TO_LEFT } from "./wording.js";

const RIGHT_TO_LEFT_PART = new RegExp(RIGHT_TO_LEFT);

function isolated(child) {
  if (typeof child !== "string") return child;
  return child.split(RIGHT_TO_LEFT_PART).map((part, at) => (at % 2 ? Object.assign(document.createElement("bdi"), { textContent: part }) : part));
}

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
  const given = children.flat(Infinity).filter(Boolean);
  // These take their direction from their own text, or can hold nothing else.
  const whole = node.matches("[dir], mark, textarea, option");
  node.replaceChildren(...(whole ? given : given.flatMap(isolated).filter(Boolean)));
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
