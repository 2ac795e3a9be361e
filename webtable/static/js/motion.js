// What is done to the board once it is drawn: fitting tiles to their trays, and moving them in.

import { state } from "./store.js";

const SMALLEST = 0.35;
const STEP = 0.04;
const MOST_IN_FLIGHT = 3;

const fitted = new WeakMap();
const arrived = new WeakSet();

const overflows = (box) =>
  [...box.querySelectorAll(".tile, i")].some(
    (child) =>
      child.offsetTop + child.offsetHeight > box.clientHeight + 1 ||
      child.offsetLeft + child.offsetWidth > box.clientWidth + 1 ||
      child.offsetTop < -1 ||
      child.offsetLeft < -1,
  );

/** Shrink the tiles of each tray just enough for all of them to lie in it. */
export function fitTrays(root) {
  for (const box of root.querySelectorAll(".fit")) {
    const contents = [".tile", "i"].map((kind) => box.querySelectorAll(kind).length);
    const key = [box.clientWidth, box.clientHeight, box.children.length, contents, state.prefs.size].join();
    if (fitted.get(box) === key) continue;
    fitted.set(box, key);
    let scale = 1;
    do box.style.setProperty("--fit", scale);
    while (overflows(box) && (scale -= STEP) >= SMALLEST);
  }
}

/** Tell a panel that lies over the board how much to leave clear, for the prompt and the hand. */
export function measurePrompt(root) {
  const tops = [...root.querySelectorAll(".prompt, .prompt > *")].map((part) => part.getBoundingClientRect());
  const top = Math.min(...tops.filter(({ height }) => height).map((box) => box.top));
  root.closest(".screen").style.setProperty("--clear", `${root.getBoundingClientRect().bottom - top + 4}px`);
}

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** Fly each new element in from the one that its `data-from` selects. */
export function flyIn(root, animated) {
  const fresh = [...root.querySelectorAll("[data-from]")].filter((item) => !arrived.has(item));
  fresh.forEach((item) => arrived.add(item));
  if (!animated || fresh.length > MOST_IN_FLIGHT) return;
  for (const item of fresh) {
    const [fromX, fromY] = centre(root.querySelector(item.dataset.from));
    const [x, y] = centre(item);
    item.animate([{ translate: `${fromX - x}px ${fromY - y}px`, scale: 1.3 }, {}], {
      duration: 280,
      easing: "cubic-bezier(0.2, 0.7, 0.3, 1)",
    });
  }
}
