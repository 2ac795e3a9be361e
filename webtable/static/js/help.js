// How to play, and the keys.

import { COMMANDS } from "./commands.js";
import { Dialog } from "./dialog.js";
import { WithTerms } from "./glossary.js";
import { html } from "./html.js";
import { FoldedReference } from "./lookup.js";
import { MOVE_KEYS } from "./offers.js";
import { rulesInForce, unusualTitle } from "./rulesets.js";
import { state } from "./store.js";
import { Tiles } from "./tiles.js";

function keys({ call, declaring }) {
  const { win, kong, pung, chow, pair, bonus, pass } = MOVE_KEYS;
  return [
    ["← →", "Choose a tile, or a button"],
    ["↑ ↓", "Go to the buttons, or the hand"],
    ["Enter", "Discard the tile (also D), or press the button"],
    ["Shift ← →", "Move it along the hand"],
    [chow, "Chow"], [pung, "Pung"], [kong, "Kong"], [win, "Mah-jong"], [pass, "Pass, or done"],
    ["1 2 3", "Choose between like sets"],
    [bonus, "Declare a bonus tile"],
    ...(declaring ? [[pair, "Declare a pair"], ["A", "Declare the rest for me"]] : []),
    ...(call ? [["O", call.name]] : []), ["R", "Ready, or next hand"],
    ...Object.values(COMMANDS).map(({ key, label }) => [key, label]),
  ];
}

export const HelpDialog = ({ rules = rulesInForce(), options = rules === state.live.rules ? state.live.options : {} }) => html`
  <${Dialog} title="How to play" kind="help" subtitle=${unusualTitle(rules)}>
    <p>
      You hold ${rules.help.tiles} tiles. In your turn you draw one and discard one, and play passes to the right.
      The first to hold <b>${rules.help.goal}</b> calls mah-jong and wins the hand.
      When you can use somebody's discard, the table stops and asks you.
    </p>
    <dl class="sets">
      ${rules.help.sets.map(
        ([name, tiles, text]) => html`
          <dt><${Tiles} codes=${tiles} /></dt>
          <dd><b>${name}.</b> <${WithTerms} text=${text} /></dd>`,
      )}
    </dl>
    <h3>Scoring</h3>
    ${rules.help.guide.map((text) => html`<p><${WithTerms} text=${text} /></p>`)}
    <${FoldedReference} choice=${{ rules: rules.id, options }} />
    <h3>Keys</h3>
    <dl class="keys">${keys(rules).map(([key, text]) => html`<div><dt><kbd>${key}</kbd></dt><dd>${text}</dd></div>`)}</dl>
  <//>`;
