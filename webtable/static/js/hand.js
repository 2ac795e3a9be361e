// The player's own tiles: choosing one to discard, and arranging them.

import { speak } from "./announce.js";
import { classes, Component, html } from "./html.js";
import { play } from "./socket.js";
import { recall, remember, state, update } from "./store.js";
import { Face, tileName } from "./tiles.js";

const DRAG_PIXELS = { mouse: 5, other: 10 };

const shuffled = (codes) => codes.map((code) => [Math.random(), code]).sort(([a], [b]) => a - b).map(([, code]) => code);

/** The hand on the screen, for the keys that work from anywhere. */
export let ownHand = null;

export class Hand extends Component {
  order = []; // {id, code}, from left to right
  arranged = false; // by the player, in this deal
  current = null; // has the focus, whenever the hand has
  chosen = null; // by the player, so that a second tap or Space discards it
  gone = null; // the copy that was discarded
  ids = 0;

  componentDidMount() {
    ownHand = this;
  }

  componentWillUnmount() {
    ownHand = null;
  }

  getSnapshotBeforeUpdate() {
    return this.base.contains(document.activeElement);
  }

  componentDidUpdate(_props, _state, hadFocus) {
    if (hadFocus) this.focus();
  }

  /** Bring the order into line with the tiles held, moving as little as possible. */
  reconcile({ tiles, drawn, deal, opening }) {
    const { sorting } = state.prefs;
    const place = this.order.indexOf(this.current);
    const drawnBefore = this.drawn;
    if (deal !== this.deal) {
      const kept = recall("order", "sessionStorage");
      this.arranged = kept?.deal === deal;
      const dealt = sorting === "never" ? shuffled(tiles) : tiles; // they come sorted
      this.order = (this.arranged ? kept.codes : dealt).map((code) => ({ id: ++this.ids, code }));
      this.deal = deal;
    }
    const rest = [...tiles];
    const held = ({ code }) => rest.includes(code) && rest.splice(rest.indexOf(code), 1);
    const lastToKeep = (a, b) => (a === this.gone) - (b === this.gone);
    const kept = new Set([...this.order].sort(lastToKeep).filter(held));
    this.order = this.order.filter((tile) => kept.has(tile));
    this.order.push(...rest.map((code) => ({ id: ++this.ids, code })));
    const copies = this.order.filter(({ code }) => code === drawn);
    this.drawn = copies.reduce((a, b) => (a.id > b.id ? a : b), copies[0]);
    if (!this.arranged && (sorting === "always" || (sorting === "deal" && opening))) this.sort(this.drawn);
    if (!this.order.includes(this.chosen)) this.chosen = null;
    if (this.drawn && this.drawn !== drawnBefore) this.current = this.chosen ?? this.drawn;
    if (!this.order.includes(this.current)) this.current = this.order.at(place) ?? this.order.at(-1);
    const codes = this.order.map(({ code }) => code);
    remember("order", this.arranged || sorting !== "always" ? { deal, codes } : null, "sessionStorage");
  }

  sort(apart) {
    const rank = (tile) => (tile === apart ? Infinity : this.props.tiles.indexOf(tile.code));
    this.order.sort((a, b) => rank(a) - rank(b));
  }

  tidy() {
    this.arranged = false;
    this.sort();
    this.forceUpdate();
  }

  focus() {
    this.base.querySelector(`[data-id="${this.current?.id}"]`)?.focus({ preventScroll: true });
  }

  focused(tile) {
    if (tile === this.current) return;
    this.current = tile;
    this.chosen = null;
    this.forceUpdate();
  }

  choose(tile) {
    this.current = this.chosen = tile;
    this.focus();
    this.forceUpdate();
  }

  chooseOrDiscard() {
    if (this.chosen === this.current || this.props.onPick) return this.discard();
    this.choose(this.current);
    speak(`${tileName(this.current.code)} is chosen`);
  }

  step(by, carrying) {
    const { order, current } = this;
    const at = order.indexOf(current);
    if (carrying) {
      this.place(current, Math.max(0, Math.min(order.length - 1, at + by)));
      speak(`${tileName(current.code)} is at place ${order.indexOf(current) + 1}`);
      this.choose(current);
    } else if (Math.abs(by) > 1) {
      this.choose(order.at(by < 0 ? 0 : -1));
    } else {
      this.choose(order.at((at + by) % order.length));
    }
  }

  place(tile, index) {
    this.order.splice(this.order.indexOf(tile), 1);
    this.order.splice(index, 0, tile);
    this.arranged = true;
    this.forceUpdate();
  }

  discard(tile = this.current) {
    if (!tile) return;
    if (this.props.onPick) return this.props.onPick(tile);
    this.gone = tile;
    const declared = state.live.prompt?.moves.find(({ word }) => word === `b${tile.code}`);
    play(declared?.word ?? `${state.calling ? "o" : "d"}${tile.code}`);
  }

  click(event, tile) {
    const byKey = event.detail === 0;
    if (this.dragged && !byKey) return;
    if (this.props.onPick) this.props.onPick(tile);
    else if (!byKey && state.prefs.confirm && this.chosen !== tile) this.choose(tile);
    else if (state.prefs.confirm || event.detail < 2) this.discard(tile);
  }

  grab(down, tile) {
    this.dragged = false;
    const holding = new AbortController();
    const { signal } = holding;
    const least = DRAG_PIXELS[down.pointerType] ?? DRAG_PIXELS.other;
    const move = ({ clientX, clientY }) => {
      this.dragged ||= Math.hypot(clientX - down.clientX, clientY - down.clientY) >= least;
      if (!this.dragged) return;
      const over = document.elementFromPoint(clientX, clientY)?.closest("[data-id]");
      const index = this.order.findIndex(({ id }) => `${id}` === over?.dataset.id);
      if (index < 0 || !this.order.includes(tile) || this.order[index] === tile) return;
      this.place(tile, index);
    };
    addEventListener("pointermove", move, { signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => holding.abort(), { signal });
  }

  render(props) {
    this.reconcile(props);
    const { discards, advised } = props;
    const starred = this.order.findLast(({ code }) => code === advised);
    const light = (lit) => state.lit !== lit && update({ lit });
    return html`
      <div class=${classes("hand", discards.size && "live")} role="toolbar" aria-label="Your tiles"
        onPointerLeave=${() => light(null)}>
        ${this.order.map((tile) => {
          const name = tileName(tile.code);
          const notes = [tile === this.drawn && "just drawn", tile === starred && "advised"];
          return html`
            <button type="button" key=${tile.id} data-id=${tile.id} data-code=${tile.code} title=${name}
              class=${classes(
                "tile",
                tile === this.drawn && "drawn",
                tile === this.chosen && "chosen",
                tile === starred && "advised",
                discards.size && !discards.has(tile.code) && "barred",
              )}
              aria-label=${[name, ...notes].filter(Boolean).join(", ")}
              aria-pressed=${props.picked?.has(tile) || (props.onPick ? false : undefined)}
              tabindex=${tile === this.current ? 0 : -1}
              onFocus=${() => this.focused(tile)}
              onClick=${(event) => this.click(event, tile)}
              onPointerDown=${(event) => this.grab(event, tile)}
              onPointerEnter=${(event) => event.pointerType === "mouse" && light(tile.code)}>
              <${Face} code=${tile.code} />
            </button>`;
        })}
      </div>`;
  }
}
