// How to play, and the keys.

import { COMMANDS } from "./commands.js";
import { Dialog } from "./dialog.js";
import { html } from "./html.js";
import { MOVE_KEYS } from "./offers.js";
import { Tiles } from "./tiles.js";

const SETS = [
  ["Chow", "3B 4B 5B", "A run in one suit. Claim one only from the player on your left. It scores nothing."],
  ["Pung", "7D 7D 7D", "Three alike. Claim one from anybody."],
  ["Kong", "RD RD RD RD", "Four alike. It counts as one set, and brings an extra tile."],
  ["Pair", "EW EW", "Two alike. Claim one only to go out."],
  ["Bonus tiles", "1F 2S", "Flowers and seasons are laid aside for points, and replaced."],
];

function keys() {
  const { win, kong, pung, chow, pair, bonus, pass } = MOVE_KEYS;
  return [
    ["← →", "Choose a tile, or a button"],
    ["↑ ↓", "Go to the buttons, or the hand"],
    ["Enter", "Discard the tile (also D), or press the button"],
    ["Shift ← →", "Move it along the hand"],
    [chow, "Chow"], [pung, "Pung"], [kong, "Kong"], [win, "Mah-jong"], [pass, "Pass, or done"],
    ["1 2 3", "Choose between like sets"],
    [bonus, "Declare a bonus tile"], [pair, "Declare a pair"],
    ["A", "Declare the rest for me"], ["O", "Original Call"], ["R", "Ready, or next hand"],
    ...Object.values(COMMANDS).map(({ key, label }) => [key, label]),
  ];
}

export const HelpDialog = () => html`
  <${Dialog} title="How to play" kind="help">
    <p>
      You hold 13 tiles. In your turn you draw one and discard one, and play passes to the right.
      The first to hold <b>four sets and a pair</b> calls mah-jong and wins the hand.
      When you can use somebody's discard, the table stops and asks you.
    </p>
    <dl class="sets">
      ${SETS.map(
        ([name, tiles, text]) => html`
          <dt><${Tiles} codes=${tiles.split(" ")} /></dt>
          <dd><b>${name}.</b> ${text}</dd>`,
      )}
    </dl>
    <h3>Scoring</h3>
    <p>
      Every hand scores, not only the winner's. Pungs, kongs and bonus tiles give points: more when concealed,
      and more for ones, nines, winds and dragons. Sets of dragons, of your own wind or of the round's wind
      double the score, and so do fine winning hands, such as one with a single suit or with no chows.
    </p>
    <p>
      By the usual rules everybody pays the winner, the losers settle their differences,
      and East pays and receives double. Turn on hints to see what your hand is worth as you play.
    </p>
    <h3>Keys</h3>
    <dl class="keys">${keys().map(([key, text]) => html`<div><dt><kbd>${key}</kbd></dt><dd>${text}</dd></div>`)}</dl>
  <//>`;
