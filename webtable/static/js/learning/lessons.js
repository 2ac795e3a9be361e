// The list of lessons, a lesson step by step, and how far this browser has come.

import { ask } from "../api.js";
import { Button, Dialog } from "../dialog.js";
import { Component, html } from "../html.js";
import { IconButton } from "../icons.js";
import { go, startGame } from "../routes.js";
import { openDialog, recall, remember, state } from "../store.js";
import { Exercise } from "./exercise.js";
import { Entry, Leave, MenuPage } from "./menu.js";

/** @typedef {{ id: string, title: string, summary: string, done: string, steps: number }} Listed */

const BEGINNER = { tier: "basic", name: "" };
const FIRST_GAME = {
  opponents: [BEGINNER, BEGINNER, BEGINNER],
  options: { NumRounds: 1, Timeout: 0 },
  training: true,
};

/** @returns {Listed[]} */
const lessons = () => /** @type {any} */ (state.about).lessons;
/** @param {Listed} lesson */
const after = (lesson) => lessons()[lessons().indexOf(lesson) + 1];
const playFirstGame = () => startGame(FIRST_GAME);

/**
 * The step to go on from, and whether the lesson has ever been finished.
 * @param {Listed} lesson
 */
function progressIn({ id, steps }) {
  const { step, done } = recall("lessons")?.[id] ?? {};
  return { step: Number.isInteger(step) && step > 0 && step < steps ? step : 0, done: !!done };
}

/**
 * @param {Listed} lesson
 * @param {number} step
 */
function reach(lesson, step) {
  const done = progressIn(lesson).done || step === lesson.steps;
  remember("lessons", { ...recall("lessons"), [lesson.id]: { step: step % lesson.steps, done } });
}

function LessonList() {
  const next = lessons().find((lesson) => !progressIn(lesson).done);
  const entries = lessons().map((lesson, index) => {
    const { step, done } = progressIn(lesson);
    const status = done ? "Done" : step ? `Step ${step + 1} of ${lesson.steps}` : "";
    return html`
      <${Entry} badge=${done ? "✓" : index + 1} label=${lesson.title} note=${lesson.summary}
        status=${status} to="learn=${lesson.id}" first=${lesson === next} />`;
  });
  return html`
    <${MenuPage} title="Learn">
      <p>Each lesson takes a few minutes. Take them in order, or skip any that you know.</p>
      <ol>${entries}</ol>
      <button type="button" class="begin" data-first=${!next || undefined} onClick=${playFirstGame}>
        Play three beginner robots
      </button>
    <//>`;
}

/** @param {{ lesson: Listed }} props */
function DoneDialog({ lesson }) {
  const next = after(lesson);
  const footer = html`
    <${Button} onClick=${() => go("learn")}>All lessons<//>
    <${Button} kind="primary" data-first onClick=${next ? () => go(`learn=${next.id}`) : playFirstGame}>
      ${next ? `Next: ${next.title}` : "Play your first game"}
    <//>`;
  return html`<${Dialog} title="Lesson done" footer=${footer}><p>${lesson.done}</p><//>`;
}

/** @extends {Component<{ lesson: Listed }, { step: number }>} */
class Lesson extends Component {
  state = { step: progressIn(this.props.lesson).step };

  /** @param {string[]} answer */
  fetch = async (answer) => {
    const { lesson } = this.props;
    const { step } = this.state;
    const scene = await ask("lesson", { lesson: lesson.id, step, answer });
    if (scene.right) reach(lesson, step + 1);
    return scene;
  };

  render() {
    const { lesson } = this.props;
    const { step } = this.state;
    const last = step + 1 === lesson.steps;
    const onward = () =>
      last ? openDialog(DoneDialog, { lesson }) : this.setState({ step: step + 1 });
    const back = () => this.setState({ step: step - 1 });
    const skip = () => go(after(lesson) ? `learn=${after(lesson).id}` : "learn");
    return html`
      <${Exercise} title=${lesson.title} heading="Step ${step + 1} of ${lesson.steps}" position=${step}
        fetch=${this.fetch} onward=${last ? "Finish" : "Continue"} onOnward=${onward}>
        ${step > 0 && html`<${IconButton} icon="back" label="The step before" hotkey="B" onClick=${back} />`}
        <${IconButton} icon="last" label="Skip this lesson" hotkey="S" onClick=${skip} />
        <${Leave} to="learn" label="All lessons" />
      <//>`;
  }
}

export function Learn() {
  const id = new URLSearchParams(location.hash.slice(1)).get("learn");
  const lesson = lessons().find((each) => each.id === id);
  return lesson ? html`<${Lesson} lesson=${lesson} />` : html`<${LessonList} />`;
}
