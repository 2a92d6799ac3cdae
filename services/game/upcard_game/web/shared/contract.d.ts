/** What the API sends, and what passes between the shell and a game's table. */

export type JsonObject = Record<string, any>;

export interface Config {
  currencies: Record<string, { decimals: number }>;
  demo: boolean;
  dev: boolean;
  allowed_origins?: string[];
}

export interface Limits {
  min: number;
  max: number;
}

/** Amounts in minor units, by the id of their spot. */
export type Bets = Record<string, number>;

export interface SpotListing {
  id: string;
  title: string;
  /** Spots of one kind, as blackjack's boxes are, have one return. */
  kind: string;
  /** For a side bet, the spot that must be bet on too. */
  needs: string | null;
  stakes: Record<string, Limits>;
  rtp: number | null;
}

/** A spot that is open in the player's currency. */
export interface Spot extends Omit<SpotListing, "stakes"> {
  limits: Limits;
  /** Takes chips, and shows the bet and its result. A table may move it anywhere on its felt. */
  element: HTMLButtonElement;
}

/** What the operator allows the player. */
export interface Profile {
  autoplay: boolean;
  turbo: boolean;
  stake_steps: boolean;
  min_round_seconds?: number | null;
  one_round_at_a_time?: boolean;
  show_session?: boolean;
  reality_check_minutes?: number | null;
}

export interface Session {
  id: string;
  started_at: string;
  expires_at: string;
  staked: number;
  returned: number;
  lobby_url: string | null;
}

export interface Table {
  id: string;
  game: string;
  title: string;
  description: string;
  designer: string | null;
  rules: JsonObject;
  stakes: Record<string, Limits>;
  open: boolean;
  open_in: string[];
  /** Why it never opens in a currency. */
  shut?: Record<string, string>;
  spots?: SpotListing[];
  timeout_seconds: number;
  /** Each action, with the JSON schema of its arguments if it takes any. */
  actions: Record<string, JsonObject | null>;
  script: string | null;
  rtp: number | null;
  rtp_strategy: string | null;
  rtp_method: "exact" | "simulated" | null;
  rtp_note: string | null;
  rtp_by_strategy: Record<string, number>;
}

export interface Player {
  player_id: string;
  currency: string;
  balance: number | null;
  demo: boolean;
  open_rounds: { id: string; table: string; status: string }[];
  last_stakes: Record<string, number>;
  best_scores: Record<string, number>;
  profile: Profile;
  session: Session | null;
}

/** One step of a round, live or replayed. */
export interface Frame<View = any> {
  step: number;
  events: JsonObject[];
  view: View;
  staked: number;
}

export interface ReplayStep extends Frame {
  action: string;
  args: JsonObject | null;
}

export interface Round<View = any> extends Frame<View> {
  id: string;
  table: string;
  game: string;
  rules: JsonObject;
  currency: string;
  status: "pending" | "open" | "settling" | "settled" | "void";
  stake: number;
  bets?: Bets | null;
  results?: Record<string, { staked: number; payout: number }> | null;
  payout: number | null;
  rake: number;
  score: number | null;
  forced: boolean;
  created_at: string;
  balance: number | null;
  actions: { action: string; cost: number }[];
  fairness: { commitment: string; client_seed: string; server_seed: string | null };
}

export interface Proof {
  decks: number;
  commitment: string;
  server_seed: string;
  client_seed: string;
  forced_deck: string[] | null;
  dealt: { without: string[]; cards: string[] }[] | null;
}

export interface Refusal {
  code: string;
  /** A sentence for the player. */
  message: string;
  /** The plugin's own reason for an illegal action. */
  reason?: string;
}

export interface Money {
  (minorUnits: number): string;
  signed(minorUnits: number): string;
  /** With no currency or needless decimals, for the felt, where room is short. */
  brief: { (minorUnits: number): string; signed(minorUnits: number): string };
  currency: string;
  /** Minor units in one major unit. */
  unit: number;
}

export interface Pace {
  /** Waits for a deal or a flip. Turbo makes it a quarter as long. */
  motion(ms: number): Promise<void>;
  /** Waits for the player to take something in. Turbo makes it 70% as long. */
  pause(ms: number): Promise<void>;
}

export type Tone = "plain" | "win" | "loss";

export interface ButtonSpec {
  label: string;
  onPress(): unknown;
  icon?: string;
  /** Smaller text after the label, such as a cost. */
  note?: string;
  /** A key that presses the button while it is on show. */
  key?: string;
  /** Classes: `primary`, `small`, `quiet`, `danger`, or the table's own. */
  kind?: string;
}

/** What the shell gives a table. */
export interface Host {
  table: Table;
  /** The rules of the round on show, which may be older than the table's. */
  rules(): JsonObject;
  replaying: boolean;
  /** Aborted when the player leaves. No wait of `pace` ends after that. */
  signal: AbortSignal;
  felt: HTMLElement;
  /** For the table's buttons. */
  moves: HTMLElement;
  /** Where the player's chips lie. */
  pile: HTMLElement;
  pace: Pace;
  money: Money;
  limits: Limits;
  balance(): number | null;
  profile: Profile;
  /** Empty at a table with one kind of bet. */
  spots: Spot[];
  bets(): Bets;
  /** The sum of the bets. */
  stake(): number;
  bestScore(): number | null;
  /** Shows a message and announces it to screen readers. */
  say(text: string, detail?: string, tone?: Tone): void;
  addTool(spec: ButtonSpec): HTMLButtonElement;
  /** Hides the bets while the table deals for the player, and then gives them their own back. */
  allowBetting(allowed: boolean): void;
  /**
   * The shell aborts this, with a sentence as its reason, when nothing more should be played for
   * the player. The table aborts it to stop. Until betting is allowed again, `deal` then does nothing.
   */
  beginAutoplay(): AbortController;
  /** Whether a round may be started now. */
  isIdle(): boolean;
  /** Resolves once the step has been drawn, to null if it was refused. */
  deal(stakeOrBets: number | Bets): Promise<Round | null>;
  /** As `deal`. Moves queue in order, with one in flight. */
  move(action: string, args?: JsonObject): Promise<Round | null>;
}

/** What a table gives the shell. */
export interface TableView<View = any> {
  /** Draws the table with no round on it. */
  idle(): void;
  /** Draws a frame at once: after a reload, or a jump in a replay. */
  show(frame: Frame<View>): void;
  /** Goes from the previous frame to this one. The balance keeps the result back until then. */
  animate(frame: Frame<View>): Promise<void> | void;
  /** Gives the player the turn, or takes it away (null). Never called in a replay. */
  offer(round: Round<View> | null): void;
  /** Tells the result. The next round can start once this resolves. */
  conclude(round: Round<View>): Promise<void> | void;
  /** Tells why a move failed. Without it, the shell shows the server's words. */
  refused?(action: string, refusal: Refusal): void;
  stakeChanged?(stake: number): void;
  /** The latest round, open or over, has been read with no new step: a clock can be put right. */
  refreshed?(round: Round<View>): void;
  /** What quitting does at this moment, in place of the module's `quitting`. */
  quitting?(): string;
  /** Put at the top of any dialog that covers the table, to say that a clock is running. */
  notice?: HTMLElement;
  /** More pages for the info panel. */
  pages?: { title: string; draw(): Node }[];
}

/** What a plugin's `table.js` exports. Only `createTable` is required. */
export interface TableModule {
  createTable(host: Host): TableView;
  describeRules?(rules: JsonObject): string[];
  /** The game's name in the lobby. */
  title?: string;
  /** Cards for its picture there. */
  cover?: string[];
  styles?: URL;
  /** What quitting does to an open round. */
  quitting?: string;
  /** For the developer menu. */
  forcedDeals?: { label: string; deck(bets: Bets): string[] }[];
}
