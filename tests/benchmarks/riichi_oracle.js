// Plays the walls and moves of riichi_oracle.py on majiang-core, and reports what it allows.
// Takes the package's folder. Reads one game a line, and writes one a line.

// @ts-expect-error: Node's types are left out, since they would change those of the page.
import { createRequire } from "node:module";

const load = createRequire(import.meta.url);
const { readFileSync } = load("node:fs");
const majiang = load(load("node:process").argv[2]);

const RIICHI_LITE = majiang.rule({
  場数: 1,
  赤牌: { m: 0, p: 0, s: 0 },
  一発あり: false,
  裏ドラあり: false,
  カンドラあり: false,
  最大同時和了数: 1,
  途中流局あり: false,
  流し満貫あり: false,
  トビ終了あり: false,
  オーラス止めあり: false,
  延長戦方式: 0,
  ダブル役満あり: false,
  役満の複合あり: false,
  数え役満あり: false,
  役満パオあり: false,
});

/**
 * Each move that a seat may make on hearing a message, with the reply that makes it.
 * @param {any} game
 * @param {number} seat
 * @param {Record<string, any>} message
 * @returns {Map<string, object>}
 */
function legalMoves(game, seat, message) {
  const moves = new Map();
  /** @type {(name: string, key: string, sets: string[] | null) => void} */
  const addSets = (name, key, sets) => {
    for (const set of sets ?? []) moves.set(`${name} ${set.slice(0, 2)}`, { [key]: set });
  };
  const digits = (message.fulou ?? message.gang)?.m.match(/\d/g).length;
  const drew = message.zimo ?? message.gangzimo;
  if (seat === game.model.lunban) {
    if (!drew && !(message.fulou && digits === 3)) return moves;
    for (const tile of game.get_dapai()) {
      moves.set(`discard ${tile.slice(0, 2)}`, { dapai: tile });
      if (game.allow_lizhi(tile)) moves.set(`riichi ${tile.slice(0, 2)}`, { dapai: `${tile}*` });
    }
    if (drew) addSets("kong", "gang", game.get_gang_mianzi());
    if (drew && game.allow_hule()) moves.set("win", { hule: "-" });
  } else if (message.dapai || /[-+=]/.test(message.gang?.m ?? "")) {
    moves.set("pass", {});
    if (game.allow_hule(seat)) moves.set("win", { hule: "-" });
    if (message.dapai) {
      addSets("kong", "fulou", game.get_gang_mianzi(seat));
      addSets("pung", "fulou", game.get_peng_mianzi(seat));
      addSets("chow", "fulou", game.get_chi_mianzi(seat));
    }
  }
  return moves;
}

/** Thrown when the two referees have parted, so that our moves cannot be followed further. */
class Parted extends Error {}

/**
 * For each hand, every decision's legal moves and then the standing that the hand leads to.
 * @param {{wall: string[], moves: string[]}[]} hands
 */
function follow(hands) {
  /** @type {unknown[][]} */
  const reports = [];
  /** @param {number} deposits */
  const reportStanding = (deposits) => {
    const { defen, changbang, jushu } = game.model;
    const totals = defen.map((/** @type {number} */ points) => points - RIICHI_LITE.配給原点);
    reports.at(-1)?.push({ totals, counters: changbang, deposits, dealer: jushu });
  };

  function deal() {
    reportStanding(1000 * game.model.lizhibang);
    if (reports.length === hands.length) {
      reports.at(-1)?.push("another hand");
      throw new Parted();
    }
    // The package has no way to be given the order of a wall. It draws from the end of this list.
    const wall = new majiang.Shan(RIICHI_LITE);
    wall._pai = [...hands[reports.length].wall].reverse();
    wall._baopai = [wall._pai[4]];
    reports.push([]);
    majiang.Game.prototype.qipai.call(game, wall);
  }

  const players = [0, 1, 2, 3].map((player) => ({
    /** @type {(message: object, reply: (answer?: object) => void) => void} */
    action(message, reply) {
      const seat = game.model.player_id.indexOf(player);
      const moves = legalMoves(game, seat, message);
      if (!moves.size) return reply();
      reports.at(-1)?.push({ seat, legal: [...moves.keys()].sort() });
      const answer = moves.get(hands[reports.length - 1].moves.shift() ?? "");
      if (!answer) throw new Parted();
      reply(answer);
    },
  }));
  const game = new majiang.Game(players, null, RIICHI_LITE);
  // Left to itself, it would choose the first dealer and each wall at random.
  game.kaiju = game.kaiju.bind(game, 0);
  game.qipai = deal;
  try {
    game.do_sync();
    // It has given the last deposits to the leader, but still counts them.
    reportStanding(0);
  } catch (error) {
    if (!(error instanceof Parted)) throw error;
  }
  return reports;
}

for (const line of readFileSync(0, "utf8").trim().split("\n")) {
  console.log(JSON.stringify(follow(JSON.parse(line))));
}
