/** Chooses the screen from the address: `#/tables/ID`, `#/rounds/ID`, or else the lobby. */
/** @import { Config, Table } from "/web/contract.js" */
import { useLink } from "./api/account.js";
import { Problem, request } from "/web/kit/request.js";
import { pressShortcut } from "/web/kit/button.js";
import { closeDialogs } from "/web/kit/dialog.js";
import { showLobby } from "./screens/lobby.js";
import { showPlay } from "./screens/play.js";
import { showReplay } from "./screens/replay.js";
import { showTrouble } from "./screens/trouble.js";

/**
 * One stay on one screen.
 * @typedef {object} Visit
 * @property {Config} config
 * @property {Table[]} tables
 * @property {AbortSignal} signal Aborted when the player goes elsewhere.
 * @property {(title: string, screen: HTMLElement) => void} display
 * @property {(error: unknown) => void} fail Gives up on the screen, and says why.
 */

let current = new AbortController();

async function route() {
  takeTokenFromAddress();
  current.abort();
  closeDialogs();
  const life = (current = new AbortController());
  const { signal } = life;

  /** @type {Visit["display"]} */
  function display(title, screen) {
    if (signal.aborted) return;
    document.title = title ? `${title} · Upcard` : "Upcard";
    document.getElementById("screen")?.replaceChildren(screen);
    scrollTo(0, 0);
  }

  /** @type {Visit["fail"]} */
  function fail(error) {
    if (!(error instanceof Problem)) reportError(error);
    if (signal.aborted) return;
    closeDialogs();
    showTrouble(error, display);
    life.abort();
  }

  try {
    const [config, { items: tables }] = await Promise.all([
      request("GET", "/v1/config", { signal }),
      request("GET", "/v1/tables", { signal }),
    ]);
    const visit = { config, tables, signal, display, fail };
    const [, kind, id] = location.hash.split("/");
    if (kind === "tables" && id) await showPlay(visit, id);
    else if (kind === "rounds" && id) await showReplay(visit, id);
    else await showLobby(visit);
  } catch (error) {
    fail(error);
  }
}

/** The token leaves the address at once, so that it is not bookmarked or passed on. */
function takeTokenFromAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const token = given.get("token");
  if (!token) return;
  useLink(token);
  history.replaceState(null, "", given.has("table") ? `#/tables/${given.get("table")}` : "#/");
}

addEventListener("hashchange", route);
addEventListener("keydown", pressShortcut);
void route();
