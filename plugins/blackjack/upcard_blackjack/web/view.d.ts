/** The view, as `schemas.py` declares it. */

export interface Hand {
  cards: string[];
  total: number;
  soft: boolean;
  stake: number;
  outcome: "blackjack" | "win" | "push" | "loss" | "bust" | "surrender" | null;
  payout: number | null;
  rake: number;
}

export interface View {
  dealer: { cards: (string | null)[]; total: number };
  hands: Hand[];
  active: number | null;
  insurance: { stake: number; payout: number } | null;
}
