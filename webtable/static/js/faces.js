// The tiles' drawings. They are put into the page once, so that no tile waits for the network.

export async function loadFaces() {
  const response = await fetch("tiles.svg");
  if (!response.ok) throw new Error(`tiles.svg: ${response.status}`);
  const sprite = new DOMParser().parseFromString(await response.text(), "image/svg+xml");
  const holder = Object.assign(document.createElement("div"), { hidden: true });
  holder.append(sprite.documentElement);
  document.body.append(holder);
}
