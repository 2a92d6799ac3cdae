import { button } from "/web/kit/button.js";
import { Card } from "/web/kit/card.js";
import { field, openDialog } from "/web/kit/dialog.js";
import { el } from "/web/kit/dom.js";
import {
  DEFAULT_OPTIONS,
  MAX_CLIENT_SEED_LENGTH,
  MAX_SYMBOL_CHARACTERS,
  options,
  profile,
  setOptions,
  watchOptions,
} from "/web/kit/options.js";

export function openOptions() {
  const colour = el("input", { type: "color" });
  const symbol = el("input", { type: "text", autocomplete: "off" });
  const turbo = el("input", { type: "checkbox", role: "switch" });
  const seed = el("input", {
    type: "text",
    autocomplete: "off",
    maxlength: MAX_CLIENT_SEED_LENGTH,
    placeholder: "Random each round",
  });

  function fill() {
    colour.value = options.backColour;
    if (symbol !== document.activeElement) symbol.value = options.backSymbol;
    turbo.checked = options.turbo;
    if (seed.value !== options.seed) seed.value = options.seed;
  }

  const restore = () => setOptions(DEFAULT_OPTIONS);

  const form = el(
    "div",
    { class: "form" },
    el("h3", {}, "Card back"),
    el(
      "div",
      { class: "card-back-options" },
      new Card().element,
      field("Colour", colour),
      field("Symbol", symbol, `Up to ${MAX_SYMBOL_CHARACTERS} characters`),
    ),
    profile.turbo && field("Turbo", turbo, "Quicker deals and shorter pauses, at every table."),
    field(
      "Your seed",
      seed,
      "Mixed into every shuffle, so that the house cannot choose the cards.",
    ),
    el(
      "div",
      { class: "row end" },
      button({ label: "Restore defaults", kind: "small", onPress: restore }),
    ),
  );
  form.addEventListener("input", () =>
    setOptions({
      backColour: colour.value,
      backSymbol: symbol.value,
      turbo: turbo.checked,
      seed: seed.value,
    }),
  );
  symbol.addEventListener("change", () => (symbol.value = options.backSymbol));
  watchOptions(fill, openDialog("Options", form).signal);
}
