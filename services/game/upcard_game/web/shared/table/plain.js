/** The table of a game that ships none: its view laid out as it comes, and a button an action. */
/** @import { Frame, Host, Money, Round, TableView } from "../contract.js" */
import { button, offerFocus, setEnabled } from "../kit/button.js";
import { Card, cardName, DECK } from "../kit/card.js";
import { el } from "../kit/dom.js";
import { humanize } from "../kit/words.js";
import { argumentsForm, MONEY_NAME } from "./arguments.js";

const CARD_MS = 400;

/**
 * @param {Host} host
 * @returns {TableView}
 */
export function createTable(host) {
  const sheet = el("div", {
    class: "plain",
    role: "group",
    "aria-label": "The round",
    tabindex: 0,
  });
  host.felt.append(sheet);
  let lastAction = "";

  /** @param {Frame} frame */
  function show({ view, events }) {
    sheet.replaceChildren(draw(view, host.money));
    const happened = events.map(({ type, card }) =>
      humanize(isCard(card) ? `${type}: ${cardName(card)}` : type),
    );
    host.say(host.replaying ? "Replay" : "Your move", happened.join(" · "));
  }

  /** @param {Round["actions"][number]} offered */
  function control({ action, cost }) {
    const schema = host.table.actions[action];
    /** @param {Record<string, unknown>} [args] */
    const play = (args) => host.move((lastAction = action), args);
    const note = cost > 0 ? host.money(cost) : undefined;
    const press = button({
      label: humanize(action),
      note,
      kind: "primary",
      onPress: () => (form ? form.requestSubmit() : play()),
    });
    const form = schema && argumentsForm(schema, host.money, press, play);
    setEnabled(press, cost <= (host.balance() ?? Infinity));
    return { action, press, element: form ?? press };
  }

  return {
    idle() {
      sheet.replaceChildren(cardRow([null, null, null]));
      host.moves.replaceChildren();
      host.say(host.limits.max > 0 ? "Bet to deal" : "Ready when you are");
    },
    show,
    async animate(frame) {
      sheet.replaceChildren(draw(frame.view, host.money));
      const dealt = holdBack(frame.events, sheet);
      if (dealt.length > 0) host.say("Dealing…");
      for (const card of dealt) {
        card.classList.remove("undealt");
        await host.pace.motion(CARD_MS);
      }
      show(frame);
      if (dealt.length === 0) await host.pace.motion(CARD_MS);
    },
    offer(round) {
      if (!round)
        return host.moves.querySelectorAll("button").forEach((each) => setEnabled(each, false));
      const controls = round.actions.map(control);
      host.moves.replaceChildren(
        el("div", { class: "row plain-moves" }, ...controls.map(({ element }) => element)),
      );
      offerFocus((controls.find(({ action }) => action === lastAction) ?? controls[0])?.press);
    },
    conclude({ payout, staked, score }) {
      host.moves.replaceChildren();
      const net = (payout ?? 0) - staked;
      const details = [
        staked > 0 && `Net ${host.money.signed(net)}`,
        score !== null && `Score ${score}`,
      ];
      const text = payout ? `${net > 0 ? "You win" : "Back"} ${host.money(payout)}` : "Round over";
      host.say(text, details.filter(Boolean).join(" · "), net > 0 ? "win" : "plain");
    },
  };
}

/**
 * Hides the cards that these events deal, and the figures that would give them away.
 * @param {Frame["events"]} events
 * @param {HTMLElement} sheet
 * @returns {Element[]} The cards, in dealing order.
 */
function holdBack(events, sheet) {
  const dealt = events.flatMap(({ card }) => {
    const found = isCard(card) ? sheet.querySelector(`[data-card="${card}"]:not(.undealt)`) : null;
    found?.classList.add("undealt");
    return found ?? [];
  });
  sheet.firstElementChild?.classList.toggle("dealing", dealt.length > 0);
  return dealt;
}

/**
 * @param {unknown} value
 * @returns {value is string}
 */
function isCard(value) {
  return typeof value === "string" && DECK.includes(value);
}

/**
 * @param {unknown} value
 * @param {Money} money
 * @returns {HTMLElement}
 */
function draw(value, money) {
  if (isCard(value)) return cardRow([value]);
  if (
    Array.isArray(value) &&
    value.some(isCard) &&
    value.every((each) => each === null || isCard(each))
  ) {
    return cardRow(value);
  }
  if (Array.isArray(value) && value.length > 0)
    return el("div", { class: "plain-list" }, ...value.map((each) => draw(each, money)));
  if (value && typeof value === "object" && !Array.isArray(value)) return drawFields(value, money);
  return el("span", {}, words(value));
}

/**
 * A field `NAME_total` goes beside the name of the cards that it adds up.
 * @param {Record<string, any>} fields
 * @param {Money} money
 */
function drawFields(fields, money) {
  const isTotal = (/** @type {string} */ name) =>
    name.endsWith("_total") && Array.isArray(fields[name.slice(0, -6)]);
  const parts = Object.entries(fields).map(([name, part]) => {
    const total = `${name}_total`;
    const isMoney = MONEY_NAME.test(name) && Number.isInteger(part);
    const badge =
      total in fields &&
      isTotal(total) &&
      el("span", { class: "plain-total" }, words(fields[total]));
    const drawn = isMoney ? el("span", {}, money(part)) : draw(part, money);
    return (
      !isTotal(name) && el("div", {}, el("dt", {}, humanize(name), " ", badge), el("dd", {}, drawn))
    );
  });
  return el("dl", {}, ...parts);
}

/** @param {(string | null)[]} codes A null is a card that lies face down. */
function cardRow(codes) {
  return el("div", { class: "plain-cards" }, ...codes.map((code) => new Card(code).element));
}

/** @param {unknown} value */
function words(value) {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (typeof value === "number") return value.toLocaleString("en");
  return typeof value === "string" ? value.replace(/^[a-z_]+$/, humanize) : "—";
}
