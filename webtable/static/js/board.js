// The four seats round the table, for a game in play and for a replay.

import { classes, Component, counted, figure, html, WINDS } from "./html.js";
import { fitTrays, flyIn, measurePrompt } from "./motion.js";
import { PresenceTag } from "./seats.js";
import { CallMark, Stakes } from "./stakes.js";
import { state } from "./store.js";
import { HIDDEN, Melds, Tile, tileNames, Tiles } from "./tiles.js";

const SIDES = ["bottom", "right", "top", "left"];

const onTurn = ({ phase, turn }) => (phase === "over" || phase === "dealing" ? null : turn);

const Plate = ({ seat, wind, active, call }) => html`
  <div class=${classes("plate", active && "active")}>
    <span class="wind" title=${WINDS[wind]} aria-hidden="true">${WINDS[wind][0]}</span>
    <span class="who">
      <bdi class="name" title=${seat.name}>${seat.name}</bdi>
      <span class="total"><span class="unseen">total </span>${figure(seat.total)}</span>
    </span>
    ${active && html`<span class="unseen">has the turn</span>`}
    <${PresenceTag} presence=${seat.presence} />
    ${seat.calling && html`<${CallMark} call=${call} />`}
    <span class=${classes("thinking", seat.thinking && "on")} role="img" aria-label="thinking"
      aria-hidden=${!seat.thinking}><b /><b /><b /></span>
  </div>`;

function Concealed({ tiles }) {
  if (tiles[0] !== HIDDEN) return html`<${Tiles} codes=${tiles} label="In hand" kind="open" />`;
  return html`
    <span class="backs" role="img" aria-label="${counted(tiles.length, "tile")} in hand">
      ${tiles.map(() => html`<i />`)}
    </span>`;
}

const Rack = ({ seat, children }) => html`
  <div class="rack fit">
    ${children}
    <${Melds} melds=${seat.melds} />
    <${Tiles} codes=${seat.bonus} label="Bonus tiles" kind="bonus" />
  </div>`;

function Pond({ seat: { discards, sideways }, side, latest, call }) {
  const from = side === "bottom" ? ".hand" : `.at-${side} .rack`;
  return html`
    <div class="tray">
      <div class="pond fit" role="img" aria-label="Discards: ${tileNames(discards) || "none"}">
        ${discards.map(
          (code, index) => html`
            <${Tile} key="${index}${code}" code=${code} data-from=${from}
              mark=${classes(latest && index === discards.length - 1 && "latest", index === sideways && "sideways")} />`,
        )}
      </div>
      ${call && html`<div class="call" key=${call.text} aria-hidden="true">${call.text}</div>`}
    </div>`;
}

function Compass({ board, bottom }) {
  const turn = onTurn(board);
  return html`
    <div class="compass">
      <span class="round">
        <b>${WINDS[board.wind]} round</b>
        <span>Hand ${board.hand + 1}</span>
      </span>
      <span class="left"><b>${board.wall.live}</b> <span>${board.wall.live === 1 ? "tile" : "tiles"} left</span></span>
      <${Stakes} of=${board} />
      ${turn !== null && html`<span class="pointer to-${SIDES[(turn - bottom + 4) % 4]}" />`}
    </div>`;
}

function Wall({ wall: { size, front, live, dead } }) {
  const stack = (index) => {
    const left = [2 * index, 2 * index + 1].filter((at) => at >= front && at < front + live + dead);
    return html`<i class=${classes(`high-${left.length}`, left[0] >= front + live && "dead")} />`;
  };
  const stacks = Array.from({ length: size / 2 }, (_, index) => stack(index));
  const length = stacks.length / 4;
  return html`
    <div class="wall" aria-hidden="true">
      ${["bottom", "left", "top", "right"].map(
        (side, n) => html`<div class="on-${side}">${stacks.slice(n * length, (n + 1) * length)}</div>`,
      )}
    </div>`;
}

/** `hand` takes the place of the bottom seat's tiles, and the children go above it. */
export class Board extends Component {
  componentDidMount() {
    this.resizing = new ResizeObserver(() => this.fit());
    this.resizing.observe(this.base);
    flyIn(this.base, false);
  }

  componentDidUpdate() {
    this.fit();
    flyIn(this.base, state.prefs.motion);
  }

  fit() {
    fitTrays(this.base);
    measurePrompt(this.base);
  }

  componentWillUnmount() {
    this.resizing.disconnect();
  }

  seat(wind, side) {
    const { board, hand, calls = [] } = this.props;
    const seat = board.seats[wind];
    const latest = board.last_discarder === wind;
    const plate = html`<${Plate} seat=${seat} wind=${wind} active=${onTurn(board) === wind} call=${board.call} />`;
    const pond = html`<${Pond} seat=${seat} side=${side} latest=${latest} call=${calls[wind]} />`;
    const shown = html`<div class="hand"><${Tiles} codes=${seat.tiles} label="In hand" /></div>`;
    const place =
      side === "bottom"
        ? html`<div class="place">${plate}${hand ?? shown}<${Rack} seat=${seat} /></div>`
        : html`<div class="place">${plate}<${Rack} seat=${seat}><${Concealed} tiles=${seat.tiles} /><//></div>`;
    return html`
      <section key=${side} class="seat at-${side}" aria-label="${WINDS[wind]}: ${seat.name}">
        ${place}${pond}
      </section>`;
  }

  render({ board, bottom, children }) {
    const seats = SIDES.map((side, turn) => this.seat((bottom + turn) % 4, side));
    return html`
      <div class="stage">
        <div class=${classes("board", state.prefs.wall && "walled", board.hand_size > 13 && "long")}>
          <div class="mat" />
          ${state.prefs.wall && html`<${Wall} wall=${board.wall} />`}
          <${Compass} board=${board} bottom=${bottom} />
          ${seats[1]}${seats[2]}${seats[3]}${seats[0]}
          <div class="actions">${children}</div>
        </div>
      </div>`;
  }
}
