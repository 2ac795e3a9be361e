// One board of a duplicate event that has closed: each seat's results, the replays, and the deal.

import { Copyable } from "../dialog.js";
import { html, signed, WINDS } from "../html.js";
import { percent } from "./events.js";
import { gameEntry } from "./games.js";
import { Link, List, MemberName, Section } from "./parts.js";
import { Loaded } from "./requests.js";

/**
 * @typedef {import("./parts.js").Named & { seat: number, change: number, share: number }} Result
 * @typedef {{ name: string, boards: number, wind: number, robot: number[], results: Result[],
 *   games: unknown[], file: string, code: string }} Board
 */

/**
 * @param {Board} board
 * @param {number} seat
 */
function seatResults({ results, robot }, seat) {
  const own = results.filter((result) => result.seat === seat);
  /** @param {Result} result */
  const row = ({ member, name, change, share }) => html`
    <tr>
      <th scope="row"><${MemberName} member=${member} name=${name} /></th>
      <td>${signed(change)}</td><td>${percent(share)}</td>
    </tr>`;
  return (
    own.length > 0 &&
    html`
    <table class="standings by-seat" aria-label="Results as ${WINDS[seat]}">
      <thead><tr><th scope="col">As ${WINDS[seat]}</th><th scope="col">Points</th><th scope="col">Score</th></tr></thead>
      <tbody>
        ${own.toSorted((a, b) => b.change - a.change).map(row)}
        <tr><th scope="row"><small>The strongest robot</small></th><td>${signed(robot[seat])}</td><td /></tr>
      </tbody>
    </table>`
  );
}

/** @param {{ id: string, board: string }} props */
export function BoardPage(props) {
  const [id, number] = [Number(props.id), Number(props.board)];
  /** @param {Board} board */
  const draw = (board) => {
    const tools = html`
      ${number > 1 && html`<${Link} kind="button" page="board" values=${{ id, board: number - 1 }}>Previous board<//>`}
      ${number < board.boards && html`<${Link} kind="button" page="board" values=${{ id, board: number + 1 }}>Next board<//>`}`;
    const note = html`<${Link} page="event" values=${{ id }}><bdi>${board.name}</bdi><//> · ${WINDS[board.wind]} round`;
    const file = `data:application/vnd.mahjong.mjpf+json,${encodeURIComponent(board.file)}`;
    return html`
      <${Section} title="Board ${number}" note=${note} tools=${tools}>
        ${WINDS.map((_, seat) => seatResults(board, seat))}
      <//>
      <${Section} title="Every table's play"><${List} of=${board.games} row=${gameEntry} empty="No table finished this board." /><//>
      <${Section} title="The deal" tools=${html`<a class="button" href=${file} download="board-${number}.mjpf">Download the file</a>`}>
        <${Copyable} label="MJQR code" text=${board.code} />
      <//>`;
  };
  return html`<${Loaded} what="board" asked=${{ event: id, board: number - 1 }} draw=${draw} />`;
}
