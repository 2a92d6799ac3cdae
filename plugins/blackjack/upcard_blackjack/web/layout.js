/** Where everything lies on the felt, in pixels. Nothing here touches the page. */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number}} Place A card's top-left corner and its width. */
/** @typedef {{cards: Place[], badge: Point, spot?: Point}} HandLayout */

/**
 * @typedef {object} Room
 * @property {number} width
 * @property {number} height
 * @property {number} cardWidth
 * @property {Place} deck The top card of the stack.
 * @property {number} dealerBottom
 * @property {number} playerTop
 * @property {number} spotY
 * @property {number} printY Where the felt's lettering goes.
 * @property {boolean} isRoomy Whether the lettering fits between the hands.
 */

export const CARD_ASPECT = 1.4;
const LANDSCAPE_WIDTH = 66;
const PORTRAIT_WIDTH = 74;
const PORTRAIT_SCREEN_SHARE = 0.16;
const SMALLEST_LONE_WIDTH = 28;
const SMALLEST_SPLIT_WIDTH = 22;
const WAITING_SCALE = 0.75;
// In card widths.
const FAN_STEP = 0.58;
const TIGHTEST_STEP = 0.36;
const ROW_STEP = 0.62;
const WIDEST_HAND_DISTANCE = 3.4;

const MARGIN = 8;
const MARGIN_SHARE = 0.025;
const HAND_GAP = 8;
const DECK_INSET = 20;
const DECK_SCALE = 0.8;
const BADGE_OFFSET = 16;
const SPOT_CLEARANCE = 30;
const ROOMY_HEIGHT = 440;

/**
 * @param {{width: number, height: number}} felt
 * @param {{width: number, height: number}} screen
 * @returns {Room}
 */
export function measure({ width, height }, screen) {
  const isLandscape = screen.width > screen.height;
  const cardWidth = isLandscape
    ? LANDSCAPE_WIDTH
    : Math.min(PORTRAIT_WIDTH, PORTRAIT_SCREEN_SHARE * screen.width);
  const middle = height / 2;
  const isRoomy = height >= ROOMY_HEIGHT;
  const playerTop = middle + (isRoomy ? 38 : 4);
  return {
    ...{ width, height, cardWidth, playerTop, isRoomy },
    deck: { x: DECK_INSET, y: DECK_INSET - 4, width: cardWidth * DECK_SCALE },
    dealerBottom: middle - (isRoomy ? 70 : 34),
    spotY: Math.min(height - (isRoomy ? 52 : 38), playerTop + 180),
    printY: middle - 32,
  };
}

/**
 * The fan grows leftward. It moves aside for the deck before it shrinks.
 * @param {Room} room
 * @param {number} cardCount
 * @returns {HandLayout}
 */
export function layDealer(room, cardCount) {
  const { deck } = room;
  const isBesideDeck =
    room.dealerBottom - CARD_ASPECT * room.cardWidth < deck.y + CARD_ASPECT * deck.width + MARGIN;
  const leftEdge = isBesideDeck ? deck.x + deck.width + MARGIN : MARGIN;
  const { width, step, span } = loneFan(room, room.width - MARGIN - leftEdge, cardCount);
  const left = Math.max((room.width - span) / 2, leftEdge);
  const y = room.dealerBottom - CARD_ASPECT * width;
  return {
    cards: Array.from({ length: cardCount }, (_, at) => ({
      x: left + span - width - at * step,
      y,
      width,
    })),
    badge: { x: left + span / 2, y: y - BADGE_OFFSET },
  };
}

/**
 * @param {Room} room
 * @param {number[]} cardCounts One for each hand.
 * @param {number | null} active Null when no hand waits for another.
 * @returns {HandLayout[]}
 */
export function layPlayer(room, cardCounts, active) {
  const across = room.width - 2 * Math.max(MARGIN, MARGIN_SHARE * room.width);
  const distance = Math.min(across / cardCounts.length, WIDEST_HAND_DISTANCE * room.cardWidth);
  return cardCounts.map((cardCount, place) => {
    const x = room.width / 2 + (place - (cardCounts.length - 1) / 2) * distance;
    const scale = active === null || active === place ? 1 : WAITING_SCALE;
    const offsets =
      cardCounts.length === 1
        ? loneOffsets(room, across, cardCount)
        : splitOffsets(room, distance, cardCount);
    return {
      cards: offsets.map((card) => ({
        x: x + card.x * scale,
        y: room.playerTop + card.y * scale,
        width: card.width * scale,
      })),
      badge: { x, y: room.playerTop - BADGE_OFFSET },
      spot: { x, y: room.spotY },
    };
  });
}

/**
 * @param {Room} room
 * @param {number} across
 * @param {number} cardCount
 */
function loneFan(room, across, cardCount) {
  const gaps = Math.max(cardCount - 1, 0);
  const fitting = across / (1 + FAN_STEP * gaps);
  const width = Math.max(Math.min(room.cardWidth, fitting), SMALLEST_LONE_WIDTH);
  const step = Math.min(FAN_STEP * width, (across - width) / Math.max(gaps, 1));
  return { width, step, span: width + gaps * step };
}

/**
 * Places relative to the middle of the hand's top edge.
 * @param {Room} room
 * @param {number} across
 * @param {number} cardCount
 */
function loneOffsets(room, across, cardCount) {
  const { width, step, span } = loneFan(room, across, cardCount);
  return Array.from({ length: cardCount }, (_, at) => ({ x: at * step - span / 2, y: 0, width }));
}

/**
 * A split hand keeps its cards' width, so it closes up as it grows, and then starts another row.
 * @param {Room} room
 * @param {number} distance
 * @param {number} cardCount
 */
function splitOffsets(room, distance, cardCount) {
  const width = Math.max(Math.min(distance / 2, room.cardWidth), SMALLEST_SPLIT_WIDTH);
  const slack = Math.max(distance - HAND_GAP - width, 0);
  const columns = Math.min(cardCount, 1 + Math.floor(slack / (TIGHTEST_STEP * width)));
  const step = Math.min(FAN_STEP * width, slack / Math.max(columns - 1, 1));
  const rows = Math.ceil(cardCount / columns);
  const depth = Math.max(room.spotY - SPOT_CLEARANCE - room.playerTop - CARD_ASPECT * width, 0);
  const rowStep = Math.min(ROW_STEP * width, depth / Math.max(rows - 1, 1));
  const span = width + (columns - 1) * step;
  return Array.from({ length: cardCount }, (_, at) => ({
    x: (at % columns) * step - span / 2,
    y: Math.floor(at / columns) * rowStep,
    width,
  }));
}
