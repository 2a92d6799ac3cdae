-- name: sums
-- Part of `store` and `faults`: what the settled rounds of `source` add to each hour, whole and by
-- kind of bet. A round's bets of one kind are one outcome, since they win and lose together.
SELECT "table", currency, rules_hash, forced, date_trunc('hour', finished_at) AS hour,
       count(*) AS rounds, sum(o.stake) AS stake, sum(o.staked) AS staked, sum(o.payout) AS payout,
       sum(o.rake) AS rake, sum(o.stake * o.stake) AS stake_squared, sum(net * net) AS net_squared,
       sum(net * o.stake) AS net_times_stake, max(o.max_staked) AS max_staked,
       max(o.computed_rtp) AS computed_rtp, max(o.ceiling_rtp) AS ceiling_rtp,
       coalesce(sum(o.stake) FILTER (WHERE ceiling_return IS NOT NULL), 0) AS rated_stake,
       coalesce(sum(coalesce(computed_return, ceiling_return))
                FILTER (WHERE ceiling_return IS NOT NULL), 0) AS computed_return,
       coalesce(sum(ceiling_return), 0) AS ceiling_return, bet
FROM source r
CROSS JOIN LATERAL (
    SELECT '' AS bet, stake::numeric, staked, payout, rake, max_staked, computed_rtp, ceiling_rtp,
           stake * computed_rtp::numeric AS computed_return,
           stake * ceiling_rtp::numeric AS ceiling_return
    WHERE spots IS NULL
    UNION ALL
    SELECT coalesce(s.kind, ''), sum(amount), sum(won.staked), sum(won.payout),
           CASE WHEN s.kind IS NULL THEN r.rake ELSE 0 END,
           CASE WHEN s.kind IS NULL THEN r.max_staked ELSE sum(s.max_staked) END,
           max(s.computed_rtp), CASE WHEN every(s.ceiling_rtp IS NOT NULL) THEN max(s.ceiling_rtp) END,
           CASE WHEN every(s.computed_rtp IS NOT NULL) THEN sum(amount * s.computed_rtp::numeric) END,
           CASE WHEN every(s.ceiling_rtp IS NOT NULL) THEN sum(amount * s.ceiling_rtp::numeric) END
    FROM json_each_text(bets) AS placed (spot, text),
         LATERAL (SELECT text::numeric AS amount) AS a,
         json_to_record(results -> spot) AS won (staked bigint, payout bigint),
         json_to_record(spots -> spot)
             AS s (kind text, max_staked bigint, computed_rtp float8, ceiling_rtp float8)
    WHERE spots IS NOT NULL
    GROUP BY ROLLUP (s.kind) HAVING count(*) > 0
) o
CROSS JOIN LATERAL (SELECT (o.payout - o.staked)::numeric AS net) n
WHERE status = 'settled'
GROUP BY 1, 2, 3, 4, 5, bet

-- name: add_sums
-- Part of `store`, once for each table of sums.
INSERT INTO history.{hours} AS h SELECT * FROM sums WHERE {which} ORDER BY 1, 2, 3, 4, 5, bet
ON CONFLICT ON CONSTRAINT {hours}_pkey DO UPDATE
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
    ceiling_rtp = greatest(h.ceiling_rtp, excluded.ceiling_rtp),
    rated_stake = h.rated_stake + excluded.rated_stake,
    computed_return = h.computed_return + excluded.computed_return,
    ceiling_return = h.ceiling_return + excluded.ceiling_return

-- name: store
-- Each insert takes its rows in key order, so that two batches cannot deadlock.
WITH source AS (
    INSERT INTO history.rounds
    SELECT * FROM json_populate_recordset(NULL::history.rounds, %(records)s::json) ORDER BY id
    ON CONFLICT DO NOTHING RETURNING *
), sums AS (
    {sums}
), whole AS (
    {add_to_hours}
), by_bet AS (
    {add_to_bet_hours}
)
SELECT

-- name: summary
-- Part of the queries that give rounds.
id, player_id, currency, "table", game, status, forced, stake, staked, payout, rake, score,
created_at, finished_at, session_id, coalesce(wallet, 'upcard') AS wallet, bets, results

-- name: search
SELECT {summary} FROM history.rounds
WHERE (%(player_id)s::text IS NULL OR player_id = %(player_id)s)
  AND (%(table)s::text IS NULL OR "table" = %(table)s)
  AND (%(since)s::timestamptz IS NULL OR finished_at >= %(since)s)
  AND (%(until)s::timestamptz IS NULL OR finished_at < %(until)s)
  AND (%(cursor)s::text IS NULL OR (finished_at, id) <
       ((SELECT finished_at FROM history.rounds WHERE id = %(cursor)s), %(cursor)s))
ORDER BY finished_at DESC, id DESC LIMIT %(limit)s + 1

-- name: record
-- As text, because a long game's steps would take many times their size as Python objects.
SELECT row_to_json(r)::text AS record FROM (
    SELECT {summary}, game_version, rules, rules_hash, max_staked, commitment, client_seed,
           computed_rtp, ceiling_rtp, transactions, spots, steps
    FROM history.rounds WHERE id = %(id)s
) r

-- name: replay
SELECT ARRAY(
    SELECT step FROM json_array_elements(steps) AS step OFFSET %(after)s LIMIT %(limit)s + 1
) AS steps
FROM history.rounds WHERE id = %(id)s

-- name: feed_holds
SELECT FROM history.feed WHERE (position, round_id) = (%(position)s::bigint, %(round_id)s)

-- name: feed
SELECT position, {summary}, transactions,
       CASE WHEN transactions IS NOT NULL OR staked = stake THEN ARRAY[staked]
            ELSE ARRAY(SELECT (step ->> 'staked')::bigint FROM json_array_elements(steps) AS step)
       END AS staked_so_far
FROM (
    SELECT * FROM history.feed WHERE position > %(position)s::bigint
    ORDER BY position LIMIT %(limit)s
) page
CROSS JOIN LATERAL (SELECT * FROM history.rounds WHERE id = page.round_id LIMIT 1) r
ORDER BY position

-- name: round_money
SELECT id, player_id, currency, staked, payout, rake, coalesce(wallet, 'upcard') AS wallet,
       transactions
FROM history.rounds
WHERE id > coalesce(%(cursor)s, '') AND (%(id)s::text IS NULL OR id = %(id)s)
ORDER BY id LIMIT %(limit)s + 1

-- name: hour_after_rounds
SELECT date_trunc('hour', finished_at) + interval '1 hour' AS hour FROM history.rounds
WHERE finished_at >= %(since)s ORDER BY finished_at OFFSET %(rounds)s LIMIT 1

-- name: faults
-- One statement sees one snapshot, so records that are arriving raise no false alarm.
WITH source AS NOT MATERIALIZED (
    SELECT * FROM history.rounds WHERE finished_at >= %(since)s AND finished_at < %(until)s
), sums AS (
    {sums}
), kept AS (
    SELECT * FROM (TABLE history.hours UNION ALL TABLE history.bet_hours) h
    WHERE hour >= %(since)s AND hour < %(until)s
)
SELECT 'wrong_totals' AS kind, NULL AS player_id, currency, format(
    'the totals of %%s for the hour from %%s differ from its rounds: %%s rounds for %%s,'
    ' %%s minor units staked for %%s minor units, %%s minor units paid for %%s minor units',
    concat_ws(' ', "table", nullif(bet, '')), hour, coalesce(k.rounds, 0), coalesce(s.rounds, 0),
    coalesce(k.staked, 0), coalesce(s.staked, 0), coalesce(k.payout, 0), coalesce(s.payout, 0)
) AS detail
FROM sums s FULL JOIN kept k USING ("table", currency, rules_hash, forced, hour, bet)
WHERE (s.rounds, s.stake, s.staked, s.payout, s.rake, s.stake_squared, s.net_squared,
       s.net_times_stake, s.max_staked) IS DISTINCT FROM
      (k.rounds, k.stake, k.staked, k.payout, k.rake, k.stake_squared, k.net_squared,
       k.net_times_stake, k.max_staked)
ORDER BY hour LIMIT %(limit)s

-- name: daily
SELECT hour::date AS day, "table", currency, forced, bet, sum(rounds) AS rounds,
       sum(staked) AS turnover, sum(payout) AS paid, sum(staked - payout - rake) AS win,
       sum(rake) AS rake
FROM (TABLE history.hours UNION ALL TABLE history.bet_hours) h
WHERE (%(table)s::text IS NULL OR "table" = %(table)s)
  AND (%(currency)s::text IS NULL OR currency = %(currency)s)
  AND hour >= %(since)s AND hour < %(until)s
GROUP BY 1, 2, 3, 4, 5 ORDER BY 1 DESC, 2, 3, 4, 5

-- name: rtp
-- Running totals for each table, currency, rules and bet, at no more than `points` of its hours.
-- Stakes that no figure was recorded with count at the highest figure that the series has.
SELECT *,
       highest_computed + (computed_return - rated_stake * highest_computed::numeric) / stake
           AS computed_rtp,
       highest_ceiling + (ceiling_return - rated_stake * highest_ceiling::numeric) / stake
           AS ceiling_rtp
FROM (
    SELECT "table", currency, rules_hash, nullif(bet, '') AS bet, hour,
           row_number() OVER so_far AS place, count(*) OVER whole AS places,
           (sum(rounds) OVER so_far)::bigint AS rounds,
           sum(stake) OVER so_far AS stake,
           sum(staked) OVER so_far AS staked,
           sum(payout) OVER so_far AS payout,
           sum(stake_squared) OVER so_far AS stake_squared,
           sum(net_squared) OVER so_far AS net_squared,
           sum(net_times_stake) OVER so_far AS net_times_stake,
           max(max_staked) OVER so_far AS max_staked,
           sum(rated_stake) OVER so_far AS rated_stake,
           sum(computed_return) OVER so_far AS computed_return,
           sum(ceiling_return) OVER so_far AS ceiling_return,
           max(computed_rtp) OVER whole AS highest_computed,
           max(ceiling_rtp) OVER whole AS highest_ceiling
    FROM (TABLE history.hours UNION ALL TABLE history.bet_hours) h
    WHERE NOT forced AND stake > 0
      AND (%(table)s::text IS NULL OR "table" = %(table)s)
      AND (%(currency)s::text IS NULL OR currency = %(currency)s)
    WINDOW whole AS (PARTITION BY "table", currency, rules_hash, bet),
           so_far AS (whole ORDER BY hour)
) running
WHERE (places - place) %% ceil(places::numeric / %(points)s) = 0
ORDER BY "table", currency, rules_hash, bet NULLS FIRST, hour
