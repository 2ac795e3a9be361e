// Everything that can be done at a table besides a move, once for the bar, the menu and the keys.

import { toast } from "./announce.js";
import { Dialog } from "./dialog.js";
import { ownHand } from "./hand.js";
import { HelpDialog } from "./help.js";
import { html } from "./html.js";
import { Icon } from "./icons.js";
import { InviteDialog, SeatsDialog } from "./invite.js";
import { leave } from "./leaving.js";
import { MoveSeatDialog } from "./moving.js";
import { OptionsDialog } from "./options.js";
import { openStandings } from "./overview.js";
import { prefer, PrefsDialog } from "./prefs.js";
import { openReplay } from "./replaying.js";
import { ScoresDialog } from "./result.js";
import { SaveDialog, ShareDialog } from "./share.js";
import { press } from "./socket.js";
import { closeDialog, openDialog, state, update } from "./store.js";

export const roomy = matchMedia("(min-width: 1100px) and (min-height: 560px)");

export const hinting = () => state.prefs.hints && !state.live.table.barred.hints;
export const sideIsOpen = () => state.side ?? (roomy.matches && (hinting() || state.live.table.among_people));

const toggleSide = () => update({ side: !sideIsOpen(), unread: 0 });

function openChat() {
  update({ side: true, unread: 0 });
  queueMicrotask(() => document.querySelector(".side input")?.focus());
}

function toggleHints() {
  prefer({ hints: !state.prefs.hints });
  if (roomy.matches) update({ side: null });
}

const source = () => ({ key: state.key });

/** `barred` names the reason, among those that the server gives, for which it cannot be done. */
export const COMMANDS = {
  hints: { label: "Hints", key: "H", icon: "hint", barred: "hints", run: toggleHints },
  undo: { label: "Take back a move", key: "U", icon: "undo", barred: "take_back", run: () => press("take_back") },
  sort: { label: "Sort the hand", key: "S", icon: "sort", barred: "seat", run: () => ownHand?.tidy() },
  scores: { label: "Scores", key: "L", icon: "chart", run: () => openDialog(ScoresDialog) },
  standings: { label: "Standings", key: "J", icon: "cup", barred: "host", run: () => openStandings(state.key) },
  chat: { label: "Chat and moves", key: "T", icon: "chat", run: openChat, toggle: toggleSide },
  pause: { label: "Pause", key: "Z", icon: "pause", barred: "pause", run: () => press("pause") },
  invite: { label: "Invite", key: "I", icon: "invite", barred: "host", run: () => openDialog(InviteDialog) },
  seats: { label: "Seats", key: "B", icon: "seat", barred: "host", run: () => openDialog(SeatsDialog) },
  move: { label: "Move to another device", key: "Y", icon: "phone", barred: "move_seat", run: () => openDialog(MoveSeatDialog) },
  replay: { label: "Replay a hand", key: "V", icon: "replay", barred: "host", run: () => openReplay(source()) },
  share: { label: "Share", key: "X", icon: "share", barred: "host", run: () => openDialog(ShareDialog, { source: source() }) },
  save: { label: "Save", key: "W", icon: "save", barred: "seat", run: () => openDialog(SaveDialog) },
  options: { label: "Game options", key: "G", icon: "rules", run: () => openDialog(OptionsDialog) },
  prefs: { label: "Preferences", key: ",", icon: "sliders", run: () => openDialog(PrefsDialog) },
  help: { label: "How to play", key: "?", icon: "help", run: () => openDialog(HelpDialog) },
  leave: { label: "Leave the table", key: "Q", icon: "home", barred: "host", run: leave },
};

export const whyBarred = ({ barred }) => state.live.table?.barred[barred];

export function perform(command) {
  const reason = whyBarred(command);
  if (reason) return toast(reason);
  closeDialog();
  command.run();
}

export const MenuDialog = () => html`
  <${Dialog} title="Menu" kind="menu">
    ${Object.values(COMMANDS).map(
      (command) => html`
        <button type="button" aria-keyshortcuts=${command.key} aria-disabled=${Boolean(whyBarred(command))}
          onClick=${() => perform(command)}>
          <${Icon} name=${command.icon} /><span>${command.label}</span><kbd aria-hidden="true">${command.key}</kbd>
        </button>`,
    )}
  <//>`;
