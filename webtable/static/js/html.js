// Templates. Whatever is put into one is text, never markup.

import htm from "../vendor/htm.js";
import { element } from "./translation.js";

export { Component, createContext, render } from "../vendor/preact.js";
export const html = htm.bind(element);

/** Class names: the strings given, less the false ones. */
export const classes = (...names) => names.filter(Boolean).join(" ");

export const WINDS = ["East", "South", "West", "North"];
export const signed = (n) => (n > 0 ? `+${n}` : figure(n));
export const figure = (n) => (n < 0 ? `−${-n}` : `${n}`);
export const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
