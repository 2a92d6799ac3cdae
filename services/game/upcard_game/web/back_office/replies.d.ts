/** What the routes under `/v1/admin` send. Money is in minor units. */
import type { JsonObject, ReplayStep, Round } from "/web/contract.js";

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export type Role = "operator" | "analyst" | "site" | "feed" | "support" | "finance";

export interface KeyHolder {
  role: Role;
  fingerprint: string;
  named: boolean;
  has_ledger: boolean;
  operator_currencies: string[];
}

export interface Key {
  id: number;
  name: string;
  role: Role;
  created_at: string;
  last_used_at: string | null;
  revoked_at: string | null;
}

export interface KnownPlayer {
  id: string;
  currencies: string[];
}

export interface Balance {
  currency: string;
  balance: number;
}

export interface CashRequest {
  id: string;
  kind: "deposit" | "withdrawal";
  player_id: string;
  currency: string;
  amount: number;
  reason?: string;
}

export interface Session {
  id: string;
  currency: string;
  profile: string;
  started_at: string;
  expires_at: string;
}

export interface RoundSummary extends Pick<
  Round,
  "id" | "table" | "currency" | "status" | "forced" | "staked" | "payout" | "created_at"
> {
  player_id: string;
  /** Only history's rounds have it. */
  finished_at?: string;
  voiding?: boolean;
}

export interface FeedItem extends RoundSummary {
  transactions: { kind: string; amount: number }[];
}

export interface OwnedRound extends Round {
  player_id: string;
  moved_at: string;
  deadline_at: string | null;
  wallet: "upcard" | "operator";
  voiding: boolean;
  rollbacks_owed: number;
}

export interface TimedStep extends ReplayStep {
  at_ms: number;
}

export interface Limit {
  currency: string;
  kind: string;
  amount: number;
  used: number;
  next_amount: number | null;
  next_at: string | null;
}

export interface Standing {
  excluded: boolean;
  excluded_until: string | null;
  limits: Limit[];
}

export interface Entry {
  transaction_id: string;
  currency: string;
  kind: string;
  amount: number;
  balance: number;
  round_id: string | null;
  created_at: string;
}

export type Measure = "turnover" | "paid" | "win" | "rake";

export interface Day extends Record<Measure, number> {
  day: string;
  table: string;
  currency: string;
  forced: boolean;
  rounds: number;
}

export interface BetDay extends Day {
  bet: string;
}

export interface DailyReport extends Page<Day> {
  totals: Day[];
  bets: BetDay[];
  from: string;
  to: string | null;
}

export interface RtpPoint {
  hour: string;
  rounds: number;
  rtp: number;
  band_low: number | null;
  band_high: number | null;
  alarm: boolean;
}

export interface LiveRtp extends RtpPoint {
  table: string;
  currency: string;
  rules_hash: string;
  bet: string | null;
  computed_rtp: number | null;
  ceiling_rtp: number | null;
  points: RtpPoint[];
}

export interface Difference {
  kind: string;
  round_id: string | null;
  player_id: string | null;
  currency: string | null;
  detail: string;
}

export interface Reconciliation {
  id: number;
  status: "running" | "done" | "failed";
  started_at: string;
  since: string | null;
  notes: string[];
  rounds_checked: number;
  rounds_in_progress: number;
  differences: Difference[];
  stopped_early: boolean;
  error: string | null;
}

export interface AuditEntry {
  at: string;
  actor: string;
  by: string | null;
  action: string;
  subject: string;
  reason: string;
  details: JsonObject;
  outcome: string | null;
}

export interface Job {
  id: string;
  status: "queued" | "running" | "done" | "failed" | "cancelled";
  table: string;
  rules: JsonObject;
  sweep: Record<string, unknown[]> | null;
  strategy: string | null;
  seed: number;
  rounds_done: number;
  rounds_total: number;
  rtp: number | null;
  error: string | null;
  created_at: string;
}
