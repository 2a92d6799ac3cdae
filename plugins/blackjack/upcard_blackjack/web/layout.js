/** Where everything lies on the felt, in pixels. Nothing here touches the page. */

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number}} Place A card's top-left corner and its width. */
/** @typedef {{cards: Place[], badge: Point, spot?: Point, hasLargeIndex?: boolean}} HandLayout */

/**
 * @typedef {object} Room
 * @property {number} width
 * @property {number} height
 * @property {number} cardWidth
 * @property {Place} deck The top card of the stack.
 * @property {number} dealerBottom
 * @property {number} playerTop
 * @property {number} playerBottom How far down cards may reach.
 * @property {number} spotY
 * @property {boolean} hasPanels Whether each box has one, round its hands and its side bets.
 * @property {number} panelBottom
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
const WAITING_SCALE_IN_PANELS = 0.92;
// A card no wider than this has its rank and suit drawn larger.
const LARGE_INDEX_WIDTH = 48;
const CROWDED_SHARE = 0.6;
// In card widths.
const FAN_STEP = 0.58;
const TIGHTEST_STEP = 0.36;
const LARGE_INDEX_STEP = 0.41;
const ROW_STEP = 0.72;
const WIDEST_HAND_DISTANCE = 3.4;

const MARGIN = 8;
const MARGIN_SHARE = 0.025;
const HAND_GAP = 8;
const DECK_INSET = 20;
const DECK_SCALE = 0.8;
const BADGE_OFFSET = 16;
const SPOT_CLEARANCE = 32;
const SIDE_BET_HEIGHT = 17;
const PANEL_GAP = 3;
const ROOMY_HEIGHT = 440;

/**
 * @param {{width: number, height: number}} felt
 * @param {{width: number, height: number}} screen
 * @param {number | null} sideBets The most that any box has. Null if the boxes need no panels.
 * @returns {Room}
 */
export function measure({ width, height }, screen, sideBets) {
  const middle = height / 2;
  const usualWidth =
    screen.width > screen.height
      ? LANDSCAPE_WIDTH
      : Math.min(PORTRAIT_WIDTH, PORTRAIT_SCREEN_SHARE * screen.width);
  const cardWidth = Math.min(usualWidth, (middle - 74) / CARD_ASPECT);
  const isRoomy = height >= ROOMY_HEIGHT;
  const playerTop = middle + (isRoomy ? 38 : 4);
  const spotY = Math.min(height - (isRoomy ? 52 : 38), playerTop + 180);
  const room = {
    ...{ width, height, cardWidth, playerTop, spotY, isRoomy, hasPanels: false, panelBottom: 0 },
    deck: { x: DECK_INSET, y: DECK_INSET - 4, width: cardWidth * DECK_SCALE },
    dealerBottom: middle - (isRoomy ? 70 : 34),
    playerBottom: spotY - SPOT_CLEARANCE,
    printY: middle - 32,
  };
  return sideBets === null ? room : withPanels(room, sideBets);
}

/**
 * The dealer moves up, and on a short felt gets smaller cards, to leave room for the boxes.
 * @param {Room} room
 * @param {number} sideBets
 * @returns {Room}
 */
function withPanels(room, sideBets) {
  const { height, isRoomy } = room;
  const cardWidth = Math.min(room.cardWidth, 0.15 * height);
  const dealerBottom = isRoomy ? 0.29 * height : 32 + CARD_ASPECT * cardWidth;
  const panelBottom = height - (isRoomy ? 16 : 10);
  const spotY = panelBottom - sideBets * SIDE_BET_HEIGHT - (isRoomy ? 42 : 25);
  return {
    ...{ ...room, hasPanels: true, cardWidth, dealerBottom, panelBottom, spotY },
    deck: { ...room.deck, width: cardWidth * DECK_SCALE },
    playerTop: dealerBottom + (isRoomy ? 112 : 36),
    playerBottom: spotY - (isRoomy ? SPOT_CLEARANCE : 19),
    printY: dealerBottom + 32,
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
  const { across, distance } = spacing(room, cardCounts.length);
  const waiting = room.hasPanels ? WAITING_SCALE_IN_PANELS : WAITING_SCALE;
  return cardCounts.map((cardCount, place) => {
    const x = room.width / 2 + (place - (cardCounts.length - 1) / 2) * distance;
    const scale = active === null || active === place ? 1 : waiting;
    const offsets =
      cardCounts.length === 1 && !room.hasPanels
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
      hasLargeIndex: offsets[0]?.width <= LARGE_INDEX_WIDTH,
    };
  });
}

/**
 * The rectangle round a box's hands.
 * @param {Room} room
 * @param {number} handCount On the whole felt.
 * @param {number} first The place of the box's first hand.
 * @param {number} last
 */
export function layPanel(room, handCount, first, last) {
  const { distance } = spacing(room, handCount);
  const top = room.playerTop - (room.isRoomy ? 48 : 30);
  return {
    left: room.width / 2 + (first - handCount / 2) * distance + PANEL_GAP / 2,
    width: (last + 1 - first) * distance - PANEL_GAP,
    top,
    height: room.panelBottom - top,
  };
}

/**
 * @param {Room} room
 * @param {number} handCount
 */
function spacing(room, handCount) {
  const across = room.width - 2 * Math.max(MARGIN, MARGIN_SHARE * room.width);
  return { across, distance: Math.min(across / handCount, WIDEST_HAND_DISTANCE * room.cardWidth) };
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
 * One of several hands keeps its cards' width: it closes up as it grows, and then starts another
 * row. It shrinks only when that row would hide the ranks of the one before.
 * @param {Room} room
 * @param {number} distance
 * @param {number} cardCount
 */
function splitOffsets(room, distance, cardCount) {
  const crowded = room.hasPanels ? Math.min(CROWDED_SHARE * distance, LARGE_INDEX_WIDTH) : 0;
  let width = Math.min(Math.max(distance / 2, crowded), room.cardWidth);
  while (width > SMALLEST_SPLIT_WIDTH && !grid(room, distance, cardCount, width).showsRanks)
    width -= 1;
  width = Math.max(width, SMALLEST_SPLIT_WIDTH);
  const { columns, step, rowStep } = grid(room, distance, cardCount, width);
  const span = width + (columns - 1) * step;
  return Array.from({ length: cardCount }, (_, at) => ({
    x: (at % columns) * step - span / 2,
    y: Math.floor(at / columns) * rowStep,
    width,
  }));
}

/**
 * @param {Room} room
 * @param {number} distance
 * @param {number} cardCount
 * @param {number} width
 */
function grid(room, distance, cardCount, width) {
  const tightest = width * (width <= LARGE_INDEX_WIDTH ? LARGE_INDEX_STEP : TIGHTEST_STEP);
  const slack = Math.max(distance - HAND_GAP - width, 0);
  const columns = Math.max(Math.min(cardCount, 1 + Math.floor(slack / tightest)), 1);
  const gaps = Math.max(Math.ceil(cardCount / columns) - 1, 0);
  const depth = room.playerBottom - room.playerTop - CARD_ASPECT * width;
  return {
    columns,
    step: Math.min(FAN_STEP * width, slack / Math.max(columns - 1, 1)),
    rowStep: Math.min(ROW_STEP * width, Math.max(depth, 0) / Math.max(gaps, 1)),
    showsRanks: depth >= gaps * tightest,
  };
}
