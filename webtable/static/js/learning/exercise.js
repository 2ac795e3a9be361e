// The table's own board, hand and buttons, for a position that the server sets and judges.

import { Action, MoveButtons } from "../actions.js";
import { callOut, speak, toast } from "../announce.js";
import { Refusal } from "../api.js";
import { Board } from "../board.js";
import { Button, Dialog } from "../dialog.js";
import { focusTable } from "../focus.js";
import { Bar } from "../game.js";
import { Hand } from "../hand.js";
import { HandResult } from "../handresult.js";
import { Component, classes, html } from "../html.js";
import { closeDialog, openDialog, state, update } from "../store.js";
import { Tiles } from "../tiles.js";
import { spokenForm } from "./marked.js";
import { Panel, verdict } from "./panel.js";

const FRAME_MS_A_PACE = 160;

/**
 * @typedef {import("./panel.js").Scene} Scene
 * @typedef {import("./panel.js").Task} Task
 * @typedef {import("./panel.js").Frame} Frame
 * @typedef {object} Props
 * @property {string} title
 * @property {string} heading
 * @property {string} position a new one is fetched whenever this changes
 * @property {(answer: string[]) => Promise<Scene>} fetch with no answer, it sets the task
 * @property {string} onward the label of the button that is shown once no task is left
 * @property {() => void} onOnward
 * @property {unknown} children the bar's buttons
 *
 * @typedef {{ scene?: Scene, frame?: Frame, busy?: boolean, failure?: string }} State
 */

/** @param {{ result: any }} props */
const ResultDialog = ({ result }) => html`
  <${Dialog} kind="result" title="Result" footer=${html`<${Button} data-first onClick=${closeDialog}>Done<//>`}>
    <${HandResult} result=${result} />
  <//>`;

/** @extends {Component<Props, State>} */
export class Exercise extends Component {
  /** @type {Set<{ code: string }>} */
  picked = new Set();
  /** @type {Set<string>} */
  marked = new Set();
  requests = 0;

  componentDidMount() {
    update({ live: { onMove: this.move } });
    this.load([]);
  }

  /**
   * @param {Props} props
   * @param {State} before
   */
  componentDidUpdate(props, before) {
    if (props.position !== this.props.position) this.load([]);
    const { scene } = this.state;
    if (scene === before.scene) return;
    document.querySelector(".teacher")?.scrollTo(0, 0);
    const tryingAgain = scene?.right === false && scene.task;
    if (!tryingAgain && !state.dialog) focusTable();
  }

  componentWillUnmount() {
    this.requests++;
  }

  /** @param {string[]} answer */
  async load(answer) {
    const request = ++this.requests;
    const current = () => request === this.requests;
    if (!answer.length) this.picked.clear();
    update({ calling: false });
    this.setState({ busy: true, failure: "", ...(!answer.length && { scene: undefined }) });
    try {
      const scene = await this.props.fetch(answer);
      for (const frame of scene.frames) if (current()) await this.showFrame(frame);
      if (current()) this.show(scene);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (!current()) return;
      this.picked.clear();
      if (answer.length) toast(error.message);
      this.setState({ busy: false, failure: answer.length ? "" : error.message });
    }
  }

  /** @param {Frame} frame */
  showFrame(frame) {
    this.board = frame.board;
    this.setState({ frame });
    speak(frame.text);
    if (frame.call && state.prefs.pace) callOut(frame.seat, frame.call);
    return new Promise((done) => setTimeout(done, state.prefs.pace * FRAME_MS_A_PACE));
  }

  /** @param {Scene} scene */
  show(scene) {
    this.board = scene.board;
    if (scene.right !== true) this.picked.clear();
    this.marked.clear();
    this.setState({ scene, frame: undefined, busy: false });
    const words = scene.remark
      ? [verdict(scene), scene.remark, !scene.task && scene.text]
      : [scene.text, scene.task?.ask];
    speak(spokenForm(words.filter(Boolean).join(" ")));
  }

  get task() {
    return (!this.state.frame && this.state.scene?.task) || null;
  }

  /** @param {string[]} words */
  answer(words) {
    if (this.task && !this.state.busy) this.load(words);
  }

  /** @param {string} word */
  move = (word) => {
    if (this.task?.moves.length) this.answer([word]);
  };

  /** @param {{ code: string }} tile */
  pick = (tile) => {
    if (this.state.busy) return;
    if (!this.picked.delete(tile)) this.picked.add(tile);
    this.forceUpdate();
    if (this.picked.size === this.task?.pick) this.answer([...this.picked].map(({ code }) => code));
  };

  /** @param {string} word */
  mark(word) {
    if (!this.marked.delete(word)) this.marked.add(word);
    this.forceUpdate();
  }

  /** @param {Task} task */
  taskButtons({ moves, choices, several }) {
    const check = () =>
      this.marked.size ? this.answer([...this.marked]) : toast("Mark at least one tile first");
    const call = html`
      <${Action} kind="quiet" label=${this.board.call.name} hotkey="O" aria-pressed=${state.calling}
        onClick=${() => update({ calling: !state.calling })} />`;
    const buttons = choices.map(
      ({ word, label, tile }, index) => html`
        <${Action} key=${word} kind="option" label=${label} hotkey=${`${index + 1}`} data-move=${word}
          aria-pressed=${several ? this.marked.has(word) : undefined}
          onClick=${() => (several ? this.mark(word) : this.answer([word]))}>
          ${tile && html`<${Tiles} codes=${[tile]} />`}
        <//>`,
    );
    return html`
      <${MoveButtons} moves=${moves} claiming=${this.board.phase === "claims"} />
      ${moves.some(({ kind }) => kind === "call") && call}
      ${buttons}
      ${several && html`<${Action} kind="quiet" label="Check" hotkey="R" onClick=${check} />`}`;
  }

  prompt() {
    const { scene, frame } = this.state;
    const { task, board } = this;
    const done = scene && !frame && !task;
    const claiming = task?.moves.length && board.phase === "claims";
    const calling = `Choose the tile to discard with ${board.call.name}`;
    const showResult = () => openDialog(ResultDialog, { result: scene?.result });
    return html`
      <div class=${classes("prompt", task && "asked")}>
        <p class="question">
          ${claiming ? html`<${Tiles} codes=${[board.offer]} />` : null}
          <span class="words"><span>${state.calling ? calling : (frame?.text ?? task?.ask)}</span></span>
        </p>
        <div class="buttons">
          ${task && this.taskButtons(task)}
          ${done && scene.result && html`<${Action} kind="quiet" label="Result" hotkey="L" onClick=${showResult} />`}
          ${
            done &&
            html`<${Action} kind="go" label=${this.props.onward} hotkey="R" onClick=${this.props.onOnward} />`
          }
        </div>
      </div>`;
  }

  table() {
    const { task, board } = this;
    const { tiles, drawn } = board.seats[board.seat];
    const wanted = state.calling ? "call" : "discard";
    const discards = task?.moves.filter(({ kind }) => kind === wanted) ?? [];
    const usable = new Set(task?.pick ? tiles : discards.map((move) => move.tiles[0]));
    const hand = html`
      <${Hand} tiles=${tiles} drawn=${drawn} deal=${location.hash} discards=${usable} opening
        advised=${this.state.scene?.advised} picked=${this.picked} onPick=${task?.pick ? this.pick : null} />`;
    return html`<${Board} board=${board} bottom=${board.seat} hand=${hand} calls=${state.calls}>${this.prompt()}<//>`;
  }

  render() {
    const { title, heading, children } = this.props;
    const { scene, frame, busy, failure } = this.state;
    const note = failure || (frame ? "The others are playing…" : "Setting out the tiles…");
    const again = html`
      <div class="standby"><${Action} kind="go" label="Try again" onClick=${() => this.load([])} /></div>`;
    return html`
      <div class="screen exercise" data-busy=${Boolean(busy ?? true)}>
        <${Bar} title=${title}>${children}<//>
        <${Panel} heading=${heading} scene=${scene} note=${note} />
        <main>${failure ? again : this.board && this.table()}</main>
      </div>`;
  }
}
