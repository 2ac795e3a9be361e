// The end of a hand on one screen, and the scores of the whole game.

import { readyLabel } from "./actions.js";
import { byPlayer, Chart } from "./chart.js";
import { Button, Dialog } from "./dialog.js";
import { Explained, WithTerms } from "./glossary.js";
import { classes, figure, html, signed, WINDS } from "./html.js";
import { openStandings, ranking, WithOverview } from "./overview.js";
import { openReplay } from "./replaying.js";
import { go, goHome } from "./routes.js";
import { ShareDialog } from "./share.js";
import { press } from "./socket.js";
import { Stakes } from "./stakes.js";
import { matchName, Verdict } from "./standings.js";
import { closeDialog, openDialog, state } from "./store.js";
import { Melds, Tiles } from "./tiles.js";

export const Awards = ({ awards }) => html`
  <ul class="awards">
    ${awards.map(
      ({ name, tiles, worth, meaning }) => html`
        <li>
          <${Tiles} codes=${tiles.slice(0, 1)} /><span><${Explained} name=${name} meaning=${meaning} /></span> <b>${worth}</b>
        </li>`,
    )}
  </ul>`;

export const ScoredHand = ({ hand, wind, won }) => html`
  <li class=${classes("scored", won && "won")}>
    <h3>
      <span class="wind" title=${WINDS[wind]} aria-hidden="true">${WINDS[wind][0]}</span>
      <span class="unseen">${WINDS[wind]}: </span><bdi>${hand.name}</bdi>
      ${won && html`<span class="tag">Winner</span>`}
      ${hand.tags.map((tag) => html`<span class="tag"><${WithTerms} text=${tag} /></span>`)}
    </h3>
    <p class=${classes("change", hand.change < 0 && "loss")}>${signed(hand.change)}</p>
    <div class="laid">
      <${Melds} melds=${hand.melds} />
      <${Tiles} codes=${hand.tiles} label="In no set" kind="open" />
      <${Tiles} codes=${hand.bonus} label="Bonus tiles" kind="bonus" />
    </div>
    ${hand.awards && html`<${Awards} awards=${hand.awards} /><p class="summary"><${WithTerms} text=${hand.summary} /></p>`}
    ${hand.told && html`<pre>${hand.told}</pre>`}
  </li>`;

export function Payments({ result: { payments, hands, cannon, liability, told } }) {
  if (!payments) return told && html`<pre>${told}</pre>`;
  const name = (seat) => html`<bdi>${hands[seat].name}</bdi>`;
  const paying = (payer, payee) =>
    payer === null ? html`${name(payee)} takes the sticks`
    : payee === null ? html`${name(payer)} stakes a stick`
    : html`${name(payer)} pays ${name(payee)}`;
  return html`
    <h3>Who pays whom</h3>
    ${cannon !== null && html`<p>${name(cannon)} <${WithTerms} text=${liability} />, and pays for everybody.</p>`}
    <ul class="payments">
      ${payments.map(
        ([payer, payee, amount]) => html`<li><span>${paying(payer, payee)}</span> <b>${amount}</b></li>`,
      )}
    </ul>`;
}

function EndStandings() {
  const { standings, match } = state.live.table;
  const draw = (game) => html`
    ${ranking(game)}
    ${match && !match.board && html`<p><${Button} kind="link" aria-keyshortcuts="J" onClick=${() => openStandings(state.key)}>Matches and their replays<//></p>`}`;
  if (!state.about.remote) return html`<${WithOverview} gameKey=${state.key} draw=${draw} />`;
  // Another server tells of earlier matches and of penalties only in words, which then count instead.
  return standings && !state.live.result.remarks?.length && html`<div class="overview">${ranking({ standings, over: true })}</div>`;
}

/** With no `result`, the hand that has just ended at the table. */
export function ResultDialog({ result: given }) {
  const { table, results = [] } = state.live;
  const result = given ?? state.live.result;
  const { hands, winner, winners } = result;
  const ending = winner === null ? "Wash-out" : `Mah-jong for ${winners.map((seat) => hands[seat].name).join(" and ")}`;
  const last = !given && table.over;
  const match = table?.match && { ...table.match, number: table.match.number - table.between_matches };
  const source = { key: state.key, match: match?.number, hand: result.hand };
  const ended = last || (!given && table.between_matches);
  const title = last && match?.board ? "All boards played" : last ? `${match ? "Tournament" : "Game"} over` : ended ? `${match ? matchName(match) : "Match"} over` : ending;
  const challenge = !state.replay && result.hand === 0 && table.challenge;
  const order = hands.map((_, n) => ((winner ?? 0) + n) % 4);
  const upToNow = state.replay ? [] : results.filter(({ hand }) => hand <= result.hand);
  const told = `${WINDS[result.wind]} round, hand ${result.hand + 1}. ${result.how}.`;
  const footer = html`
    ${!state.replay && !state.about.remote && !match?.board &&
    html`
      <${Button} aria-keyshortcuts="V" onClick=${() => openReplay(source)}>Replay<//>
      <${Button} aria-keyshortcuts="X" onClick=${() => openDialog(ShareDialog, { source, kind: "result" })}>Share<//>`}
    ${last && !state.about.remote
      ? html`<${Button} kind="primary" data-first onClick=${goHome}>Back to the start<//>`
      : !given && table.must_ready
      ? html`<${Button} kind="primary" data-first aria-keyshortcuts="R" onClick=${() => press("ready")}>${readyLabel()}<//>`
      : html`<${Button} data-first onClick=${closeDialog}>${given ? "Done" : "See the table"}<//>`}`;
  return html`
    <${Dialog} kind="result" title=${title} footer=${footer}
      subtitle=${html`<${WithTerms} text=${told} people=${hands.map(({ name }) => name)} />`}>
      ${ended && html`<${EndStandings} />`}
      ${last && !state.about.remote && !table.barred.seat &&
      html`<p class="overview costliest"><${Button} onClick=${() => go(`decisions=${state.key.game}`)}>What cost you most?<//></p>`}
      ${challenge?.verdict && html`<${Verdict} challenge=${challenge} />`}
      ${result.unfair && html`<p class="remark warning" role="alert">${result.unfair}</p>`}
      ${result.remarks?.map((text) => html`<${text.includes("\n") ? "pre" : "p"} class="remark">${text}<//>`)}
      <${Stakes} of=${result} />
      <ol class="hands">
        ${order.map((seat) => html`<${ScoredHand} hand=${hands[seat]} wind=${seat} won=${winners.includes(seat)} />`)}
      </ol>
      <div class="reckoning">
        <div><${Payments} result=${result} /></div>
        ${upToNow.length > 0 && html`<div><h3>Totals, in ${result.unit}</h3><${Chart} results=${upToNow} /></div>`}
      </div>
    <//>`;
}

export function ScoresDialog() {
  const { results = [] } = state.live;
  if (!results.length) return html`<${Dialog} title="Scores"><p>No hand has been finished yet.</p><//>`;
  const now = byPlayer(results.at(-1));
  const row = (result) => html`
    <tr>
      <th scope="row">
        <${Button} kind="link" onClick=${() => openDialog(ResultDialog, { result })}>Hand ${result.hand + 1}<//>
      </th>
      ${byPlayer(result).map((hand) => {
        const won = result.winners.includes(result.hands.indexOf(hand));
        return html`<td>${won && html`<abbr title="Winner">★</abbr> `}${signed(hand.change)}</td>`;
      })}
    </tr>`;
  return html`
    <${Dialog} title="Scores" subtitle="In ${results[0].unit}. Choose a hand to see how it was scored.">
      <${Chart} results=${results} />
      <table class="ledger">
        <thead><tr><td />${now.map(({ name }) => html`<th scope="col"><bdi>${name}</bdi></th>`)}</tr></thead>
        <tbody>${results.map(row)}</tbody>
        <tfoot><tr><th scope="row">Total</th>${now.map(({ total }) => html`<td>${figure(total)}</td>`)}</tr></tfoot>
      </table>
    <//>`;
}
