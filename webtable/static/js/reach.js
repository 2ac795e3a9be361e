// How another device gets to this page.

import { html } from "./html.js";
import { state } from "./store.js";

/** @typedef {{ origin?: string, local: boolean }} Reach */

const reach = () => /** @type {{ reach: Reach } | null} */ (state.about)?.reach;
const onLoopback = () => ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

export const pageAddress = () =>
  `${(onLoopback() && reach()?.origin) || location.origin}${location.pathname}`;

export function LocalOnly() {
  if (!(onLoopback() && reach()?.local)) return null;
  return html`
    <p class="note">
      It works only on this computer, because the table is not open to your network. The manual
      explains that under “With friends”.
    </p>`;
}
