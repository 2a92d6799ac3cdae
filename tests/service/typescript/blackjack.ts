// A front end's whole dealings with the API, typed by the generated client alone.
import createClient from "openapi-fetch";
import type { components, paths } from "./upcard.js";

type Schemas = components["schemas"];

function describe(event: Schemas["blackjack.any_event"]): string {
  switch (event.type) {
    case "card_dealt":
      return `${event.to} gets ${event.card ?? "a hidden card"}`;
    case "hand_settled":
      return `hand ${event.hand + 1}: ${event.outcome.toUpperCase()}`;
    default:
      return event.type;
  }
}

function choose(round: Schemas["blackjack.round"]): Schemas["Move"]["action"] {
  if (round.actions.some((offer) => offer.action === "decline")) return "decline";
  const hand = round.view?.hands[round.view.active ?? 0];
  return hand && hand.total < 17 ? "hit" : "stand";
}

const baseUrl = process.argv[2];
const { data: player } = await createClient<paths>({ baseUrl }).POST("/v1/demo/players");
const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${player?.token}` } });

let reply = await api.POST("/v1/rounds", {
  params: { header: { "Idempotency-Key": "first" } },
  body: { table: "classic", stake: 1000 },
});
while (reply.data?.game === "blackjack") {
  const round = reply.data;
  console.log(round.events.map(describe).join("\n"));
  if (round.status !== "open") {
    console.log(`paid ${round.payout}, insured for ${round.view?.insurance?.stake ?? 0}`);
    break;
  }
  reply = await api.POST("/v1/rounds/{id}/actions", {
    params: { path: { id: round.id } },
    body: { step: round.step, action: choose(round) },
  });
}
if (reply.error) throw new Error(reply.error.detail);

declare const process: { argv: string[] };
