-- name: exclusion
SELECT until FROM game.exclusions
WHERE player_id = %(player_id)s AND (until IS NULL OR until > %(now)s)

-- name: lock_limits
SELECT kind, amount, next_amount, next_at FROM game.limits
WHERE (player_id, currency) = (%(player_id)s, %(currency)s)
ORDER BY kind FOR UPDATE

-- name: ensure_limits
INSERT INTO game.limits (player_id, currency, kind)
SELECT %(player_id)s, %(currency)s, unnest(%(kinds)s::text[])
ON CONFLICT DO NOTHING

-- name: set_limit
UPDATE game.limits SET amount = %(amount)s, next_amount = %(next_amount)s, next_at = %(next_at)s
WHERE (player_id, currency, kind) = (%(player_id)s, %(currency)s, %(kind)s)

-- name: usage
-- A stake counts from its own moment, and a loss from its round's last move. A seat has one round
-- at a time, so of those begun earlier only each seat's last can have moved since.
WITH counted AS (
    SELECT staked, payout, intent, 0 AS staked_earlier FROM game.rounds
    WHERE (player_id, currency) = (%(player_id)s, %(currency)s)
      AND id >= %(first_id)s AND status <> 'void' AND voiding IS NOT TRUE
    UNION ALL
    SELECT r.staked, r.payout, r.intent, (
        SELECT coalesce(max(staked), 0) FROM game.steps
        WHERE round_id = r.id AND at_ms < %(since_ms)s
    )
    FROM game.seats s, LATERAL (
        SELECT * FROM game.rounds
        WHERE (player_id, currency, table_id) = (s.player_id, s.currency, s.table_id)
          AND id < %(first_id)s
        ORDER BY id DESC LIMIT 1
    ) r
    WHERE (s.player_id, s.currency) = (%(player_id)s, %(currency)s)
      AND r.status <> 'void' AND r.voiding IS NOT TRUE
      AND (r.moved_at >= %(since)s OR r.status IN ('pending', 'open'))
)
SELECT coalesce(sum(taken - staked_earlier), 0)::bigint AS daily_stake,
       coalesce(sum(taken - coalesce(payout, 0)), 0)::bigint AS daily_loss
FROM counted, LATERAL (SELECT staked + coalesce((intent ->> 'cost')::bigint, 0) AS taken) t

-- name: first_counted
SELECT created_at FROM game.rounds
WHERE (player_id, currency) = (%(player_id)s, %(currency)s) AND id >= %(first_id)s
  AND status <> 'void' AND staked > CASE WHEN %(is_loss)s THEN coalesce(payout, 0) ELSE 0 END
ORDER BY id LIMIT 1

-- name: lock_player
SELECT pg_advisory_xact_lock(hashtextextended('start ' || %(player_id)s, 0))

-- name: latest_rounds
-- The player's last round at each seat, besides the one that is starting.
SELECT r.* FROM game.seats s, LATERAL (
    SELECT id, created_at, status IN ('pending', 'open') AS is_open FROM game.rounds
    WHERE (player_id, currency, table_id) = (s.player_id, s.currency, s.table_id)
      AND id <> %(round_id)s AND (step > 0 OR status = 'pending')
    ORDER BY id DESC LIMIT 1
) r
WHERE s.player_id = %(player_id)s

-- name: count_signup
INSERT INTO game.demo_signups AS d VALUES (%(address)s, now(), 1)
ON CONFLICT (address) DO UPDATE
SET since = CASE WHEN d.since < now() - interval '1 minute' THEN now() ELSE d.since END,
    count = CASE WHEN d.since < now() - interval '1 minute' THEN 1 ELSE d.count + 1 END
RETURNING count, 61 - extract(epoch FROM now() - since)::integer AS seconds_left

-- name: forget_signups
DELETE FROM game.demo_signups WHERE since < now() - interval '1 minute'

-- name: add_session
INSERT INTO game.sessions
    (id, player_id, currency, operator_text, profile, lobby_url, started_at, expires_at)
VALUES (%(id)s, %(player_id)s, %(currency)s, %(operator_text)s, %(profile)s, %(lobby_url)s,
        %(started_at)s, %(expires_at)s)

-- name: session
SELECT * FROM game.sessions WHERE id = %(id)s

-- name: end_session
UPDATE game.sessions SET ended_at = coalesce(ended_at, %(now)s) WHERE id = %(id)s
RETURNING player_id

-- name: end_players_sessions
UPDATE game.sessions SET ended_at = %(now)s WHERE player_id = %(player_id)s AND ended_at IS NULL
RETURNING expires_at > %(now)s AS was_live

-- name: session_money
SELECT coalesce(sum(staked), 0)::bigint AS staked, coalesce(sum(payout), 0)::bigint AS returned
FROM game.rounds
WHERE (player_id, currency) = (%(player_id)s, %(currency)s) AND id >= %(first_id)s
  AND session_id = %(id)s
