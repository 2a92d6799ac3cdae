/** The view, as `schemas.py` declares it. */

export interface Hand {
  cards: string[];
  total: number;
  soft: boolean;
  stake: number;
  outcome: "blackjack" | "win" | "push" | "loss" | "bust" | "surrender" | null;
  payout: number | null;
  rake: number;
  /** Absent, as `side_bets` and `shoe` are, at a table that has none of the casino rules. */
  box?: string;
}

export interface SideBet {
  spot: string;
  stake: number;
  made: string | null;
  payout: number;
}

export interface Shoe {
  size: number;
  left: number;
  cut: number;
}

export interface View {
  dealer: { cards: (string | null)[]; total: number };
  hands: Hand[];
  active: number | null;
  insurance: { stake: number; payout: number | null } | null;
  side_bets?: SideBet[];
  shoe?: Shoe;
}
