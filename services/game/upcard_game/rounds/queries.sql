-- name: round
SELECT r.*, r.server_seed <> s.server_seed AS seed_retired
FROM game.rounds r JOIN game.seats s USING (player_id, currency, table_id)
WHERE r.id = %(id)s

-- name: rounds
SELECT r.*, r.server_seed <> s.server_seed AS seed_retired,
       (SELECT row_to_json(st) FROM game.steps st
        WHERE (st.round_id, st.step) = (r.id, r.step)) AS record
FROM (
    SELECT * FROM game.rounds
    WHERE (%(player_id)s::text IS NULL OR player_id = %(player_id)s)
      AND (%(currency)s::text IS NULL OR currency = %(currency)s)
      AND (%(table)s::text IS NULL OR table_id = %(table)s)
      AND (%(status)s::text IS NULL OR status = %(status)s)
      AND (%(cursor)s::text IS NULL OR id < %(cursor)s)
    ORDER BY id DESC LIMIT %(limit)s + 1
) r JOIN game.seats s USING (player_id, currency, table_id)
ORDER BY r.id DESC

-- name: earlier_rounds
SELECT * FROM game.rounds
WHERE (player_id, currency) = (%(player_id)s, %(currency)s) AND server_seed = %(server_seed)s
  AND id >= %(first_id)s AND earlier_rounds < %(earlier_rounds)s
ORDER BY earlier_rounds

-- name: first_round_of_seed
SELECT created_at FROM game.rounds
WHERE (player_id, currency) = (%(player_id)s, %(currency)s) AND id < %(before)s
  AND server_seed = %(server_seed)s AND earlier_rounds = 0
ORDER BY id DESC LIMIT 1

-- name: steps
SELECT * FROM game.steps
WHERE round_id = %(round_id)s AND step > %(after)s AND step <= %(after)s + %(count)s
ORDER BY step

-- name: proven_steps
SELECT step, action, args, at_ms, events::text, view::text, staked FROM game.steps
WHERE round_id = %(round_id)s ORDER BY step

-- name: seat
-- All that starting a round depends on, from one snapshot.
SELECT s.revision, s.server_seed, s.next_seed, s.deck,
       (SELECT id FROM game.rounds WHERE request_key = %(key)s) AS keyed_round_id,
       (SELECT id FROM game.rounds
        WHERE (player_id, currency, table_id) = (%(player_id)s, %(currency)s, %(table_id)s)
          AND status IN ('pending', 'open')
       ) AS open_round_id,
       EXISTS (SELECT FROM game.closures WHERE table_id IN (%(table_id)s, '*')) AS is_closed,
       game.is_restricted(%(player_id)s) AS is_restricted
FROM (SELECT) AS always
LEFT JOIN game.seats s
    ON (s.player_id, s.currency, s.table_id) = (%(player_id)s, %(currency)s, %(table_id)s)

-- name: add_seat
INSERT INTO game.seats (player_id, currency, table_id, server_seed, next_seed)
VALUES (%(player_id)s, %(currency)s, %(table_id)s, %(server_seed)s, %(next_seed)s)
ON CONFLICT DO NOTHING
RETURNING true

-- name: retire_deck
UPDATE game.seats
SET revision = revision + 1, server_seed = next_seed, next_seed = %(fresh_seed)s, deck = NULL
WHERE (player_id, currency, table_id) = (%(player_id)s, %(currency)s, %(table_id)s)
  AND revision = %(revision)s
RETURNING true

-- name: insert_round
-- The compare-and-set on the seat stops a round from starting on a seed that was just retired. The
-- other conditions are for a seat that was recalled rather than read.
WITH seat AS (
    UPDATE game.seats SET revision = revision + 1
    WHERE (player_id, currency, table_id) = (%(player_id)s, %(currency)s, %(table_id)s)
      AND revision = %(seat_revision)s
      AND NOT EXISTS (SELECT FROM game.closures WHERE table_id IN (%(table_id)s, '*'))
      AND (%(is_restricted)s OR NOT game.is_restricted(%(player_id)s))
    RETURNING true
)
INSERT INTO game.rounds
SELECT opening.* FROM seat, json_populate_record(NULL::game.rounds, %(round)s::json) opening
ON CONFLICT DO NOTHING
RETURNING true

-- name: delete_round
DELETE FROM game.rounds WHERE id = %(id)s AND revision = %(revision)s AND step = 0
RETURNING true

-- name: save
-- A change that adds no step has a null `record`.
WITH given AS MATERIALIZED (
    SELECT * FROM json_to_record(%(change)s::json) AS change (
        revision integer, status text, step integer, attempt integer, intent json, position json,
        staked bigint, transactions json, rollbacks_owed json, record_bytes bigint,
        moved_at timestamptz, deadline_at timestamptz, wake_at timestamptz,
        operator_wake_at timestamptz, record json
    )
), saved AS (
    UPDATE game.rounds r
    SET revision = r.revision + 1, status = g.status, step = g.step, attempt = g.attempt,
        intent = g.intent, position = g.position, staked = g.staked,
        transactions = g.transactions, rollbacks_owed = g.rollbacks_owed,
        record_bytes = g.record_bytes, moved_at = g.moved_at, deadline_at = g.deadline_at,
        wake_at = g.wake_at, operator_wake_at = g.operator_wake_at
    FROM given g
    WHERE r.id = %(id)s AND r.revision = g.revision
    RETURNING r.id, g.record
), step AS (
    INSERT INTO game.steps
    SELECT saved.id, s.step, s.action, s.args, s.at_ms, s.events, s.view, s.offers, s.staked
    FROM saved, json_populate_record(NULL::game.steps, saved.record) s
    WHERE saved.record IS NOT NULL
)
SELECT true FROM saved

-- name: finish
-- One transaction holds the round, its last step, its history record and what it leaves its seat.
WITH given AS MATERIALIZED (
    SELECT * FROM json_to_record(%(change)s::json) AS change (
        revision integer, status text, step integer, position json, staked bigint,
        transactions json, rollbacks_owed json, record_bytes bigint, moved_at timestamptz,
        wake_at timestamptz, operator_wake_at timestamptz, record json, payout bigint, rake bigint,
        score bigint, results json, voiding boolean, request_key text, seed_retired boolean,
        deck json
    )
), saved AS (
    UPDATE game.rounds r
    SET revision = r.revision + 1, status = g.status, step = g.step, intent = NULL,
        position = g.position, staked = g.staked, transactions = g.transactions,
        rollbacks_owed = g.rollbacks_owed, record_bytes = g.record_bytes, moved_at = g.moved_at,
        deadline_at = NULL, wake_at = g.wake_at, operator_wake_at = g.operator_wake_at,
        payout = g.payout, rake = g.rake, score = g.score, results = g.results,
        voiding = g.voiding, request_key = g.request_key
    FROM given g
    WHERE r.id = %(id)s AND r.revision = g.revision
    RETURNING r.id, r.player_id, r.currency, r.table_id, r.stake, r.score, r.step, r.record_bytes,
              r.fenced OR r.session_id IS NOT NULL OR r.wallet = 'operator' AS is_fenced,
              g.seed_retired, g.record, g.deck
), step AS (
    INSERT INTO game.steps
    SELECT saved.id, s.step, s.action, s.args, s.at_ms, s.events, s.view, s.offers, s.staked
    FROM saved, json_populate_record(NULL::game.steps, saved.record) s
    WHERE saved.record IS NOT NULL
), outbox AS (
    INSERT INTO game.outbox (round_id, bytes, due_at, fenced_due_at)
    SELECT id, record_bytes, CASE WHEN is_fenced THEN 'infinity' ELSE now() END,
           CASE WHEN is_fenced THEN now() END
    FROM saved
)
UPDATE game.seats s
SET revision = s.revision + 1,
    server_seed = CASE WHEN seed_retired THEN s.next_seed ELSE s.server_seed END,
    next_seed = CASE WHEN seed_retired THEN %(fresh_seed)s ELSE s.next_seed END,
    deck = saved.deck,
    last_stake = CASE WHEN saved.step > 0 THEN saved.stake ELSE s.last_stake END,
    best_score = greatest(s.best_score, saved.score)
FROM saved
WHERE (s.player_id, s.currency, s.table_id) = (saved.player_id, saved.currency, saved.table_id)
RETURNING s.revision, s.server_seed, s.next_seed, game.is_restricted(s.player_id) AS is_restricted

-- name: mark_paid
UPDATE game.rounds
SET revision = revision + 1, status = %(status)s, position = NULL, wake_at = NULL,
    operator_wake_at = NULL
WHERE id = %(id)s AND revision = %(revision)s
RETURNING true

-- name: claim_owed
-- Putting off `wake_at` keeps replicas from doing the same work. Nothing depends on it for safety.
UPDATE game.rounds SET wake_at = %(again_at)s
WHERE id = ANY (ARRAY(
    SELECT id FROM game.rounds WHERE status IN ('pending', 'settling') AND wake_at <= %(now)s
    ORDER BY wake_at LIMIT %(limit)s FOR UPDATE SKIP LOCKED
))
RETURNING id

-- name: claim_overdue
UPDATE game.rounds SET wake_at = %(again_at)s
WHERE id = ANY (ARRAY(
    SELECT id FROM game.rounds WHERE status = 'open' AND wake_at <= %(now)s
    ORDER BY wake_at LIMIT %(limit)s FOR UPDATE SKIP LOCKED
))
RETURNING id

-- name: claim_operators
-- Money owed goes before a round that has only timed out.
UPDATE game.rounds SET operator_wake_at = %(again_at)s
WHERE id = ANY (ARRAY(
    SELECT id FROM game.rounds WHERE operator_wake_at <= %(now)s
    ORDER BY status = 'open' AND rollbacks_owed IS NULL, operator_wake_at
    LIMIT %(limit)s FOR UPDATE SKIP LOCKED
))
RETURNING id

-- name: put_off
UPDATE game.rounds SET wake_at = %(wake_at)s, operator_wake_at = %(operator_wake_at)s
WHERE id = %(id)s AND revision = %(revision)s

-- name: claim_records
-- A record waits for its payout, so that history never holds one that will change.
WITH due AS (
    SELECT round_id, bytes, least(due_at, fenced_due_at) AS due_at FROM game.outbox o
    WHERE least(due_at, fenced_due_at) <= now()
      AND (SELECT status FROM game.rounds WHERE id = o.round_id) <> 'settling'
    ORDER BY least(due_at, fenced_due_at) LIMIT %(limit)s FOR UPDATE SKIP LOCKED
), fitting AS (
    SELECT round_id, sum(bytes) OVER w AS total, row_number() OVER w AS place
    FROM due WINDOW w AS (ORDER BY due_at, round_id)
), claimed AS (
    UPDATE game.outbox
    SET due_at = CASE WHEN fenced_due_at IS NULL THEN now() + %(wait)s ELSE due_at END,
        fenced_due_at = CASE WHEN fenced_due_at IS NOT NULL THEN now() + %(wait)s END
    WHERE round_id = ANY (ARRAY(
        SELECT round_id FROM fitting WHERE total <= %(limit_bytes)s OR place = 1
    ))
    RETURNING round_id
)
SELECT r.*, (
    SELECT coalesce(json_agg(s ORDER BY step), '[]')::text FROM (
        SELECT step, action, args, at_ms, events, view, staked FROM game.steps WHERE round_id = r.id
    ) s
) AS steps
FROM game.rounds r WHERE id = ANY (ARRAY(SELECT round_id FROM claimed))

-- name: drop_records
DELETE FROM game.outbox WHERE round_id = ANY (%(ids)s)

-- name: set_record_aside
UPDATE game.outbox
SET rejection = %(rejection)s,
    due_at = CASE WHEN fenced_due_at IS NULL THEN now() + %(wait)s ELSE due_at END,
    fenced_due_at = CASE WHEN fenced_due_at IS NOT NULL THEN now() + %(wait)s END
WHERE round_id = %(id)s

-- name: gauges
SELECT unsettled.*, outbox.*, reconciled.*
FROM (
    SELECT count(*) AS unsettled_rounds,
           greatest(extract(epoch FROM %(now)s - min(since)), 0)::float8 AS oldest_unsettled_seconds
    FROM (
        SELECT moved_at AS since FROM game.rounds WHERE status IN ('pending', 'settling')
        UNION ALL
        SELECT CASE WHEN rollbacks_owed IS NULL THEN deadline_at ELSE moved_at END FROM game.rounds
        WHERE status = 'open'
          AND (deadline_at < %(now)s - interval '5 seconds' OR rollbacks_owed IS NOT NULL)
    ) waiting
) unsettled, (
    SELECT count(*) FILTER (WHERE rejection IS NULL) AS history_backlog_records,
           count(*) FILTER (WHERE rejection IS NOT NULL) AS history_rejected_records,
           coalesce(extract(epoch FROM now() - min(created_at) FILTER (WHERE rejection IS NULL)), 0
           )::float8 AS history_lag_seconds
    FROM game.outbox
) outbox
LEFT JOIN (
    SELECT json_array_length(findings -> 'differences') AS reconciliation_differences,
           extract(epoch FROM now() - updated_at)::float8 AS reconciliation_age_seconds
    FROM game.reconciliations WHERE status = 'done' ORDER BY id DESC LIMIT 1
) reconciled ON true

-- name: seats
SELECT s.table_id, s.best_score, r.id AS round_id, r.status,
       CASE WHEN r.step > 0 THEN r.stake ELSE s.last_stake END AS last_stake
FROM game.seats s
LEFT JOIN game.rounds r
    ON (r.player_id, r.currency, r.table_id) = (s.player_id, s.currency, s.table_id)
   AND r.status IN ('pending', 'open')
WHERE (s.player_id, s.currency) = (%(player_id)s, %(currency)s)
ORDER BY s.table_id

-- name: unpaid_round
SELECT id FROM game.rounds
WHERE status = 'settling' AND (player_id, currency) = (%(player_id)s, %(currency)s) LIMIT 1
