// A league game that was played with real tiles, and its players' answers to its totals.

import { Button } from "../dialog.js";
import { html, signed } from "../html.js";
import { confirmChange, MemberName, When } from "./parts.js";
import { change, club } from "./requests.js";

/**
 * @typedef {import("./parts.js").Named & { total: number, confirmed: boolean }} Seat
 * @typedef {{ id: number, season: string, offered: number, void: boolean, counts: boolean,
 *   seats: Seat[] }} RealGame
 */

const DISPUTING = "It then counts for nobody. One of its players can enter it again.";

/** @param {RealGame} game */
export function realGameEntry(game) {
  const { id, seats } = game;
  const { member: me } = club();
  const waiting = seats.filter(({ confirmed }) => !confirmed);
  const asked = !game.void && waiting.some(({ member }) => member === me.id);
  const pending = `Waiting for ${waiting.map(({ name }) => name).join(", ")}`;
  /** @param {Seat} seat */
  const seat = ({ member, name, total }) =>
    html`<span><${MemberName} member=${member} name=${name} /> ${signed(total)}</span>`;
  const dispute = () => confirmChange("Dispute it", DISPUTING, "confirm-game", { id, on: false });
  const answers = html`
    <${Button} onClick=${dispute}>Dispute<//>
    <${Button} kind="primary" onClick=${() => change("confirm-game", { id, on: true })}>Confirm<//>`;
  const voiding = html`
    <${Button} onClick=${() => change("void-real-game", { id, on: !game.void })}>${game.void ? "Restore" : "Void"}<//>`;
  return html`
    <li key=${id}>
      <div>
        <b><bdi>${game.season}</bdi> · <${When} at=${game.offered} /></b>
        <p class="names">${seats.map(seat)}</p>
        <p class="note">${game.void ? "Void" : game.counts ? "Confirmed" : pending}</p>
      </div>
      ${asked ? answers : me.organiser && voiding}
    </li>`;
}
