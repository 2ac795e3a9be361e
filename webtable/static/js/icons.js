// Line icons on a 24-unit grid.

import { html } from "./html.js";

const PATHS = {
  menu: "M4 6h16M4 12h16M4 18h16",
  close: "M6 6l12 12M18 6L6 18",
  home: "M4 11l8-7 8 7M6 10v10h12V10",
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  cup: "M7 4h10v5a5 5 0 0 1-10 0zM7 6H4v1a4 4 0 0 0 4 4M17 6h3v1a4 4 0 0 1-4 4M12 14v6M8 20h8",
  chart: "M4 4v16h16M8 15l4-5 3 3 5-7",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  pause: "M8 5v14M16 5v14",
  play: "M8 5l11 7-11 7z",
  help: "M9 9a3 3 0 1 1 5 2.2c-1.2 1-2 1.5-2 3M12 18v.1",
  sliders: "M4 7h9M17 7h3M15 4v6M4 17h3M11 17h9M9 14v6",
  rules: "M6 3h12v18H6zM9 8h6M9 12h6M9 16h3",
  book: "M12 6c-2-2-6-2-9-1v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  share: "M12 15V4M8 8l4-4 4 4M5 13v7h14v-7",
  save: "M12 4v11M8 11l4 4 4-4M5 20h14",
  open: "M3 6h7l2 2h9v11H3z",
  invite: "M6 8a3.5 3.5 0 1 0 7 0 3.5 3.5 0 0 0-7 0M3 20c0-7 13-7 13 0M19 7v6M16 10h6",
  seat: "M7 4v16M7 13h10v7M7 8h2",
  phone: "M7 3h10v18H7zM11 18h2",
  replay: "M4 5v5h5M4.5 10A8 8 0 1 1 5 16",
  sort: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  first: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l8 7-8 7",
};

export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;

export const IconButton = ({ icon, label, hotkey, children, ...rest }) => html`
  <button type="button" class="tool" aria-label=${label} aria-keyshortcuts=${hotkey}
    title=${hotkey ? `${label} (${hotkey})` : label} ...${rest}>
    <${Icon} name=${icon} />${children}
  </button>`;
