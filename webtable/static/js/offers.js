// The moves that have a button, and the keys that press it.

/** @typedef {{ word: string, kind: string, label: string, tiles: string[] }} Move */

/** @type {Record<string, string>} */
export const MOVE_KEYS = {
  win: "M",
  kong: "K",
  pung: "P",
  chow: "C",
  pair: "E",
  bonus: "F",
  pass: "N",
};

/**
 * Where a kind has several moves, each has a digit, and the first has the letter too.
 * @param {Move[]} moves
 */
export function offers(moves) {
  const offered = moves.filter(({ kind }) => kind in MOVE_KEYS);
  let digit = 0;
  return offered.map((move) => {
    const alike = offered.filter(({ kind }) => kind === move.kind);
    const first = alike[0] === move;
    const keys = alike.length > 1 && ++digit < 10 ? [`${digit}`] : [];
    if (first) keys.push(MOVE_KEYS[move.kind]);
    return { ...move, keys, first, alone: alike.length === 1 };
  });
}
