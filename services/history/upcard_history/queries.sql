-- name: store
-- Both inserts take their rows in key order, so that two batches cannot deadlock.
WITH stored AS (
    INSERT INTO history.rounds
    SELECT * FROM json_populate_recordset(NULL::history.rounds, %(records)s::json) ORDER BY id
    ON CONFLICT DO NOTHING
    RETURNING "table", currency, rules_hash, forced, finished_at, status, stake::numeric, staked,
              payout, rake, (payout - staked)::numeric AS net, max_staked, computed_rtp, ceiling_rtp
)
INSERT INTO history.hours AS h
SELECT "table", currency, rules_hash, forced, date_trunc('hour', finished_at), count(*),
       sum(stake), sum(staked), sum(payout), sum(rake), sum(stake * stake), sum(net * net),
       sum(net * stake), max(max_staked), max(computed_rtp), max(ceiling_rtp)
FROM stored WHERE status = 'settled'
GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5
ON CONFLICT ("table", currency, rules_hash, forced, hour) DO UPDATE
SET rounds = h.rounds + excluded.rounds,
    stake = h.stake + excluded.stake,
    staked = h.staked + excluded.staked,
    payout = h.payout + excluded.payout,
    rake = h.rake + excluded.rake,
    stake_squared = h.stake_squared + excluded.stake_squared,
    net_squared = h.net_squared + excluded.net_squared,
    net_times_stake = h.net_times_stake + excluded.net_times_stake,
    max_staked = greatest(h.max_staked, excluded.max_staked),
    computed_rtp = coalesce(excluded.computed_rtp, h.computed_rtp),
    ceiling_rtp = coalesce(excluded.ceiling_rtp, h.ceiling_rtp)

-- name: search
SELECT id, player_id, currency, "table", game, status, forced, stake, staked, payout, rake, score,
       created_at, finished_at
FROM history.rounds
WHERE (%(player_id)s::text IS NULL OR player_id = %(player_id)s)
  AND (%(table)s::text IS NULL OR "table" = %(table)s)
  AND (%(since)s::timestamptz IS NULL OR finished_at >= %(since)s)
  AND (%(until)s::timestamptz IS NULL OR finished_at < %(until)s)
  AND (%(cursor)s::text IS NULL OR (finished_at, id) <
       ((SELECT finished_at FROM history.rounds WHERE id = %(cursor)s), %(cursor)s))
ORDER BY finished_at DESC, id DESC LIMIT %(limit)s + 1

-- name: record
-- As text, because a long game's steps would take many times their size as Python objects.
SELECT row_to_json(r)::text AS record FROM history.rounds r WHERE id = %(id)s

-- name: replay
SELECT ARRAY(
    SELECT step FROM json_array_elements(steps) AS step OFFSET %(after)s LIMIT %(limit)s + 1
) AS steps
FROM history.rounds WHERE id = %(id)s

-- name: round_money
SELECT id, player_id, currency, staked, payout, rake FROM history.rounds
WHERE id > coalesce(%(cursor)s, '') AND (%(id)s::text IS NULL OR id = %(id)s)
ORDER BY id LIMIT %(limit)s + 1

-- name: daily
SELECT hour::date AS day, "table", currency, forced, sum(rounds) AS rounds, sum(staked) AS turnover,
       sum(payout) AS paid, sum(staked - payout - rake) AS win, sum(rake) AS rake
FROM history.hours
WHERE (%(table)s::text IS NULL OR "table" = %(table)s)
  AND (%(currency)s::text IS NULL OR currency = %(currency)s)
  AND hour >= %(since)s AND hour < %(until)s
GROUP BY 1, 2, 3, 4 ORDER BY 1 DESC, 2, 3, 4

-- name: rtp
-- Running totals for each table, currency and rules, at no more than `points` of its hours.
SELECT * FROM (
    SELECT "table", currency, rules_hash, hour,
           row_number() OVER so_far AS place, count(*) OVER whole AS places,
           (sum(rounds) OVER so_far)::bigint AS rounds,
           sum(stake) OVER so_far AS stake,
           sum(staked) OVER so_far AS staked,
           sum(payout) OVER so_far AS payout,
           sum(stake_squared) OVER so_far AS stake_squared,
           sum(net_squared) OVER so_far AS net_squared,
           sum(net_times_stake) OVER so_far AS net_times_stake,
           max(max_staked) OVER so_far AS max_staked,
           max(computed_rtp) OVER whole AS computed_rtp,
           max(ceiling_rtp) OVER whole AS ceiling_rtp
    FROM history.hours
    WHERE NOT forced AND stake > 0
      AND (%(table)s::text IS NULL OR "table" = %(table)s)
      AND (%(currency)s::text IS NULL OR currency = %(currency)s)
    WINDOW whole AS (PARTITION BY "table", currency, rules_hash), so_far AS (whole ORDER BY hour)
) running
WHERE (places - place) %% ceil(places::numeric / %(points)s) = 0
ORDER BY "table", currency, rules_hash, hour
