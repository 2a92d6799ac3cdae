import { svg } from "./dom.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";

/** @type {Record<string, string>} Strokes on a square of 24. */
const STROKES = {
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  cross: "M6 6l12 12M18 6L6 18",
  tick: "M5 12.5l4.5 4.5L19 7.5",
  plus: "M12 5v14M5 12h14",
  hand: "M8 13V6.5a1.5 1.5 0 0 1 3 0V11m0-4.5v-2a1.5 1.5 0 0 1 3 0V11m0-5a1.5 1.5 0 0 1 3 0v5.5m0-3a1.5 1.5 0 0 1 3 0V15c0 4-2.5 6-6 6-3 0-4.5-1-6-3.5L5 13c-1-1.8 1.2-3 2.3-1.3L8 13",
  info: `${RING}M12 11v6M12 7.5v.01`,
  clock: `${RING}M12 7v5l3.5 2`,
  sliders: "M4 7h9m4 0h3M4 17h3m4 0h9M15 4.5v5M9 14.5v5",
  bolt: "M13 3L5 13.5h6L10.5 21 19 10h-6z",
  repeat: "M4 11a4 4 0 0 1 4-4h11m-3-3l3 3-3 3M20 13a4 4 0 0 1-4 4H5m3 3l-3-3 3-3",
  undo: "M9 5L4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3",
  exit: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5M13.5 5l-3 14",
  flag: "M6 21V4m0 1h12l-3 4 3 4H6",
  play: "M8 5l11 7-11 7z",
  pause: "M8.5 5v14M15.5 5v14",
  stop: "M7 7h10v10H7z",
  shield: "M12 3l7.5 3v5.5c0 4.5-3 8-7.5 9.5-4.5-1.5-7.5-5-7.5-9.5V6zM9 12l2.2 2.2L15 10",
  share: "M12 15V3.5M8 7l4-4 4 4M7 11H5v9h14v-9h-2",
};

/** A picture that only decorates: screen readers skip it. @param {string} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: STROKES[name] }));
}
