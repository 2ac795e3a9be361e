// The organisers' page for the club's name, its house rules and its exports.

import { Button } from "../dialog.js";
import { counted, html } from "../html.js";
import { ruleSet } from "../rulesets.js";
import { openDialog } from "../store.js";
import { FormDialog, houseRules, NameInput, RulesInputs } from "./forms.js";
import { List, Section } from "./parts.js";
import { club } from "./requests.js";

const EXPORTS = ["Members", "Games", "Hands", "Standings"];

const SetUpDialog = () => html`
  <${FormDialog} title="Name and house rules" button="Save" what="set-up"
    subtitle="Each new table, season and event starts from these rules."
    first=${{ name: club().name, ...houseRules() }}
    draw=${(/** @type {object} */ form) => html`<${NameInput} label="The club's name" ...${form} /><${RulesInputs} ...${form} />`} />`;

/** @param {string} what */
const exportEntry = (what) => html`
  <li class="brief">
    <div><b>${what}</b></div>
    ${["CSV", "JSON"].map(
      (form) => html`
        <a class="button" download aria-label="${what} as ${form}"
          href=${`api/club/export/${what}.${form}`.toLowerCase()}>${form}</a>`,
    )}
  </li>`;

export function SettingsPage() {
  const { rules, options, member } = club();
  if (!member.organiser)
    return html`<${Section} title="Settings" note="This page is for organisers." />`;
  const changed = Object.keys(options).length;
  return html`
    <${Section} title="Name and house rules"
      note="${ruleSet(rules).title}, with ${changed ? counted(changed, "option") : "no option"} changed."
      tools=${html`<${Button} kind="primary" onClick=${() => openDialog(SetUpDialog)}>Change them<//>`} />
    <${Section} title="Exports" note="Duplicate events that are still open are left out.">
      <${List} of=${EXPORTS} row=${exportEntry} />
    <//>`;
}
