-- name: table_returns
SELECT * FROM game.table_returns WHERE rules_hash = ANY (%(hashes)s)

-- name: set_table_return
INSERT INTO game.table_returns VALUES (%(rules_hash)s, %(ceiling_rtp)s, %(advertised)s)
ON CONFLICT (rules_hash) DO UPDATE SET ceiling_rtp = excluded.ceiling_rtp, advertised = excluded.advertised

-- name: closures
SELECT table_id FROM game.closures
