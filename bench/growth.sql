-- name: remember
-- The rounds that were really played, as the pattern for the copies.
CREATE SCHEMA pattern;
CREATE TABLE pattern.seats AS TABLE game.seats;
CREATE TABLE pattern.rounds AS TABLE game.rounds ORDER BY id;
CREATE TABLE pattern.steps AS TABLE game.steps ORDER BY round_id, step;
CREATE TABLE pattern.records AS TABLE history.rounds ORDER BY id;
CREATE TABLE pattern.accounts AS TABLE wallet.accounts;
CREATE TABLE pattern.transactions AS TABLE wallet.transactions ORDER BY number;
CREATE TABLE pattern.entries AS TABLE wallet.entries ORDER BY id;

CREATE FUNCTION pattern.round_id(id text, copy integer) RETURNS text LANGUAGE sql IMMUTABLE
RETURN lpad(to_hex(copy), 6, '0') || substr(id, 7);

-- Each copy is other players' play at an earlier hour, in all three schemas, so that it reconciles.
CREATE PROCEDURE pattern.add_copy(copy integer) LANGUAGE plpgsql AS $$
DECLARE
    tag text := '-' || copy;
    age interval := (2000 - copy) * interval '1 hour';
    last_account bigint := (SELECT max(id) FROM wallet.accounts);
    last_number bigint := (SELECT max(number) FROM wallet.transactions);
    last_entry bigint := (SELECT max(id) FROM wallet.entries);
BEGIN
    INSERT INTO game.seats
    SELECT player_id || tag, currency, table_id, revision, server_seed, next_seed, deck, last_stake
    FROM pattern.seats;
    INSERT INTO game.rounds
    SELECT pattern.round_id(id, copy), player_id || tag, currency, table_id, request_hash,
           lpad(to_hex(copy), 6, '0') || substr(request_key, 7), game, game_version, rules, rules_hash, timeout_seconds, stake,
           max_staked, server_seed, client_seed, earlier_rounds, forced_deck, ends_seed, revision,
           status, step, attempt, intent, position, staked, payout, rake, score, record_bytes,
           created_at - age, moved_at - age
    FROM pattern.rounds;
    INSERT INTO game.steps
    SELECT pattern.round_id(round_id, copy), step, action, args, at_ms, events, view, offers, staked
    FROM pattern.steps;
    INSERT INTO history.rounds
    SELECT pattern.round_id(id, copy), player_id || tag, currency, "table", game, game_version,
           rules, rules_hash, status, forced, stake, max_staked, staked, payout, rake, score,
           commitment, client_seed, computed_rtp, ceiling_rtp, created_at - age, finished_at - age,
           steps
    FROM pattern.records;
    INSERT INTO wallet.accounts OVERRIDING SYSTEM VALUE
    SELECT id + last_account, player_id || tag, currency, kind, balance FROM pattern.accounts;
    INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE
    SELECT number + last_number, caller, lpad(to_hex(copy), 6, '0') || id, player_id || tag, currency,
           kind, amount, rake, pattern.round_id(round_id, copy), outcome, balance, created_at - age
    FROM pattern.transactions;
    INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE
    SELECT id + last_entry, account_id + last_account, transaction + last_number, is_reversal, amount, balance,
           created_at - age
    FROM pattern.entries;
END $$;

-- name: resume
SELECT setval(pg_get_serial_sequence('wallet.accounts', 'id'), max(id)) FROM wallet.accounts;
SELECT setval(pg_get_serial_sequence('wallet.entries', 'id'), max(id)) FROM wallet.entries;
SELECT setval(pg_get_serial_sequence('wallet.transactions', 'number'), max(number))
FROM wallet.transactions;
