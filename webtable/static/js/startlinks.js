// The links that the start page of mj-table and the lobby of mj-club both have.

import { html } from "./html.js";
import { Icon } from "./icons.js";

/** @typedef {{ icon: string, label: string, note: string, hash: string }} StartLink */

/** @type {StartLink[]} Each `hash` needs its line in `route`, in routes.js. */
const START_LINKS = [
  { icon: "help", label: "Learn", note: "Never played? Start here", hash: "learn" },
  { icon: "hint", label: "Practise", note: "Waits, scores, discards", hash: "practise" },
  { icon: "book", label: "Look it up", note: "Scoring and words", hash: "lookup" },
  { icon: "phone", label: "Score pad", note: "For real tiles", hash: "pad" },
];

export const StartLinks = () => html`
    <div class="choices start-links">
      ${START_LINKS.map(
        ({ icon, label, note, hash }) => html`
          <a class="choice" href="#${hash}"><${Icon} name=${icon} /><b>${label}</b><small>${note}</small></a>`,
      )}
    </div>`;
