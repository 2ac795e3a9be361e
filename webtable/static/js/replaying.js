// Loading a hand to replay, and the strongest robot's review of one seat in it.

import { ask, attempt } from "./api.js";
import { state, update } from "./store.js";

export const changeReplay = (changes) => update({ replay: { ...state.replay, ...changes } });

export const openReplay = (source) =>
  attempt(async () => {
    const found = await ask("replay", source);
    // It has an entry in the history, so that Back closes it.
    if (!state.replay) history.pushState(history.state, "");
    const shown = { ...source, match: found.match, hand: found.hand };
    update({ dialog: null, replay: { ...found, source: shown, address: location.hash, at: 0, reviews: [] } });
    await reviewSeat(found.seat);
  });

export async function reviewSeat(seat) {
  const { source, frames, view_only, reviews } = state.replay;
  changeReplay({ seat, differences: null, failed: false });
  if (view_only) return;
  // A review is slow work, so each seat's is asked for once, unless that fails.
  reviews[seat] ??= attempt(() => ask("review", { ...source, seat }));
  const found = await reviews[seat];
  if (!found) reviews[seat] = null;
  if (state.replay?.source !== source || state.replay.seat !== seat) return;
  const differences = found?.map((each) => ({ ...each, at: frames.findLastIndex(({ step }) => step <= each.step) }));
  changeReplay({ differences, failed: !found });
}
