// Opening a file, a code or a picture of a QR code.

import { toast } from "./announce.js";
import { ask, attempt } from "./api.js";
import { Button, Dialog, Field } from "./dialog.js";
import { Component, counted, html, WINDS } from "./html.js";
import { Whole } from "./options.js";
import { openReplay } from "./replaying.js";
import { startGame } from "./routes.js";
import { ruleSet, RuleSetField } from "./rulesets.js";
import { claimSeconds, ClockField, NameField, Opponents, Personalities, TrainingSwitch, TurnClockField } from "./setup.js";
import { openDialog, state } from "./store.js";

const TITLES = { deal: "A deal", resume: "A game in progress", result: "A result", "tournament-bundle": "A tournament" };

const inBase64 = (blob) =>
  new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result?.split(",").at(-1) ?? "");
    reader.readAsDataURL(blob);
  });

export async function openBlob(blob) {
  const most = state.about.limits.upload;
  if (blob.size > most) return toast(`A file can have up to ${most / 2 ** 20} MiB`);
  const document = blob.size ? await inBase64(blob) : "";
  await attempt(async () => openDialog(DocumentDialog, { found: await ask("open", { document }) }));
}

export function OpenDialog() {
  const openCode = () => openBlob(new Blob([document.querySelector("dialog textarea").value]));
  const chosen = ({ target }) => {
    if (target.files[0]) openBlob(target.files[0]).then(() => (target.value = ""));
  };
  const pasted = ({ clipboardData: { files } }) => files[0] && openBlob(files[0]);
  return html`
    <${Dialog} title="Open" onSubmit=${openCode} subtitle="A deal, a saved game or a result."
      footer=${html`<${Button} type="submit" kind="primary">Open the code<//>`}>
      <label class="stacked">
        <span>A file, or a picture of a QR code<small>.mjpf, .mjqr, .mjs, PNG or JPEG</small></span>
        <input type="file" onChange=${chosen} />
      </label>
      <label class="stacked">
        <span>Or paste a code</span>
        <textarea rows="4" required spellcheck=${false} onPaste=${pasted} />
      </label>
    <//>`;
}

const ownClock = (seconds) =>
  seconds === null ? "It sets no clock." : `It comes with ${seconds ? counted(seconds, "second") : "no limit"}.`;

class DocumentDialog extends Component {
  state = { opponents: this.props.found.opponents, training: this.props.found.training, name: this.props.found.name || undefined };

  render({ found }, setup) {
    const source = { document: found.document };
    const timeout = setup.timeout ?? found.timeout ?? claimSeconds(setup.opponents ?? []);
    const start = () => {
      startGame({ ...setup, source, timeout, matches: found.open_ended ? (setup.matches ?? 1) : null });
    };
    const footer = html`
      ${found.replayable && html`<${Button} onClick=${() => openReplay(source)}>Replay<//>`}
      ${!found.barred &&
      html`<${Button} type="submit" kind="primary" data-first>${found.kind === "resume" ? "Play on" : "Play it"}<//>`}`;
    if (found.barred) {
      return html`<${Dialog} title=${TITLES[found.kind]} footer=${footer}><p>${found.barred}.</p><//>`;
    }
    const { id, remarks, tiers } = found.rule_sets.find(({ id }) => id === setup.rules) ?? found.rule_sets[0];
    const rules = { ...ruleSet(id), tiers };
    return html`
      <${Dialog} title=${TITLES[found.kind]} onSubmit=${start} footer=${footer}
        subtitle="${WINDS[found.wind]} round, hand ${found.hand + 1}. You are ${WINDS[found.seat]}.">
        ${remarks.map((remark) => html`<p>${remark}</p>`)}
        <${RuleSetField} rules=${rules} among=${found.rule_sets.map(({ id }) => ruleSet(id))}
          onChange=${(chosen) => this.setState({ rules: chosen })} />
        <${NameField} ...${found.name && { value: setup.name, onInput: ({ target }) => this.setState({ name: target.value }) }} />
        <${Opponents} rules=${rules} opponents=${setup.opponents} onChange=${(opponents) => this.setState({ opponents })} />
        <${Personalities} opponents=${setup.opponents} onChange=${(opponents) => this.setState({ opponents })} />
        <${TrainingSwitch} value=${setup.training} onChange=${(training) => this.setState({ training })} />
        <${ClockField} note="${ownClock(found.timeout)} In seconds; 0 for no limit" value=${timeout}
          onChange=${(seconds) => this.setState({ timeout: seconds })} />
        ${setup.opponents.some(({ tier }) => !tier) &&
        html`<${TurnClockField} value=${setup.turn_clock} onChange=${(n) => this.setState({ turn_clock: n })} />`}
        ${found.open_ended && html`
          <${Field} label="Matches to play">
            <${Whole} value=${1} min="1" onChange=${(matches) => this.setState({ matches })} />
          <//>`}
      <//>`;
  }
}
