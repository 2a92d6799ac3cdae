/** @import { Limits, Money } from "../contract.js" */
import { el } from "./dom.js";

// In hundredths of a major unit. A chip's colour goes by its place here.
const LADDER = [
  1, 5, 25, 100, 500, 2500, 10_000, 50_000, 250_000, 1_000_000, 5_000_000, 25_000_000,
];
const COLOURS = 6;
const CHIPS_ON_OFFER = 5;
const TALLEST_STACK = 6;

/** @param {Money} money */
function denominations(money) {
  return LADDER.map((hundredths, place) => ({
    value: (hundredths * money.unit) / 100,
    colour: (place + 3) % COLOURS,
  })).filter(({ value }) => Number.isInteger(value));
}

/**
 * The chips from which a stake between these limits is built.
 * @param {Limits} limits
 * @param {Money} money
 */
export function chipsFor(limits, money) {
  const all = denominations(money).filter(({ value }) => value <= limits.max);
  const smallest = all.findLastIndex(({ value }) => value <= (limits.min || money.unit));
  return all.slice(Math.max(smallest, 0)).slice(0, CHIPS_ON_OFFER);
}

/**
 * A picture of an amount. A tall stack is cut short, so write the amount beside it.
 * @param {number} amount
 * @param {Money} money
 */
export function chipStack(amount, money) {
  const colours = [];
  let left = amount;
  for (const { value, colour } of denominations(money).reverse()) {
    for (; left >= value && colours.length < TALLEST_STACK; left -= value) colours.push(colour);
  }
  // The largest goes on top, where its colour says most about the amount.
  const chips = colours.reverse().map((colour, height) => {
    const chip = el("span", { class: "chip", "data-colour": colour });
    chip.style.setProperty("--height", String(height));
    return chip;
  });
  return el("span", { class: "chip-stack", "aria-hidden": "true" }, ...chips);
}
