/** The view, as `schemas.py` declares it. A hand is its cells, in picking order. */

export interface LevelResult {
  level: number;
  cleared: boolean;
  points: number;
  points_over: number;
  seconds_left: number;
  bonus: number;
}

export interface View {
  phase: "playing" | "paused" | "ended" | "over";
  grid: string[] | null;
  level: number;
  grid_number: number;
  grid_ms: number;
  remaining_ms: number;
  found: number[][];
  hands_found: number;
  hands_total: number;
  missed: number[][] | null;
  level_points: number;
  level_result: LevelResult | null;
  levels_cleared: number;
  score: number;
  pays: number;
  points_to_clear: number;
  adjacency: "chain" | "cluster";
  min_cards: number;
  max_cards: number;
}
