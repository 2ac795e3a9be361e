// Telling the player what happens: aloud for a screen reader, as a toast, a call or a chime.

import { state, update } from "./store.js";

const TOAST_MS = 4500;
const CALL_MS = 1500;
const LINES_KEPT = 12;
const CHIMES = { claim: [660], win: [523, 659, 784, 1047] };

const region = document.getElementById("spoken");
let audio;

/** A modal dialog silences everything outside it, so announcements move in with it. */
export function speakFrom(home) {
  region.replaceChildren();
  home.append(region);
}

export function speak(text) {
  region.append(Object.assign(document.createElement("p"), { textContent: text }));
  if (region.children.length > LINES_KEPT) region.firstChild.remove();
}

export function toast(text) {
  const shown = { text };
  update({ toast: shown });
  speak(text);
  setTimeout(() => state.toast === shown && update({ toast: null }), TOAST_MS);
}

export function callOut(seat, text) {
  const call = { text };
  const put = (value) => update({ calls: Object.assign([...state.calls], { [seat]: value }) });
  put(call);
  setTimeout(() => state.calls[seat] === call && put(null), CALL_MS);
}

export function chime(name) {
  if (!state.prefs.sound || !navigator.userActivation?.hasBeenActive) return;
  audio ??= new AudioContext();
  CHIMES[name].forEach((frequency, index) => {
    const start = audio.currentTime + index * 0.11;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.09, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.4);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  });
}
