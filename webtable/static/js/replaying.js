// Loading a hand to replay, and the strongest robot's review of one seat in it.

import { ask, attempt } from "./api.js";
import { state, update } from "./store.js";

export const changeReplay = (changes) => update({ replay: { ...state.replay, ...changes } });

export const openReplay = (source) =>
  attempt(async () => {
    const found = await ask("replay", source);
    update({ dialog: null, replay: { ...found, source: { ...source, hand: found.hand }, at: 0 } });
    await reviewSeat(found.seat);
  });

export async function reviewSeat(seat) {
  const { source, frames, view_only } = state.replay;
  changeReplay({ seat, differences: null });
  if (view_only) return;
  const found = (await attempt(() => ask("review", { ...source, seat }))) ?? [];
  if (state.replay?.source !== source || state.replay.seat !== seat) return;
  const differences = found.map((each) => ({ ...each, at: frames.findLastIndex(({ step }) => step <= each.step) }));
  changeReplay({ differences });
}
