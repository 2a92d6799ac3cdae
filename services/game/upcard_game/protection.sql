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
SELECT coalesce(sum(taken), 0)::bigint AS daily_stake,
       coalesce(sum(taken - coalesce(payout, 0)), 0)::bigint AS daily_loss
FROM game.rounds, LATERAL (SELECT staked + coalesce((intent ->> 'cost')::bigint, 0) AS taken) t
WHERE (player_id, currency) = (%(player_id)s, %(currency)s) AND status <> 'void'
  AND (id >= %(first_id)s OR status IN ('pending', 'open'))
