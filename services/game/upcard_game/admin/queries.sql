-- name: audit
SELECT * FROM game.audit
WHERE (%(cursor)s::bigint IS NULL OR id < %(cursor)s)
  AND (%(subject)s::text IS NULL OR subject = %(subject)s)
ORDER BY id DESC LIMIT %(limit)s + 1

-- name: close
INSERT INTO game.closures VALUES (%(table_id)s) ON CONFLICT DO NOTHING

-- name: open
DELETE FROM game.closures WHERE table_id = %(table_id)s

-- name: exclude
INSERT INTO game.exclusions VALUES (%(player_id)s, %(until)s)
ON CONFLICT (player_id) DO UPDATE SET until = excluded.until

-- name: readmit
DELETE FROM game.exclusions WHERE player_id = %(player_id)s

-- name: limited_currencies
SELECT DISTINCT currency FROM game.limits WHERE player_id = %(player_id)s ORDER BY currency

-- name: round_money
SELECT r.id, player_id, currency, staked, coalesce(payout, 0) AS payout, rake, status, revision,
       intent ->> 'purpose' AS purpose, coalesce((intent ->> 'cost')::bigint, 0) AS cost,
       o.round_id IS NOT NULL AS in_outbox, o.rejection
FROM (
    SELECT * FROM game.rounds
    WHERE id > coalesce(%(cursor)s, '') AND (%(id)s::text IS NULL OR id = %(id)s)
    ORDER BY id LIMIT %(limit)s + 1
) r
LEFT JOIN LATERAL (SELECT * FROM game.outbox WHERE round_id = r.id LIMIT 1) o ON true
ORDER BY r.id

-- name: abandon_reconciliations
-- The replica that was running one may have died.
UPDATE game.reconciliations SET status = 'failed'
WHERE status = 'running' AND updated_at < now() - interval '30 seconds'

-- name: begin_reconciliation
INSERT INTO game.reconciliations (status, findings) VALUES ('running', %(findings)s)
ON CONFLICT DO NOTHING RETURNING *

-- name: update_reconciliation
UPDATE game.reconciliations SET status = %(status)s, findings = %(findings)s, updated_at = now()
WHERE id = %(id)s AND status = 'running'

-- name: reconciliations
SELECT * FROM game.reconciliations
WHERE (%(cursor)s::bigint IS NULL OR id < %(cursor)s) AND (%(id)s::text IS NULL OR id::text = %(id)s)
ORDER BY id DESC LIMIT %(limit)s + 1

-- name: lock_for_restore
LOCK game.seats, game.rounds IN EXCLUSIVE MODE

-- name: seats_to_reseed
SELECT player_id, currency, table_id FROM game.seats

-- name: reseed
-- A seat with a round in hand keeps that round's seed, which `end_restored_seeds` then retires.
UPDATE game.seats s
SET revision = revision + 1, next_seed = %(next_seed)s, deck = NULL,
    server_seed = CASE WHEN EXISTS (
        SELECT FROM game.rounds r
        WHERE (r.player_id, r.currency, r.table_id) = (s.player_id, s.currency, s.table_id)
          AND r.status IN ('pending', 'open')
    ) THEN s.server_seed ELSE %(server_seed)s END
WHERE (player_id, currency, table_id) = (%(player_id)s, %(currency)s, %(table_id)s)

-- name: end_restored_seeds
-- A round that had not dealt yet is voided, since its seed is one of the unused.
UPDATE game.rounds
SET revision = revision + 1, ends_seed = true,
    intent = CASE WHEN step = 0 THEN (intent::jsonb || '{"purpose": "void"}')::json ELSE intent END
WHERE status IN ('pending', 'open')
RETURNING id, player_id, currency, table_id AS table, status, step, staked, created_at
