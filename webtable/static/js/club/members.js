// The list of members, and what an organiser can do about each.

import { Button, Dialog, Switch } from "../dialog.js";
import { html } from "../html.js";
import { openDialog } from "../store.js";
import { FormDialog, NameInput } from "./forms.js";
import { confirmChange, LinkDialog, List, MemberName, Section } from "./parts.js";
import { change, club, Loaded } from "./requests.js";

/**
 * @typedef {import("./parts.js").Named & { organiser: boolean, here: boolean, muted?: boolean,
 *   suspended?: boolean }} Listed
 * @typedef {{ link: string, qr: string, name: string }} Invitation
 */

const REMOVING =
  "They are signed out everywhere at once, and cannot come back. Their results keep their name.";
const SWITCHES = /** @type {const} */ ([
  ["muted", "mute", "Muted", "They cannot chat, here or at a table"],
  ["suspended", "suspend", "Suspended", "They cannot come in until you undo it"],
  ["organiser", "organiser", "Organiser", "They can do all that you can"],
]);

/** @param {Invitation} invitation */
const showLink = ({ name, ...link }) =>
  openDialog(LinkDialog, {
    title: `A link for ${name}`,
    note: "It signs one browser in, within seven days. Give it to nobody else.",
    ...link,
  });

const InviteDialog = () => html`
  <${FormDialog} title="Invite a member" button="Make their link" what="add-member"
    first=${{ name: "" }} then=${showLink}
    draw=${(/** @type {object} */ form) => html`<${NameInput} ...${form} />`} />`;

/** @param {import("./parts.js").Named} props */
function ManageDialog({ member: id, name }) {
  const newLink = async () => {
    const done = await change("member-link", { id });
    if (done) showLink(done.answer);
  };
  /** @param {Listed[]} members */
  const draw = (members) =>
    SWITCHES.map(
      ([fact, what, label, note]) => html`
        <${Switch} label=${label} note=${note} value=${members.find(({ member }) => member === id)?.[fact]}
          onChange=${(/** @type {boolean} */ on) => change(what, { id, on })} />`,
    );
  const footer = html`
    <${Button} onClick=${() => confirmChange(`Remove ${name}`, REMOVING, "remove", { id })}>Remove<//>
    <${Button} kind="primary" onClick=${newLink}>New link<//>`;
  return html`<${Dialog} title=${name} footer=${footer}><${Loaded} what="members" draw=${draw} /><//>`;
}

/** @param {Listed} listed */
function entry({ member, name, ...facts }) {
  const words = Object.entries(facts).flatMap(([word, so]) => (so ? [word] : []));
  const manage = () => openDialog(ManageDialog, { member, name });
  return html`
    <li key=${member} class="brief">
      <div><b><${MemberName} member=${member} name=${name} /></b> <small>${words.join(", ")}</small></div>
      ${club().member.organiser && html`<${Button} aria-label="Manage ${name}" onClick=${manage}>Manage<//>`}
    </li>`;
}

export function MembersPage() {
  const invite = html`<${Button} kind="primary" onClick=${() => openDialog(InviteDialog)}>Invite a member<//>`;
  return html`
    <${Section} title="Members" tools=${club().member.organiser && invite}>
      <${Loaded} what="members" live draw=${(/** @type {Listed[]} */ all) => html`<${List} of=${all} row=${entry} />`} />
    <//>`;
}
