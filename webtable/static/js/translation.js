// Keeps the page right under a browser's translator.
//
// A translator swaps text nodes for nodes of its own, and Preact goes on updating the old ones.
// So an element with text in it is keyed by its contents: when they change it is made afresh,
// and the translator sees new text.

import { h } from "../vendor/preact.js";

const UNTRANSLATED = ["kbd", "code"];

/** @param {unknown} child */
const isText = (child) => typeof child === "number" || (typeof child === "string" && child !== "");

/**
 * Preact's `h`, for templates.
 * @param {any} type
 * @param {Record<string, any> | null} props
 * @param {any[]} children
 */
export function element(type, props, ...children) {
  const parts = typeof type === "string" ? children.flat(Infinity) : [];
  if (!parts.some(isText)) return h(type, props, ...children);
  const contents = parts.map((part) => (isText(part) ? part : part && [part.key]));
  const key = JSON.stringify([props?.key, contents]);
  const more = UNTRANSLATED.includes(type) && { translate: false };
  return h(type, { ...props, ...more, key }, ...children);
}
