-- name: remember
-- The rounds that were really played, as the pattern for the copies. The heavy player's first
-- entries are moved back to before every copy of them.
UPDATE wallet.entries SET created_at = created_at - make_interval(hours => {hours} + 1);
CREATE SCHEMA pattern;
CREATE TABLE pattern.game_seats AS SELECT * FROM game.seats WHERE player_id <> {heavy};
CREATE TABLE pattern.game_rounds AS TABLE game.rounds ORDER BY id;
CREATE TABLE pattern.game_steps AS TABLE game.steps ORDER BY round_id, step;
CREATE TABLE pattern.history_rounds AS TABLE history.rounds ORDER BY id;
CREATE TABLE pattern.history_hours AS TABLE history.hours;
CREATE TABLE pattern.history_feed AS TABLE history.feed ORDER BY position;
CREATE TABLE pattern.wallet_accounts AS SELECT * FROM wallet.accounts WHERE player_id <> {heavy};
CREATE TABLE pattern.heavy_accounts AS SELECT * FROM wallet.accounts WHERE player_id = {heavy};
CREATE TABLE pattern.wallet_transactions AS TABLE wallet.transactions ORDER BY number;
CREATE TABLE pattern.wallet_entries AS
SELECT e.*, h.balance AS heavy_gain
FROM wallet.entries e LEFT JOIN pattern.heavy_accounts h ON h.id = e.account_id ORDER BY e.id;

-- name: columns
SELECT array_agg(attname::text ORDER BY attnum) FROM pg_attribute
WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped

-- name: last_numbers
SELECT (SELECT max(id) FROM wallet.accounts), (SELECT max(number) FROM wallet.transactions),
       (SELECT max(id) FROM wallet.entries), (SELECT max(position) FROM history.feed)

-- name: add_heavy_gain
UPDATE wallet.accounts a SET balance = a.balance + h.balance
FROM pattern.heavy_accounts h WHERE h.id = a.id

-- name: resume
SELECT setval(pg_get_serial_sequence('wallet.accounts', 'id'), max(id)) FROM wallet.accounts;
SELECT setval(pg_get_serial_sequence('wallet.entries', 'id'), max(id)) FROM wallet.entries;
SELECT setval(pg_get_serial_sequence('wallet.transactions', 'number'), max(number))
FROM wallet.transactions;
SELECT setval(pg_get_serial_sequence('history.feed', 'position'), max(position)) FROM history.feed;

-- name: cursors
-- The middle of the feed, and a place near the far end of the heavy player's statement.
SELECT (
    SELECT position || '-' || round_id FROM history.feed
    WHERE position >= (SELECT max(position) / 2 FROM history.feed) ORDER BY position LIMIT 1
), (
    SELECT e.id FROM wallet.entries e JOIN wallet.accounts a ON a.id = e.account_id
    WHERE (a.player_id, a.kind) = (%s, 'player') ORDER BY e.id OFFSET 55 LIMIT 1
)
