// The player's preferences, which this browser remembers.

import { Dialog, Field, Select, Switch } from "./dialog.js";
import { html } from "./html.js";
import { sendHabits } from "./socket.js";
import { setPrefs, state } from "./store.js";

const FELTS = [["green", "Jade"], ["blue", "Indigo"], ["red", "Lacquer"], ["grey", "Slate"], ["own", "Any colour"]];
const SORTINGS = [["always", "Always"], ["deal", "Only at the deal"], ["never", "Never"]];
const SIZES = [[80, "Small"], [100, "Medium"], [120, "Large"]];
const PACES = [[9, "Leisurely"], [5, "Steady"], [2, "Brisk"], [0, "Instant"]];

export function prefer(changes) {
  setPrefs(changes);
  sendHabits();
}

export function PrefsDialog() {
  const bound = (name) => ({ value: state.prefs[name], onChange: (value) => prefer({ [name]: value }) });
  const choice = (name, label, choices, note) =>
    html`<${Field} label=${label} note=${note}><${Select} choices=${choices} ...${bound(name)} /><//>`;
  const flag = (name, label, note) => html`<${Switch} label=${label} note=${note} ...${bound(name)} />`;
  return html`
    <${Dialog} title="Preferences">
      <h3>The table</h3>
      ${choice("felt", "Table colour", FELTS)}
      ${state.prefs.felt === "own" && html`
        <${Field} label="Your colour">
          <input type="color" value=${state.prefs.colour} onInput=${({ target }) => setPrefs({ colour: target.value })} />
        <//>`}
      ${choice("size", "Tile size", SIZES, "Tiles shrink where they would not fit")}
      ${flag("numerals", "Numerals and letters on tiles", "Flowers and seasons always have their numbers")}
      ${choice("pace", "Pace", PACES, "A table goes at its slowest player's pace")}
      ${flag("wall", "Show the wall")}
      ${flag("motion", "Animation")}
      ${flag("sound", "Sound", "A chime when you can claim or go out")}
      <h3>Your tiles</h3>
      ${flag("confirm", "Discard by double click or second tap", "Otherwise one click discards")}
      ${choice("sorting", "Sort the hand", SORTINGS, "Drag a tile to arrange the hand yourself")}
      ${flag("flowers", "Declare flowers and seasons for me")}
      ${flag("winning", "Declare my winning hand for me")}
      ${flag("losing", "Declare my losing hand for me")}
      ${flag("keys", "Single-letter keys")}
    <//>`;
}
