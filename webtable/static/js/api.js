// Requests that are answered once. The game itself goes through socket.js.

import { toast } from "./announce.js";
import { state } from "./store.js";

export class Refusal extends Error {}

const silence = () => (state.about?.club ? "The club's server does not answer." : "mj-table does not answer. Is it still running?");

export async function ask(path, body) {
  let response;
  try {
    response = await fetch(`api/${path}`, body && { method: "POST", body: JSON.stringify(body) });
  } catch {
    throw new Refusal(silence());
  }
  if (response.status >= 500) throw new Refusal(silence());
  if (response.status === 413) throw new Refusal("That file is too large for this site");
  if (!response.ok) throw new Refusal(await response.text());
  return response.json();
}

/** Run an action, and show the reason if it is refused. */
export async function attempt(action) {
  try {
    return await action();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message);
  }
}
