SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA game;
CREATE SCHEMA history;
CREATE SCHEMA sim;
CREATE SCHEMA wallet;
CREATE TYPE sim.kind AS ENUM (
    'plan',
    'analysis',
    'chunk',
    'result'
);
CREATE FUNCTION game.is_restricted(player text) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN EXISTS (SELECT FROM game.exclusions WHERE player_id = player)
        OR EXISTS (SELECT FROM game.limits WHERE player_id = player);
END $$;
CREATE FUNCTION game.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION 'game.% is append-only', TG_TABLE_NAME;
END $$;
CREATE FUNCTION history.add_to_feed() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('history.feed'));
    INSERT INTO history.feed (round_id) SELECT id FROM stored ORDER BY finished_at, id;
    RETURN NULL;
END $$;
CREATE FUNCTION history.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION 'history.% is append-only', TG_TABLE_NAME;
END $$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE sim.pieces (
    job bigint NOT NULL,
    run integer NOT NULL,
    kind sim.kind NOT NULL,
    chunk integer DEFAULT 0 NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    leased_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    output json,
    played tstzrange,
    running_until timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL
);
CREATE FUNCTION sim.claim(lease interval) RETURNS SETOF sim.pieces
    LANGUAGE plpgsql
    AS $$
DECLARE
    candidate bigint;
BEGIN
    -- A lease or an output that a crash loses is only worked again.
    SET LOCAL synchronous_commit = off;
    FOR candidate IN
        SELECT number FROM sim.jobs WHERE finished_at IS NULL ORDER BY served_at NULLS FIRST, number
    LOOP
        BEGIN
            PERFORM FROM sim.jobs WHERE number = candidate FOR NO KEY UPDATE;
            RETURN QUERY
                UPDATE sim.pieces
                SET attempts = attempts + 1,
                    leased_until = clock_timestamp() + lease * 2 ^ attempts
                WHERE (job, run, kind, chunk) = (
                    SELECT job, run, kind, chunk FROM sim.pieces
                    WHERE job = candidate AND output IS NULL AND leased_until < now()
                    ORDER BY run, kind, chunk LIMIT 1
                )
                RETURNING *;
            IF NOT FOUND THEN
                RAISE no_data_found;
            END IF;
            UPDATE sim.jobs
            SET status = 'running', started_at = coalesce(started_at, now()),
                served_at = clock_timestamp()
            WHERE number = candidate;
            RETURN;
        EXCEPTION WHEN no_data_found THEN
            -- Leaving the block this way gives the lock back. Holding two could deadlock.
        END;
    END LOOP;
END $$;
CREATE FUNCTION sim.finish(of_id text, new_status text, new_result json, new_rtp double precision, new_error text) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    ended bigint;
BEGIN
    UPDATE sim.jobs
    SET status = new_status, result = new_result, rtp = new_rtp, error = new_error,
        finished_at = now()
    WHERE id = of_id AND finished_at IS NULL RETURNING number INTO ended;
    DELETE FROM sim.pieces WHERE job = ended;
END $$;
CREATE FUNCTION sim.hide_from_old_workers() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF (SELECT request -> 'hash' IS NOT NULL FROM sim.jobs WHERE number = NEW.job) THEN
        NEW.leased_until := 'infinity';
    END IF;
    RETURN NEW;
END $$;
CREATE FUNCTION sim.store(of_job bigint, of_run integer, of_kind sim.kind, of_chunk integer, new_output json, rounds bigint, took interval, new_chunks integer) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
BEGIN
    SET LOCAL synchronous_commit = off;
    PERFORM FROM sim.jobs WHERE number = of_job FOR NO KEY UPDATE;
    UPDATE sim.pieces SET output = new_output, played = tstzrange(now() - took, now())
    WHERE (job, run, kind, chunk) = (of_job, of_run, of_kind, of_chunk) AND output IS NULL;
    IF NOT FOUND THEN
        RETURN false;
    END IF;
    UPDATE sim.jobs SET rounds_done = rounds_done + rounds, progressed_at = now()
    WHERE number = of_job;
    INSERT INTO sim.pieces (job, run, kind, chunk)
    SELECT of_job, of_run, 'chunk', generate_series(0, new_chunks - 1);
    IF NOT EXISTS (SELECT FROM sim.pieces WHERE job = of_job AND output IS NULL) THEN
        INSERT INTO sim.pieces (job, run, kind) VALUES (of_job, 0, 'result');
    END IF;
    RETURN true;
END $$;
CREATE FUNCTION sim.submit(new_id text, new_request json, new_orders json[], rounds bigint, most_unfinished integer) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
DECLARE
    new_job bigint;
BEGIN
    PERFORM pg_advisory_xact_lock('sim.jobs'::regclass::bigint);
    IF (SELECT count(*) FROM sim.jobs WHERE finished_at IS NULL) >= most_unfinished THEN
        RETURN false;
    END IF;
    INSERT INTO sim.jobs (id, request, orders, rounds_total)
    VALUES (new_id, new_request, new_orders, rounds) RETURNING number INTO new_job;
    INSERT INTO sim.pieces (job, run, kind)
    SELECT new_job, run, kind
    FROM generate_series(0, cardinality(new_orders) - 1) run,
         unnest('{plan,analysis}'::sim.kind[]) kind;
    RETURN true;
END $$;
CREATE FUNCTION wallet.entry_id_at(p_account bigint, p_time timestamp with time zone) RETURNS bigint
    LANGUAGE plpgsql STABLE STRICT
    AS $$
DECLARE
    low bigint := 0;
    high bigint := (SELECT max(id) + 1 FROM wallet.entries);
    middle bigint;
BEGIN
    WHILE low < high LOOP
        middle := (low + high) / 2;
        IF (
            SELECT created_at < p_time FROM wallet.entries
            WHERE (account_id, id) >= (p_account, middle) AND account_id <= p_account
            ORDER BY account_id, id LIMIT 1
        ) THEN
            low := middle + 1;
        ELSE
            high := middle;
        END IF;
    END LOOP;
    RETURN low;
END $$;
CREATE FUNCTION wallet.lock_balance(p_player text, p_currency text) RETURNS bigint
    LANGUAGE plpgsql
    AS $$
DECLARE
    held bigint;
BEGIN
    LOOP
        SELECT balance INTO held FROM wallet.accounts
        WHERE (player_id, currency, kind) = (p_player, p_currency, 'player') FOR NO KEY UPDATE;
        IF FOUND THEN
            RETURN held;
        END IF;
        INSERT INTO wallet.accounts (player_id, currency, kind)
        SELECT p_player, p_currency, unnest(ARRAY['player', 'house', 'rake', 'cashier'])
        ON CONFLICT DO NOTHING;
    END LOOP;
END $$;
CREATE FUNCTION wallet.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION 'wallet.% is append-only', TG_TABLE_NAME;
END $$;
CREATE FUNCTION wallet.roll_back(p_caller text, p_id text, OUT outcome text, OUT balance bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    t wallet.transactions;
    gained bigint;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext(p_caller), hashtext(p_id));
    outcome := 'accepted';
    SELECT r.balance INTO balance FROM wallet.rollbacks r WHERE (id, caller) = (p_id, p_caller);
    IF FOUND THEN
        RETURN;
    END IF;
    SELECT * INTO t FROM wallet.transactions WHERE (id, caller) = (p_id, p_caller);
    IF FOUND THEN
        IF t.kind = 'payout' THEN
            outcome := 'not_reversible';
            RETURN;
        END IF;
        balance := wallet.lock_balance(t.player_id, t.currency);
        SELECT coalesce(sum(e.amount), 0) INTO gained
        FROM wallet.entries e JOIN wallet.accounts a ON a.id = e.account_id
        WHERE e.transaction = t.number AND a.kind = 'player';
        IF balance < gained THEN
            outcome := 'insufficient_funds';
            RETURN;
        END IF;
        PERFORM wallet.transfer(t, -gained, true);
        balance := balance - gained;
    END IF;
    INSERT INTO wallet.rollbacks (caller, id, balance) VALUES (p_caller, p_id, balance);
END $$;
CREATE FUNCTION wallet.transact(p_caller text, p_id text, p_player text, p_currency text, p_kind text, p_amount bigint, p_rake bigint, p_round text, OUT outcome text, OUT balance bigint) RETURNS record
    LANGUAGE plpgsql
    AS $$
DECLARE
    -- Leaves room below 2^53 for payouts, which are never refused.
    highest_after_deposit CONSTANT bigint := 4000000000000000;
    t wallet.transactions;
    gain bigint;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext(p_caller), hashtext(p_id));
    SELECT * INTO t FROM wallet.transactions WHERE (id, caller) = (p_id, p_caller);
    IF FOUND THEN
        IF (t.player_id, t.currency, t.kind, t.amount, t.rake, t.round_id)
            IS DISTINCT FROM (p_player, p_currency, p_kind, p_amount, p_rake, p_round) THEN
            outcome := 'idempotency_conflict';
        ELSE
            outcome := t.outcome;
            balance := t.balance;
        END IF;
        RETURN;
    END IF;
    balance := wallet.lock_balance(p_player, p_currency);
    gain := CASE
        WHEN p_kind IN ('stake', 'withdrawal') THEN -p_amount
        WHEN p_kind = 'reset' THEN p_amount - balance
        ELSE p_amount
    END;
    outcome := CASE
        WHEN EXISTS (SELECT FROM wallet.rollbacks WHERE (id, caller) = (p_id, p_caller))
            THEN 'rolled_back'
        WHEN balance + gain < 0 THEN 'insufficient_funds'
        WHEN p_kind IN ('deposit', 'grant') AND balance + gain > highest_after_deposit
            THEN 'balance_too_high'
        ELSE 'accepted'
    END;
    IF outcome = 'accepted' THEN
        balance := balance + gain;
    END IF;
    INSERT INTO wallet.transactions
        (caller, id, player_id, currency, kind, amount, rake, round_id, outcome, balance)
    VALUES
        (p_caller, p_id, p_player, p_currency, p_kind, p_amount, p_rake, p_round, outcome, balance)
    RETURNING * INTO t;
    IF outcome = 'accepted' THEN
        PERFORM wallet.transfer(t, gain, false);
    END IF;
END $$;
CREATE TABLE wallet.transactions (
    number bigint NOT NULL,
    caller text NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    player_id text NOT NULL,
    currency text NOT NULL,
    kind text NOT NULL,
    amount bigint NOT NULL,
    rake bigint NOT NULL,
    round_id text COLLATE pg_catalog."C",
    outcome text NOT NULL,
    balance bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT transactions_amount_check CHECK ((amount >= 0)),
    CONSTRAINT transactions_rake_check CHECK ((rake >= 0))
);
CREATE FUNCTION wallet.transfer(t wallet.transactions, gain bigint, reversal boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    other text := CASE WHEN t.kind IN ('stake', 'payout') THEN 'house' ELSE 'cashier' END;
    kinds text[] := ARRAY['player', 'rake', other];
    amounts bigint[] := ARRAY[gain, t.rake, -gain - t.rake];
BEGIN
    WITH moved AS (
        UPDATE wallet.accounts SET balance = balance + amounts[array_position(kinds, kind)]
        WHERE (player_id, currency) = (t.player_id, t.currency)
          AND amounts[array_position(kinds, kind)] <> 0
        RETURNING id, amounts[array_position(kinds, kind)] AS amount, balance
    )
    INSERT INTO wallet.entries (account_id, transaction, is_reversal, amount, balance)
    SELECT id, t.number, reversal, amount, balance FROM moved;
END $$;
CREATE TABLE game.audit (
    id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    actor text NOT NULL,
    by text,
    action text NOT NULL,
    subject text NOT NULL,
    reason text NOT NULL,
    details json NOT NULL
);
ALTER TABLE game.audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME game.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE game.cash_requests (
    request jsonb NOT NULL,
    outcome text NOT NULL
);
CREATE TABLE game.closures (
    table_id text NOT NULL
);
CREATE TABLE game.demo_signups (
    address text NOT NULL,
    since timestamp with time zone NOT NULL,
    count integer NOT NULL
);
CREATE TABLE game.exclusions (
    player_id text NOT NULL,
    until timestamp with time zone
);
CREATE TABLE game.keys (
    id bigint NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    digest bytea NOT NULL,
    created_at timestamp with time zone NOT NULL,
    last_used_at timestamp with time zone,
    revoked_at timestamp with time zone
);
ALTER TABLE game.keys ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME game.keys_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE game.limits (
    player_id text NOT NULL,
    currency text NOT NULL,
    kind text NOT NULL,
    amount bigint,
    next_amount bigint,
    next_at timestamp with time zone,
    CONSTRAINT limits_kind_check CHECK ((kind = ANY (ARRAY['daily_stake'::text, 'daily_loss'::text])))
);
CREATE TABLE game.migrations (
    number integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE game.outbox (
    round_id text NOT NULL COLLATE pg_catalog."C",
    bytes bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    rejection text,
    fenced_due_at timestamp with time zone
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');
CREATE TABLE game.reconciliations (
    id bigint NOT NULL,
    status text NOT NULL,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    findings json NOT NULL,
    CONSTRAINT reconciliations_status_check CHECK ((status = ANY (ARRAY['running'::text, 'done'::text, 'failed'::text])))
);
ALTER TABLE game.reconciliations ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME game.reconciliations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE game.rounds (
    id text NOT NULL COLLATE pg_catalog."C",
    player_id text NOT NULL,
    currency text NOT NULL,
    table_id text NOT NULL,
    request_hash bytea NOT NULL,
    request_key text COLLATE pg_catalog."C",
    game text NOT NULL,
    game_version text NOT NULL,
    rules json NOT NULL,
    rules_hash text NOT NULL,
    timeout_seconds integer NOT NULL,
    stake bigint NOT NULL,
    max_staked bigint NOT NULL,
    server_seed bytea NOT NULL,
    client_seed text NOT NULL,
    earlier_rounds integer NOT NULL,
    forced_deck json,
    ends_seed boolean NOT NULL,
    revision integer NOT NULL,
    status text NOT NULL,
    step integer NOT NULL,
    attempt integer NOT NULL,
    intent json,
    "position" json,
    staked bigint NOT NULL,
    payout bigint,
    rake bigint NOT NULL,
    score bigint,
    record_bytes bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    moved_at timestamp with time zone NOT NULL,
    deadline_at timestamp with time zone,
    wake_at timestamp with time zone,
    wallet text,
    session_id text,
    bets json,
    spots json,
    results json,
    transactions json,
    rollbacks_owed json,
    voiding boolean,
    fenced boolean,
    operator_wake_at timestamp with time zone,
    CONSTRAINT rounds_check CHECK (((intent IS NOT NULL) = (status = 'pending'::text))),
    CONSTRAINT rounds_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'open'::text, 'settling'::text, 'settled'::text, 'void'::text])))
)
WITH (fillfactor='85');
CREATE TABLE game.seats (
    player_id text NOT NULL,
    currency text NOT NULL,
    table_id text NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    server_seed bytea NOT NULL,
    next_seed bytea NOT NULL,
    deck json,
    last_stake bigint,
    best_score bigint
)
WITH (fillfactor='70');
CREATE TABLE game.sessions (
    id text NOT NULL COLLATE pg_catalog."C",
    player_id text NOT NULL,
    currency text NOT NULL,
    operator_text text,
    profile text NOT NULL,
    lobby_url text,
    started_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    ended_at timestamp with time zone
);
CREATE TABLE game.shares (
    id text NOT NULL COLLATE pg_catalog."C",
    round_id text NOT NULL COLLATE pg_catalog."C",
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE game.steps (
    round_id text NOT NULL COLLATE pg_catalog."C",
    step integer NOT NULL,
    action text NOT NULL,
    args json NOT NULL,
    at_ms bigint NOT NULL,
    events json NOT NULL,
    view json NOT NULL,
    offers json NOT NULL,
    staked bigint NOT NULL
);
CREATE TABLE game.table_returns (
    rules_hash text NOT NULL,
    ceiling_rtp double precision,
    advertised json NOT NULL
);
CREATE TABLE game.table_terms (
    table_id text NOT NULL,
    terms json NOT NULL
);
CREATE TABLE history.bet_hours (
    "table" text NOT NULL,
    currency text NOT NULL,
    rules_hash text NOT NULL,
    forced boolean NOT NULL,
    hour timestamp with time zone NOT NULL,
    rounds bigint NOT NULL,
    stake numeric NOT NULL,
    staked numeric NOT NULL,
    payout numeric NOT NULL,
    rake numeric NOT NULL,
    stake_squared numeric NOT NULL,
    net_squared numeric NOT NULL,
    net_times_stake numeric NOT NULL,
    max_staked bigint NOT NULL,
    computed_rtp double precision,
    ceiling_rtp double precision,
    rated_stake numeric DEFAULT 0 NOT NULL,
    computed_return numeric DEFAULT 0 NOT NULL,
    ceiling_return numeric DEFAULT 0 NOT NULL,
    bet text DEFAULT ''::text NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE history.feed (
    "position" bigint NOT NULL,
    round_id text NOT NULL COLLATE pg_catalog."C"
);
ALTER TABLE history.feed ALTER COLUMN "position" ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME history.feed_position_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE history.hours (
    "table" text NOT NULL,
    currency text NOT NULL,
    rules_hash text NOT NULL,
    forced boolean NOT NULL,
    hour timestamp with time zone NOT NULL,
    rounds bigint NOT NULL,
    stake numeric NOT NULL,
    staked numeric NOT NULL,
    payout numeric NOT NULL,
    rake numeric NOT NULL,
    stake_squared numeric NOT NULL,
    net_squared numeric NOT NULL,
    net_times_stake numeric NOT NULL,
    max_staked bigint NOT NULL,
    computed_rtp double precision,
    ceiling_rtp double precision,
    rated_stake numeric DEFAULT 0 NOT NULL,
    computed_return numeric DEFAULT 0 NOT NULL,
    ceiling_return numeric DEFAULT 0 NOT NULL,
    bet text DEFAULT ''::text NOT NULL
)
WITH (fillfactor='70');
CREATE TABLE history.migrations (
    number integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE history.rounds (
    id text NOT NULL COLLATE pg_catalog."C",
    player_id text NOT NULL,
    currency text NOT NULL,
    "table" text NOT NULL,
    game text NOT NULL,
    game_version text NOT NULL,
    rules json NOT NULL,
    rules_hash text NOT NULL,
    status text NOT NULL,
    forced boolean NOT NULL,
    stake bigint NOT NULL,
    max_staked bigint NOT NULL,
    staked bigint NOT NULL,
    payout bigint NOT NULL,
    rake bigint NOT NULL,
    score bigint,
    commitment text NOT NULL,
    client_seed text NOT NULL,
    computed_rtp double precision,
    ceiling_rtp double precision,
    created_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone NOT NULL,
    steps json NOT NULL,
    session_id text,
    wallet text,
    transactions json,
    bets json,
    results json,
    spots json
);
CREATE TABLE sim.jobs (
    number bigint NOT NULL,
    id text NOT NULL,
    status text DEFAULT 'queued'::text NOT NULL,
    request json NOT NULL,
    orders json[] NOT NULL,
    rounds_total bigint NOT NULL,
    rounds_done bigint DEFAULT 0 NOT NULL,
    rtp double precision,
    result json,
    error text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone,
    served_at timestamp with time zone,
    progressed_at timestamp with time zone DEFAULT now() NOT NULL,
    finished_at timestamp with time zone,
    CONSTRAINT jobs_check CHECK (((finished_at IS NULL) = (status = ANY (ARRAY['queued'::text, 'running'::text])))),
    CONSTRAINT jobs_check1 CHECK (((result IS NOT NULL) = (status = 'done'::text))),
    CONSTRAINT jobs_status_check CHECK ((status = ANY (ARRAY['queued'::text, 'running'::text, 'done'::text, 'failed'::text, 'cancelled'::text])))
);
ALTER TABLE sim.jobs ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME sim.jobs_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE sim.migrations (
    number integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE wallet.accounts (
    id bigint NOT NULL,
    player_id text NOT NULL,
    currency text NOT NULL,
    kind text NOT NULL,
    balance bigint DEFAULT 0 NOT NULL,
    CONSTRAINT accounts_kind_check CHECK ((kind = ANY (ARRAY['player'::text, 'house'::text, 'rake'::text, 'cashier'::text]))),
    CONSTRAINT player_is_never_overdrawn CHECK (((kind <> 'player'::text) OR (balance >= 0)))
)
WITH (fillfactor='70');
ALTER TABLE wallet.accounts ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME wallet.accounts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE wallet.entries (
    id bigint NOT NULL,
    account_id bigint NOT NULL,
    transaction bigint NOT NULL,
    is_reversal boolean NOT NULL,
    amount bigint NOT NULL,
    balance bigint NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE wallet.entries ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME wallet.entries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE wallet.migrations (
    number integer NOT NULL,
    applied_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE wallet.rollbacks (
    caller text NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    balance bigint,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE wallet.transactions ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME wallet.transactions_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
INSERT INTO game.audit OVERRIDING SYSTEM VALUE VALUES (1, '2026-12-25 21:18:31.766407+00', 'replica', NULL, 'add_table', 'club', 'A replica started with these terms.', '{"before":null,"after":{"game":"blackjack","game_version":"1","rules":{"decks":6,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"rank","max_hands":4,"split_aces":"one_card","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":5,"hole_card":"peek","surrender_against_ace":true,"charlie":0,"penetration_percent":75,"boxes":1,"perfect_pairs":null,"twenty_one_plus_three":null},"rules_hash":"86f302eb844eaa58","stakes":{"CHIP":{"min":100,"max":50000},"EUR":{"min":100,"max":50000}},"side_stakes":{},"allow_player_edge":false,"allow_lasting_deck":false,"returns":{"box1":0.9696575990876699}}}');
INSERT INTO game.audit OVERRIDING SYSTEM VALUE VALUES (2, '2026-12-25 21:18:31.767384+00', 'replica', NULL, 'add_table', 'grand', 'A replica started with these terms.', '{"before":null,"after":{"game":"blackjack","game_version":"1","rules":{"decks":8,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":false,"split_by":"value","max_hands":2,"split_aces":"one_card","surrender":false,"insurance":true,"blackjack_pays":"3:2","rake_percent":0,"hole_card":"peek_ace","surrender_against_ace":true,"charlie":0,"penetration_percent":75,"boxes":3,"perfect_pairs":{"mixed":6,"coloured":12,"perfect":25},"twenty_one_plus_three":{"flush":5,"straight":10,"trips":30,"straight_flush":40,"suited_trips":100}},"rules_hash":"cfb294b6124042b7","stakes":{"CHIP":{"min":100,"max":50000}},"side_stakes":{"CHIP":{"min":100,"max":5000}},"allow_player_edge":false,"allow_lasting_deck":false,"returns":{"box1":0.9929258860050804,"box1_pairs":0.9590361445783133,"box1_21plus3":0.9629608735947133,"box2":0.9929258860050804,"box2_pairs":0.9590361445783133,"box2_21plus3":0.9629608735947133,"box3":0.9929258860050804,"box3_pairs":0.9590361445783133,"box3_21plus3":0.9629608735947133}}}');
INSERT INTO game.audit OVERRIDING SYSTEM VALUE VALUES (3, '2026-12-25 21:18:31.767693+00', 'replica', NULL, 'add_table', 'grid21', 'A replica started with these terms.', '{"before":null,"after":{"game":"grid21","game_version":"1","rules":{"adjacency":"chain","min_cards":2,"max_cards":7,"levels":15,"grids_per_level":3,"points_to_clear":100,"first_level_seconds":75,"seconds_less_per_level":5,"pause":true,"prizes":[]},"rules_hash":"90e3085378bd224c","stakes":{"CHIP":{"min":0,"max":0}},"side_stakes":{},"allow_player_edge":false,"allow_lasting_deck":false,"returns":{"main":null}}}');
INSERT INTO game.audit OVERRIDING SYSTEM VALUE VALUES (4, '2026-12-25 21:18:31.768016+00', 'replica', NULL, 'add_table', 'parlour-easy', 'A replica started with these terms.', '{"before":null,"after":{"game":"blackjack","game_version":"1","rules":{"decks":1,"shuffle":"when_low","dealer_stands_on":16,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"value","max_hands":2,"split_aces":"play","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":0,"hole_card":"peek","surrender_against_ace":true,"charlie":0,"penetration_percent":75,"boxes":1,"perfect_pairs":null,"twenty_one_plus_three":null},"rules_hash":"97e4f333d9f63065","stakes":{"CHIP":{"min":100,"max":50000}},"side_stakes":{},"allow_player_edge":false,"allow_lasting_deck":false,"returns":{"box1":1.0136588383722678}}}');
INSERT INTO game.audit OVERRIDING SYSTEM VALUE VALUES (5, '2026-12-25 21:18:32.046772+00', 'operator:e55ed223', NULL, 'create_key', 'the-site', 'Joining', '{"id":1,"role":"site"}');
INSERT INTO game.audit OVERRIDING SYSTEM VALUE VALUES (6, '2026-12-25 21:18:32.295199+00', 'operator:e55ed223', NULL, 'issue_token', 'long-standing', '', '{"player_id":"long-standing","currency":"CHIP"}');
INSERT INTO game.audit OVERRIDING SYSTEM VALUE VALUES (7, '2026-12-25 21:18:33.120345+00', 'operator:e55ed223', NULL, 'set_limits', 'long-standing', 'Asked for', '{"currency":"CHIP","daily_loss":90000,"pending_until":{}}');
INSERT INTO game.keys OVERRIDING SYSTEM VALUE VALUES (1, 'the-site', 'site', '\xcab622b928d9f62a3f89595700dfaa5485cbb02048da8ebfd742c32d82165f63', '2026-12-25 21:18:32.046772+00', '2026-12-25 21:18:32.06556+00', NULL);
INSERT INTO game.limits VALUES ('long-standing', 'CHIP', 'daily_stake', NULL, NULL, NULL);
INSERT INTO game.limits VALUES ('long-standing', 'CHIP', 'daily_loss', 90000, NULL, NULL);
INSERT INTO game.migrations VALUES (1, '2026-12-25 21:18:18.444737+00');
INSERT INTO game.migrations VALUES (2, '2026-12-25 21:18:18.507257+00');
INSERT INTO game.migrations VALUES (3, '2026-12-25 21:18:18.529389+00');
INSERT INTO game.rounds VALUES ('06637bddb68526104a197500f4d0a89d', 'visitor', 'EUR', 'club', '\x133c9dd4ff06a431ad2f320608bb17ec2c5c93db', '1e790041f89ecd1669919a8627a9a281c0308053', 'blackjack', '1', '{"decks":6,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"rank","max_hands":4,"split_aces":"one_card","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":5}', '86f302eb844eaa58', 86400, 1000, 8000, '\xaeefb61a6615e4250279878bb48e3e125b958e76b3140cb74604003cc07e8c0e', '', 0, NULL, false, 3, 'settled', 2, 1, NULL, NULL, 1000, 0, 0, NULL, 983, '2026-12-25 21:18:32.117542+00', '2026-12-25 21:18:32.21787+00', NULL, NULL, 'operator', '0ae5e947e7294efb8bf498012f06ca40', '{"box1":1000}', NULL, NULL, '[{"id":"06637bddb68526104a197500f4d0a89d:stake:1","kind":"debit","amount":1000,"session_id":"0ae5e947e7294efb8bf498012f06ca40"}]', NULL, false, false, NULL);
INSERT INTO game.rounds VALUES ('06637bddb89be9075a79d3c084991ec0', 'visitor', 'EUR', 'club', '\x133c9dd4ff06a431ad2f320608bb17ec2c5c93db', '5219224325072d6a7282e5378f0f0eb38efb89b7', 'blackjack', '1', '{"decks":6,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"rank","max_hands":4,"split_aces":"one_card","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":5}', '86f302eb844eaa58', 86400, 1000, 8000, '\x83e65a0317e03b477a0255f6f23c2ec6a3341e27e95d83d6ae386c54eadb32fc', '', 0, NULL, false, 1, 'open', 1, 1, NULL, '[{"state":{"stake":1000,"shoe":["5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","2S","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","3S","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","AS","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","4S","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC"],"hands":[{"cards":["8C","6C"],"stake":1000,"done":false,"outcome":null,"payout":null,"rake":0,"box":"box1"}],"dealer":["KH","6D"],"phase":"play","active":0,"insurance_stake":null,"insurance_payout":null,"ran_out":false,"bets":{"box1":1000},"side_bets":[]},"state_version":1,"words_used":4,"forced":[],"staked":1000}]', 1000, NULL, 0, NULL, 555, '2026-12-25 21:18:32.254441+00', '2026-12-25 21:18:32.254667+00', '2026-12-26 21:18:32.254667+00', NULL, 'operator', '0ae5e947e7294efb8bf498012f06ca40', '{"box1":1000}', NULL, NULL, '[{"id":"06637bddb89be9075a79d3c084991ec0:stake:1","kind":"debit","amount":1000,"session_id":"0ae5e947e7294efb8bf498012f06ca40"}]', NULL, false, false, '2026-12-26 21:18:32.254667+00');
INSERT INTO game.rounds VALUES ('06637bddba38e0a754474852261551c8', 'long-standing', 'CHIP', 'club', '\x133c9dd4ff06a431ad2f320608bb17ec2c5c93db', '6f7f08d3e2d1d6f781eec3f51c11273afa9810f9', 'blackjack', '1', '{"decks":6,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"rank","max_hands":4,"split_aces":"one_card","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":5}', '86f302eb844eaa58', 86400, 1000, 8000, '\x64ff2e6b0af05ab662cc18ece0c98bf1fc5bcce53dc10b0689a0de493bd5b468', '', 0, NULL, false, 2, 'settled', 2, 1, NULL, NULL, 1000, 0, 0, NULL, 982, '2026-12-25 21:18:32.36016+00', '2026-12-25 21:18:32.402496+00', NULL, NULL, 'upcard', NULL, '{"box1":1000}', NULL, NULL, '[{"id":"06637bddba38e0a754474852261551c8:stake:1","kind":"debit","amount":1000}]', NULL, false, false, NULL);
INSERT INTO game.rounds VALUES ('06637bddbb2352be727b63c63ebf0211', 'long-standing', 'CHIP', 'parlour-easy', '\x570609a35c915cf6cf0ee9b9e0ec14d333d01ff3', '0eae00e91d638de3cd60c99a7862cc99542b08fe', 'blackjack', '1', '{"decks":1,"shuffle":"when_low","dealer_stands_on":16,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"value","max_hands":2,"split_aces":"play","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":0}', '97e4f333d9f63065', 86400, 1000, 4000, '\xc81001307fc40e4ddf0781be33fdf50b806b2087926b18f3637f2515ec86f797', '', 0, NULL, false, 2, 'settled', 2, 1, NULL, NULL, 1000, 0, 0, NULL, 982, '2026-12-25 21:18:32.420178+00', '2026-12-25 21:18:32.456434+00', NULL, NULL, 'upcard', NULL, '{"box1":1000}', NULL, NULL, '[{"id":"06637bddbb2352be727b63c63ebf0211:stake:1","kind":"debit","amount":1000}]', NULL, false, false, NULL);
INSERT INTO game.rounds VALUES ('06637bddbc56ddacd69bf05c7aee2af4', 'long-standing', 'CHIP', 'grand', '\x3ac5b0c9ad997eaf0683736a34ac21407b12ccf5', '1d7b34419d5359f997d60a3fa24a0868df29cbb8', 'blackjack', '1', '{"decks":8,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":false,"split_by":"value","max_hands":2,"split_aces":"one_card","surrender":false,"insurance":true,"blackjack_pays":"3:2","rake_percent":0,"hole_card":"peek_ace","boxes":3,"perfect_pairs":{"mixed":6,"coloured":12,"perfect":25},"twenty_one_plus_three":{"flush":5,"straight":10,"trips":30,"straight_flush":40,"suited_trips":100}}', 'cfb294b6124042b7', 86400, 1600, 3850, '\x18656d88fa3168edb0750a8769c9f104d4c757a5c7c7e6d331dd412546154830', '', 0, '["9S","KS","7H","9S","QD","TC"]', true, 3, 'settled', 2, 1, NULL, NULL, 1600, 5600, 0, NULL, 1757, '2026-12-25 21:18:32.498909+00', '2026-12-25 21:18:32.533133+00', NULL, NULL, 'upcard', NULL, '{"box1":1000,"box1_pairs":100,"box3":500}', '{"box1":{"kind":"box","max_staked":2500},"box1_pairs":{"kind":"pairs","max_staked":100},"box3":{"kind":"box","max_staked":1250}}', '{"box1":{"staked":1000,"payout":2000},"box1_pairs":{"staked":100,"payout":2600},"box3":{"staked":500,"payout":1000}}', '[{"id":"06637bddbc56ddacd69bf05c7aee2af4:stake:1","kind":"debit","amount":1600}]', NULL, false, true, NULL);
INSERT INTO game.rounds VALUES ('06637bddbd837ce6b15ee25a51da0963', 'long-standing', 'CHIP', 'grand', '\x3ac5b0c9ad997eaf0683736a34ac21407b12ccf5', '6a31a34da0dc148e8c37e3404a176d27f315b51a', 'blackjack', '1', '{"decks":8,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":false,"split_by":"value","max_hands":2,"split_aces":"one_card","surrender":false,"insurance":true,"blackjack_pays":"3:2","rake_percent":0,"hole_card":"peek_ace","boxes":3,"perfect_pairs":{"mixed":6,"coloured":12,"perfect":25},"twenty_one_plus_three":{"flush":5,"straight":10,"trips":30,"straight_flush":40,"suited_trips":100}}', 'cfb294b6124042b7', 86400, 1600, 3850, '\x0dfc601e1a45ac6cb64771b827076deee4e1d678ec2ae786104d6a274499e1a5', '', 0, '["9S","KS","7H","9S","QD","TC"]', true, 1, 'open', 1, 1, NULL, '{"state":{"stake":1000,"shoe":["7S","8S","AS","TS","JS","QS","2S","AH","2H","3H","4H","5H","6H","3S","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","5S","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","6S","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","4S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC"],"hands":[{"cards":["9S","9S"],"stake":1000,"done":false,"outcome":null,"payout":null,"rake":0,"box":"box1"},{"cards":["KS","QD"],"stake":500,"done":false,"outcome":null,"payout":null,"rake":0,"box":"box3"}],"dealer":["7H","TC"],"phase":"play","active":0,"insurance_stake":null,"insurance_payout":null,"ran_out":false,"bets":{"box1":1000,"box3":500},"side_bets":[{"spot":"box1_pairs","stake":100,"made":"perfect","payout":2600}]},"state_version":2,"words_used":0,"forced":[],"staked":1600}', 1600, NULL, 0, NULL, 994, '2026-12-25 21:18:32.575868+00', '2026-12-25 21:18:32.578159+00', '2026-12-26 21:18:32.578159+00', '2026-12-26 21:18:32.578159+00', 'upcard', NULL, '{"box1":1000,"box1_pairs":100,"box3":500}', '{"box1":{"kind":"box","max_staked":2500},"box1_pairs":{"kind":"pairs","max_staked":100},"box3":{"kind":"box","max_staked":1250}}', NULL, '[{"id":"06637bddbd837ce6b15ee25a51da0963:stake:1","kind":"debit","amount":1600}]', NULL, false, true, NULL);
INSERT INTO game.rounds VALUES ('06637bddbf19d1bb8e59473c3091d34b', 'long-standing', 'CHIP', 'grid21', '\x0241155459934bec95b55816aac29c8cfdeeee0d', '245204ea7be58bdbd60c670833fa0b4b137f0904', 'grid21', '1', '{"adjacency":"chain","min_cards":2,"max_cards":7,"levels":15,"grids_per_level":3,"points_to_clear":100,"first_level_seconds":75,"seconds_less_per_level":5,"pause":true,"prizes":[]}', '90e3085378bd224c', 86400, 0, 0, '\x6ba8b5746d686405146ef46ec362d518bda49794427c541db19b9db6baf0e7c5', '', 0, NULL, false, 2, 'open', 2, 1, NULL, '{"state":{"stake":0,"level":1,"grid_number":1,"grid":["9H","8H","2D","2C","4C","AD","3S","KC","7C","8D","TH","9D","AC","3C","8C","5C"],"hands_total":81,"found":[],"phase":"paused","clock_ms":74569,"started_at_ms":1798233512682,"level_points":0,"level_result":null,"levels_cleared":0,"score":0},"state_version":1,"words_used":16,"forced":[],"staked":0}', 0, NULL, 0, NULL, 1119, '2026-12-25 21:18:32.679889+00', '2026-12-25 21:18:33.113376+00', '2026-12-26 21:18:33.113376+00', '2026-12-26 21:18:32.6827+00', 'upcard', NULL, '{"main":0}', NULL, NULL, '[]', NULL, false, false, NULL);
INSERT INTO game.rounds VALUES ('06637bddbe28f41860956d0a7dd132f8', 'long-standing', 'CHIP', 'club', '\x168927bc8baf384f30f359c1cf1c2ea9f13c6327', 'b8fc6594c2aa33e81175af8b8026b0aa3fd5cfc7', 'blackjack', '1', '{"decks":6,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"rank","max_hands":4,"split_aces":"one_card","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":5}', '86f302eb844eaa58', 86400, 1000, 8000, '\x390802f1f229afab7daeb0d35c18ce98f4c7472d396d9edbc486327441ee2b1b', '', 0, '["8S","6H","8D","TC","3C","9D","KS","7H"]', true, 3, 'open', 2, 2, NULL, '{"state":{"stake":1000,"shoe":["7S","AS","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","2S","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","3S","6S","TD","JD","QD","KD","AC","2C","5S","4C","5C","6C","7C","8C","9C","4S","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC"],"hands":[{"cards":["8S","3C"],"stake":1000,"done":false,"outcome":null,"payout":null,"rake":0,"box":"box1"},{"cards":["8D","9D"],"stake":1000,"done":false,"outcome":null,"payout":null,"rake":0,"box":"box1"}],"dealer":["6H","TC"],"phase":"play","active":0,"insurance_stake":null,"insurance_payout":null,"ran_out":false,"bets":{"box1":1000},"side_bets":[]},"state_version":1,"words_used":0,"forced":["KS","7H"],"staked":2000}', 2000, NULL, 0, NULL, 1160, '2026-12-25 21:18:32.618228+00', '2026-12-25 21:18:32.640055+00', '2026-12-26 21:18:32.640055+00', '2026-12-26 21:18:32.640055+00', 'upcard', NULL, '{"box1":1000}', NULL, NULL, '[{"id":"06637bddbe28f41860956d0a7dd132f8:stake:1","kind":"debit","amount":1000},{"id":"06637bddbe28f41860956d0a7dd132f8:stake:2","kind":"debit","amount":1000}]', NULL, false, false, NULL);
INSERT INTO game.seats VALUES ('visitor', 'EUR', 'club', 3, '\x83e65a0317e03b477a0255f6f23c2ec6a3341e27e95d83d6ae386c54eadb32fc', '\x589568230b374a3eb2698a08fb5b956d424dc5328b007bd549a501625f96d27e', NULL, 1000, NULL);
INSERT INTO game.seats VALUES ('long-standing', 'CHIP', 'parlour-easy', 2, '\xc81001307fc40e4ddf0781be33fdf50b806b2087926b18f3637f2515ec86f797', '\x03556fc40343944212573a9473955dfc436b5b4e296f33e6242ef26391c262e9', '{"carry":["5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","4S","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2S","3C","4C","5C","6C","7C","8C","9C","TC","3S","QC","KC"],"client_seed":"","words_used":4,"rounds_dealt":1,"rules_hash":"97e4f333d9f63065","state_version":1}', 1000, NULL);
INSERT INTO game.seats VALUES ('long-standing', 'CHIP', 'grand', 3, '\x0dfc601e1a45ac6cb64771b827076deee4e1d678ec2ae786104d6a274499e1a5', '\x02a37728042cb00dcdab278cc11de960e42e90bbe50e9f3f914f5497de1111ed', NULL, 1600, NULL);
INSERT INTO game.seats VALUES ('long-standing', 'CHIP', 'club', 3, '\x390802f1f229afab7daeb0d35c18ce98f4c7472d396d9edbc486327441ee2b1b', '\x3dbfe33790562aa5d4cf4bf5878c2df3582eea8d7238eae794b08ebfdd2db7d5', NULL, 1000, NULL);
INSERT INTO game.seats VALUES ('long-standing', 'CHIP', 'grid21', 1, '\x6ba8b5746d686405146ef46ec362d518bda49794427c541db19b9db6baf0e7c5', '\x815c0f644db80078039a2042e3795062b9259a909416d6b55918f0996887708d', NULL, NULL, NULL);
INSERT INTO game.sessions VALUES ('0ae5e947e7294efb8bf498012f06ca40', 'visitor', 'EUR', 'the-sites-own-text', 'default', NULL, '2026-12-25 21:18:32.072816+00', '2026-12-26 09:18:33+00', NULL);
INSERT INTO game.steps VALUES ('06637bddb68526104a197500f4d0a89d', 1, 'start', '{}', 1798233512122, '[{"type":"card_dealt","to":"player","hand":0,"card":"KS","total":10},{"type":"card_dealt","to":"dealer","card":"AD","total":11},{"type":"card_dealt","to":"player","hand":0,"card":"4H","total":14},{"type":"card_dealt","to":"dealer","card":null}]', '{"dealer":{"cards":["AD",null],"total":11},"hands":[{"cards":["KS","4H"],"total":14,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null}', '{"hit":0,"stand":0,"double":1000}', 1000);
INSERT INTO game.steps VALUES ('06637bddb68526104a197500f4d0a89d', 2, 'quit', '{}', 1798233512217, '[{"type":"stood","hand":0},{"type":"hole_revealed","card":"9C","total":20},{"type":"hand_settled","hand":0,"outcome":"loss","payout":0,"rake":0}]', '{"dealer":{"cards":["AD","9C"],"total":20},"hands":[{"cards":["KS","4H"],"total":14,"soft":false,"stake":1000,"outcome":"loss","payout":0,"rake":0}],"active":null,"insurance":null}', '{}', 1000);
INSERT INTO game.steps VALUES ('06637bddb89be9075a79d3c084991ec0', 1, 'start', '{}', 1798233512254, '[{"type":"card_dealt","to":"player","hand":0,"card":"8C","total":8},{"type":"card_dealt","to":"dealer","card":"KH","total":10},{"type":"card_dealt","to":"player","hand":0,"card":"6C","total":14},{"type":"card_dealt","to":"dealer","card":null}]', '{"dealer":{"cards":["KH",null],"total":10},"hands":[{"cards":["8C","6C"],"total":14,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null}', '{"hit":0,"stand":0,"double":1000}', 1000);
INSERT INTO game.steps VALUES ('06637bddba38e0a754474852261551c8', 1, 'start', '{}', 1798233512362, '[{"type":"card_dealt","to":"player","hand":0,"card":"5S","total":5},{"type":"card_dealt","to":"dealer","card":"JC","total":10},{"type":"card_dealt","to":"player","hand":0,"card":"8C","total":13},{"type":"card_dealt","to":"dealer","card":null}]', '{"dealer":{"cards":["JC",null],"total":10},"hands":[{"cards":["5S","8C"],"total":13,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null}', '{"hit":0,"stand":0,"double":1000}', 1000);
INSERT INTO game.steps VALUES ('06637bddba38e0a754474852261551c8', 2, 'quit', '{}', 1798233512402, '[{"type":"stood","hand":0},{"type":"hole_revealed","card":"KD","total":20},{"type":"hand_settled","hand":0,"outcome":"loss","payout":0,"rake":0}]', '{"dealer":{"cards":["JC","KD"],"total":20},"hands":[{"cards":["5S","8C"],"total":13,"soft":false,"stake":1000,"outcome":"loss","payout":0,"rake":0}],"active":null,"insurance":null}', '{}', 1000);
INSERT INTO game.steps VALUES ('06637bddbb2352be727b63c63ebf0211', 1, 'start', '{}', 1798233512427, '[{"type":"card_dealt","to":"player","hand":0,"card":"2C","total":2},{"type":"card_dealt","to":"dealer","card":"AS","total":11},{"type":"card_dealt","to":"player","hand":0,"card":"JC","total":12},{"type":"card_dealt","to":"dealer","card":null}]', '{"dealer":{"cards":["AS",null],"total":11},"hands":[{"cards":["2C","JC"],"total":12,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null}', '{"hit":0,"stand":0,"double":1000}', 1000);
INSERT INTO game.steps VALUES ('06637bddbb2352be727b63c63ebf0211', 2, 'quit', '{}', 1798233512456, '[{"type":"stood","hand":0},{"type":"hole_revealed","card":"9H","total":20},{"type":"hand_settled","hand":0,"outcome":"loss","payout":0,"rake":0}]', '{"dealer":{"cards":["AS","9H"],"total":20},"hands":[{"cards":["2C","JC"],"total":12,"soft":false,"stake":1000,"outcome":"loss","payout":0,"rake":0}],"active":null,"insurance":null}', '{}', 1000);
INSERT INTO game.steps VALUES ('06637bddbc56ddacd69bf05c7aee2af4', 1, 'start', '{}', 1798233512500, '[{"type":"card_dealt","to":"player","hand":0,"card":"9S","total":9},{"type":"card_dealt","to":"player","hand":1,"card":"KS","total":10},{"type":"card_dealt","to":"dealer","card":"7H","total":7},{"type":"card_dealt","to":"player","hand":0,"card":"9S","total":18},{"type":"card_dealt","to":"player","hand":1,"card":"QD","total":20},{"type":"card_dealt","to":"dealer","card":null},{"type":"side_bet_settled","spot":"box1_pairs","stake":100,"made":"perfect","payout":2600}]', '{"dealer":{"cards":["7H",null],"total":7},"hands":[{"cards":["9S","9S"],"total":18,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0,"box":"box1"},{"cards":["KS","QD"],"total":20,"soft":false,"stake":500,"outcome":null,"payout":null,"rake":0,"box":"box3"}],"active":0,"insurance":null,"side_bets":[{"spot":"box1_pairs","stake":100,"made":"perfect","payout":2600}]}', '{"hit":0,"stand":0,"double":1000,"split":1000}', 1600);
INSERT INTO game.steps VALUES ('06637bddbc56ddacd69bf05c7aee2af4', 2, 'quit', '{}', 1798233512533, '[{"type":"stood","hand":0},{"type":"hand_active","hand":1},{"type":"stood","hand":1},{"type":"hole_revealed","card":"TC","total":17},{"type":"hand_settled","hand":0,"outcome":"win","payout":2000,"rake":0},{"type":"hand_settled","hand":1,"outcome":"win","payout":1000,"rake":0}]', '{"dealer":{"cards":["7H","TC"],"total":17},"hands":[{"cards":["9S","9S"],"total":18,"soft":false,"stake":1000,"outcome":"win","payout":2000,"rake":0,"box":"box1"},{"cards":["KS","QD"],"total":20,"soft":false,"stake":500,"outcome":"win","payout":1000,"rake":0,"box":"box3"}],"active":null,"insurance":null,"side_bets":[{"spot":"box1_pairs","stake":100,"made":"perfect","payout":2600}]}', '{}', 1600);
INSERT INTO game.steps VALUES ('06637bddbd837ce6b15ee25a51da0963', 1, 'start', '{}', 1798233512578, '[{"type":"card_dealt","to":"player","hand":0,"card":"9S","total":9},{"type":"card_dealt","to":"player","hand":1,"card":"KS","total":10},{"type":"card_dealt","to":"dealer","card":"7H","total":7},{"type":"card_dealt","to":"player","hand":0,"card":"9S","total":18},{"type":"card_dealt","to":"player","hand":1,"card":"QD","total":20},{"type":"card_dealt","to":"dealer","card":null},{"type":"side_bet_settled","spot":"box1_pairs","stake":100,"made":"perfect","payout":2600}]', '{"dealer":{"cards":["7H",null],"total":7},"hands":[{"cards":["9S","9S"],"total":18,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0,"box":"box1"},{"cards":["KS","QD"],"total":20,"soft":false,"stake":500,"outcome":null,"payout":null,"rake":0,"box":"box3"}],"active":0,"insurance":null,"side_bets":[{"spot":"box1_pairs","stake":100,"made":"perfect","payout":2600}]}', '{"hit":0,"stand":0,"double":1000,"split":1000}', 1600);
INSERT INTO game.steps VALUES ('06637bddbe28f41860956d0a7dd132f8', 1, 'start', '{}', 1798233512618, '[{"type":"card_dealt","to":"player","hand":0,"card":"8S","total":8},{"type":"card_dealt","to":"dealer","card":"6H","total":6},{"type":"card_dealt","to":"player","hand":0,"card":"8D","total":16},{"type":"card_dealt","to":"dealer","card":null}]', '{"dealer":{"cards":["6H",null],"total":6},"hands":[{"cards":["8S","8D"],"total":16,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null}', '{"hit":0,"stand":0,"double":1000,"split":1000}', 1000);
INSERT INTO game.steps VALUES ('06637bddbe28f41860956d0a7dd132f8', 2, 'split', '{}', 1798233512640, '[{"type":"split","hand":0,"stake":1000,"total":8},{"type":"card_dealt","to":"player","hand":0,"card":"3C","total":11},{"type":"card_dealt","to":"player","hand":1,"card":"9D","total":17}]', '{"dealer":{"cards":["6H",null],"total":6},"hands":[{"cards":["8S","3C"],"total":11,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0},{"cards":["8D","9D"],"total":17,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null}', '{"hit":0,"stand":0,"double":1000}', 2000);
INSERT INTO game.steps VALUES ('06637bddbf19d1bb8e59473c3091d34b', 2, 'pause', '{}', 1798233513113, '[{"type":"paused"}]', '{"phase":"paused","grid":null,"level":1,"grid_number":1,"grid_ms":75000,"remaining_ms":74569,"paused":true,"found":[],"hands_found":0,"hands_total":81,"missed":null,"level_points":0,"level_result":null,"levels_cleared":0,"score":0,"pays":0,"points_to_clear":100,"adjacency":"chain","min_cards":2,"max_cards":7}', '{"resume":0,"end":0,"next":0}', 0);
INSERT INTO game.steps VALUES ('06637bddbf19d1bb8e59473c3091d34b', 1, 'start', '{}', 1798233512682, '[{"type":"grid_dealt","level":1,"grid_number":1,"grid":["9H","8H","2D","2C","4C","AD","3S","KC","7C","8D","TH","9D","AC","3C","8C","5C"]}]', '{"phase":"playing","grid":["9H","8H","2D","2C","4C","AD","3S","KC","7C","8D","TH","9D","AC","3C","8C","5C"],"level":1,"grid_number":1,"grid_ms":75000,"remaining_ms":75000,"paused":false,"found":[],"hands_found":0,"hands_total":81,"missed":null,"level_points":0,"level_result":null,"levels_cleared":0,"score":0,"pays":0,"points_to_clear":100,"adjacency":"chain","min_cards":2,"max_cards":7}', '{"claim":0,"pause":0,"end":0,"next":0}', 0);
INSERT INTO game.table_returns VALUES ('97e4f333d9f63065', NULL, '{"rtp":1.0136588383722678,"strategy":"optimal","method":"exact","note":"The deck lasts here, and this figure is for its first round. Later ones differ.","upper_bound":null,"by_strategy":{"stick-on:14":0.9341631409501845,"stick-on:15":0.9596219680660487,"stick-on:16":0.9823997969219135,"stick-on:17":0.9831669485430798,"stick-on:18":0.9358396408627144,"stick-on:19":0.8357473722982087,"stick-on:20":0.672044426612276},"deck_lasts":true,"spots":{"box1":{"rtp":1.0136588383722678,"upper_bound":1.0136588383722678,"rounding":[{"per_round":0.046492443131098585,"ratios":[[3,2]]}],"raked_share":0}}}');
INSERT INTO game.table_returns VALUES ('86f302eb844eaa58', 0.9696575990876699, '{"rtp":0.9696575990876699,"strategy":"optimal","method":"exact","note":null,"upper_bound":0.9696575990876699,"by_strategy":{"stick-on:14":0.9201470688497483,"stick-on:15":0.9254923036044572,"stick-on:16":0.9260050430310384,"stick-on:17":0.92153969910476,"stick-on:18":0.8884839768163115,"stick-on:19":0.8007851848216865,"stick-on:20":0.6505363303658688},"deck_lasts":false,"spots":{"box1":{"rtp":0.9696575990876699,"upper_bound":0.9696575990876699,"rounding":[{"per_round":0.04532298771606421,"ratios":[[3,2]]},{"per_round":-0.04532298771606421,"ratios":[[3,2],[500,10000]]},{"per_round":-0.3468557631197108,"ratios":[[500,10000]]},{"per_round":-0.05488556065300602,"ratios":[[2,1],[500,10000]]}],"raked_share":0}}}');
INSERT INTO game.table_returns VALUES ('cfb294b6124042b7', 0.9934258860050803, '{"rtp":0.9929258860050804,"strategy":"optimal","method":"exact","note":"This is for one box. A player who weighs the other boxes'' cards does slightly better.","upper_bound":0.9934258860050803,"by_strategy":{"stick-on:14":0.9422218207870398,"stick-on:15":0.9475687607914043,"stick-on:16":0.9479864724821693,"stick-on:17":0.9432462828799782,"stick-on:18":0.9097833194233522,"stick-on:19":0.8202464867233485,"stick-on:20":0.6666804976031447},"deck_lasts":false,"spots":{"box1":{"rtp":0.9929258860050804,"upper_bound":0.9934258860050803,"rounding":[{"per_round":0.04526613205218563,"ratios":[[3,2]]}],"raked_share":0},"box1_pairs":{"rtp":0.9590361445783133,"upper_bound":0.9590361445783133,"rounding":[],"raked_share":0},"box1_21plus3":{"rtp":0.9629608735947133,"upper_bound":0.9629608735947133,"rounding":[],"raked_share":0},"box2":{"rtp":0.9929258860050804,"upper_bound":0.9934258860050803,"rounding":[{"per_round":0.04526613205218563,"ratios":[[3,2]]}],"raked_share":0},"box2_pairs":{"rtp":0.9590361445783133,"upper_bound":0.9590361445783133,"rounding":[],"raked_share":0},"box2_21plus3":{"rtp":0.9629608735947133,"upper_bound":0.9629608735947133,"rounding":[],"raked_share":0},"box3":{"rtp":0.9929258860050804,"upper_bound":0.9934258860050803,"rounding":[{"per_round":0.04526613205218563,"ratios":[[3,2]]}],"raked_share":0},"box3_pairs":{"rtp":0.9590361445783133,"upper_bound":0.9590361445783133,"rounding":[],"raked_share":0},"box3_21plus3":{"rtp":0.9629608735947133,"upper_bound":0.9629608735947133,"rounding":[],"raked_share":0}}}');
INSERT INTO game.table_terms VALUES ('parlour-easy', '{"game":"blackjack","game_version":"1","rules":{"decks":1,"shuffle":"when_low","dealer_stands_on":16,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"value","max_hands":2,"split_aces":"play","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":0,"hole_card":"peek","surrender_against_ace":true,"charlie":0,"penetration_percent":75,"boxes":1,"perfect_pairs":null,"twenty_one_plus_three":null},"rules_hash":"97e4f333d9f63065","stakes":{"CHIP":{"min":100,"max":50000}},"side_stakes":{},"allow_player_edge":false,"allow_lasting_deck":false,"returns":{"box1":1.0136588383722678}}');
INSERT INTO game.table_terms VALUES ('club', '{"game":"blackjack","game_version":"1","rules":{"decks":6,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"rank","max_hands":4,"split_aces":"one_card","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":5,"hole_card":"peek","surrender_against_ace":true,"charlie":0,"penetration_percent":75,"boxes":1,"perfect_pairs":null,"twenty_one_plus_three":null},"rules_hash":"86f302eb844eaa58","stakes":{"CHIP":{"min":100,"max":50000},"EUR":{"min":100,"max":50000}},"side_stakes":{},"allow_player_edge":false,"allow_lasting_deck":false,"returns":{"box1":0.9696575990876699}}');
INSERT INTO game.table_terms VALUES ('grand', '{"game":"blackjack","game_version":"1","rules":{"decks":8,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":false,"split_by":"value","max_hands":2,"split_aces":"one_card","surrender":false,"insurance":true,"blackjack_pays":"3:2","rake_percent":0,"hole_card":"peek_ace","surrender_against_ace":true,"charlie":0,"penetration_percent":75,"boxes":3,"perfect_pairs":{"mixed":6,"coloured":12,"perfect":25},"twenty_one_plus_three":{"flush":5,"straight":10,"trips":30,"straight_flush":40,"suited_trips":100}},"rules_hash":"cfb294b6124042b7","stakes":{"CHIP":{"min":100,"max":50000}},"side_stakes":{"CHIP":{"min":100,"max":5000}},"allow_player_edge":false,"allow_lasting_deck":false,"returns":{"box1":0.9929258860050804,"box1_pairs":0.9590361445783133,"box1_21plus3":0.9629608735947133,"box2":0.9929258860050804,"box2_pairs":0.9590361445783133,"box2_21plus3":0.9629608735947133,"box3":0.9929258860050804,"box3_pairs":0.9590361445783133,"box3_21plus3":0.9629608735947133}}');
INSERT INTO game.table_terms VALUES ('grid21', '{"game":"grid21","game_version":"1","rules":{"adjacency":"chain","min_cards":2,"max_cards":7,"levels":15,"grids_per_level":3,"points_to_clear":100,"first_level_seconds":75,"seconds_less_per_level":5,"pause":true,"prizes":[]},"rules_hash":"90e3085378bd224c","stakes":{"CHIP":{"min":0,"max":0}},"side_stakes":{},"allow_player_edge":false,"allow_lasting_deck":false,"returns":{"main":null}}');
INSERT INTO history.bet_hours VALUES ('grand', 'CHIP', 'cfb294b6124042b7', true, '2026-12-25 21:00:00+00', 1, 1500, 1500, 3000, 0, 2250000, 2250000, 2250000, 3750, 0.9929258860050804, 0.9934258860050803, 1500, 1489.38882900762000, 1490.13882900762000, 'box');
INSERT INTO history.bet_hours VALUES ('grand', 'CHIP', 'cfb294b6124042b7', true, '2026-12-25 21:00:00+00', 1, 100, 100, 2600, 0, 10000, 6250000, 250000, 100, 0.9590361445783133, 0.9590361445783133, 100, 95.903614457831300, 95.903614457831300, 'pairs');
INSERT INTO history.feed OVERRIDING SYSTEM VALUE VALUES (1, '06637bddb68526104a197500f4d0a89d');
INSERT INTO history.feed OVERRIDING SYSTEM VALUE VALUES (2, '06637bddba38e0a754474852261551c8');
INSERT INTO history.feed OVERRIDING SYSTEM VALUE VALUES (3, '06637bddbb2352be727b63c63ebf0211');
INSERT INTO history.feed OVERRIDING SYSTEM VALUE VALUES (4, '06637bddbc56ddacd69bf05c7aee2af4');
INSERT INTO history.hours VALUES ('club', 'EUR', '86f302eb844eaa58', false, '2026-12-25 21:00:00+00', 1, 1000, 1000, 0, 0, 1000000, 1000000, -1000000, 8000, 0.9696575990876699, 0.9696575990876699, 1000, 969.65759908767000, 969.65759908767000, '');
INSERT INTO history.hours VALUES ('club', 'CHIP', '86f302eb844eaa58', false, '2026-12-25 21:00:00+00', 1, 1000, 1000, 0, 0, 1000000, 1000000, -1000000, 8000, 0.9696575990876699, 0.9696575990876699, 1000, 969.65759908767000, 969.65759908767000, '');
INSERT INTO history.hours VALUES ('grand', 'CHIP', 'cfb294b6124042b7', true, '2026-12-25 21:00:00+00', 1, 1600, 1600, 5600, 0, 2560000, 16000000, 6400000, 3850, 0.9929258860050804, 0.9934258860050803, 1600, 1585.292443465451300, 1586.042443465451300, '');
INSERT INTO history.hours VALUES ('parlour-easy', 'CHIP', '97e4f333d9f63065', false, '2026-12-25 21:00:00+00', 1, 1000, 1000, 0, 0, 1000000, 1000000, -1000000, 4000, 1.0136588383722678, NULL, 0, 0, 0, '');
INSERT INTO history.migrations VALUES (1, '2026-12-25 21:18:18.598941+00');
INSERT INTO history.migrations VALUES (2, '2026-12-25 21:18:18.615193+00');
INSERT INTO history.rounds VALUES ('06637bddb68526104a197500f4d0a89d', 'visitor', 'EUR', 'club', 'blackjack', '1', '{"decks":6,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"rank","max_hands":4,"split_aces":"one_card","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":5}', '86f302eb844eaa58', 'settled', false, 1000, 8000, 1000, 0, 0, NULL, '2a6a3b5cc98a2d28ce7a84d86138adc18c06dface401470a6e2be3c641a272ac', '', 0.9696575990876699, 0.9696575990876699, '2026-12-25 21:18:32.117542+00', '2026-12-25 21:18:32.21787+00', '[{"step":1,"action":"start","args":{},"at_ms":1798233512122,"events":[{"type":"card_dealt","to":"player","hand":0,"card":"KS","total":10},{"type":"card_dealt","to":"dealer","card":"AD","total":11},{"type":"card_dealt","to":"player","hand":0,"card":"4H","total":14},{"type":"card_dealt","to":"dealer","card":null}],"view":{"dealer":{"cards":["AD",null],"total":11},"hands":[{"cards":["KS","4H"],"total":14,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null},"staked":1000},{"step":2,"action":"quit","args":{},"at_ms":1798233512217,"events":[{"type":"stood","hand":0},{"type":"hole_revealed","card":"9C","total":20},{"type":"hand_settled","hand":0,"outcome":"loss","payout":0,"rake":0}],"view":{"dealer":{"cards":["AD","9C"],"total":20},"hands":[{"cards":["KS","4H"],"total":14,"soft":false,"stake":1000,"outcome":"loss","payout":0,"rake":0}],"active":null,"insurance":null},"staked":1000}]', '0ae5e947e7294efb8bf498012f06ca40', 'operator', '[{"id":"06637bddb68526104a197500f4d0a89d:stake:1","kind":"debit","amount":1000},{"id":"06637bddb68526104a197500f4d0a89d:payout","kind":"credit","amount":0}]', '{"box1":1000}', '{"box1":{"staked":1000,"payout":0}}', NULL);
INSERT INTO history.rounds VALUES ('06637bddba38e0a754474852261551c8', 'long-standing', 'CHIP', 'club', 'blackjack', '1', '{"decks":6,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"rank","max_hands":4,"split_aces":"one_card","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":5}', '86f302eb844eaa58', 'settled', false, 1000, 8000, 1000, 0, 0, NULL, '6fddaf502bd6ad1c16adaee95f5cfd3334c543870ff646e2f380bc147810a1a3', '', 0.9696575990876699, 0.9696575990876699, '2026-12-25 21:18:32.36016+00', '2026-12-25 21:18:32.402496+00', '[{"step":1,"action":"start","args":{},"at_ms":1798233512362,"events":[{"type":"card_dealt","to":"player","hand":0,"card":"5S","total":5},{"type":"card_dealt","to":"dealer","card":"JC","total":10},{"type":"card_dealt","to":"player","hand":0,"card":"8C","total":13},{"type":"card_dealt","to":"dealer","card":null}],"view":{"dealer":{"cards":["JC",null],"total":10},"hands":[{"cards":["5S","8C"],"total":13,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null},"staked":1000},{"step":2,"action":"quit","args":{},"at_ms":1798233512402,"events":[{"type":"stood","hand":0},{"type":"hole_revealed","card":"KD","total":20},{"type":"hand_settled","hand":0,"outcome":"loss","payout":0,"rake":0}],"view":{"dealer":{"cards":["JC","KD"],"total":20},"hands":[{"cards":["5S","8C"],"total":13,"soft":false,"stake":1000,"outcome":"loss","payout":0,"rake":0}],"active":null,"insurance":null},"staked":1000}]', NULL, 'upcard', '[{"id":"06637bddba38e0a754474852261551c8:stake:1","kind":"debit","amount":1000}]', '{"box1":1000}', '{"box1":{"staked":1000,"payout":0}}', NULL);
INSERT INTO history.rounds VALUES ('06637bddbb2352be727b63c63ebf0211', 'long-standing', 'CHIP', 'parlour-easy', 'blackjack', '1', '{"decks":1,"shuffle":"when_low","dealer_stands_on":16,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"value","max_hands":2,"split_aces":"play","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":0}', '97e4f333d9f63065', 'settled', false, 1000, 4000, 1000, 0, 0, NULL, 'cca541ccfb2c9a33c5722ebae2448d8fdb5ec008a9fafafffe52dd1238d94735', '', 1.0136588383722678, NULL, '2026-12-25 21:18:32.420178+00', '2026-12-25 21:18:32.456434+00', '[{"step":1,"action":"start","args":{},"at_ms":1798233512427,"events":[{"type":"card_dealt","to":"player","hand":0,"card":"2C","total":2},{"type":"card_dealt","to":"dealer","card":"AS","total":11},{"type":"card_dealt","to":"player","hand":0,"card":"JC","total":12},{"type":"card_dealt","to":"dealer","card":null}],"view":{"dealer":{"cards":["AS",null],"total":11},"hands":[{"cards":["2C","JC"],"total":12,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null},"staked":1000},{"step":2,"action":"quit","args":{},"at_ms":1798233512456,"events":[{"type":"stood","hand":0},{"type":"hole_revealed","card":"9H","total":20},{"type":"hand_settled","hand":0,"outcome":"loss","payout":0,"rake":0}],"view":{"dealer":{"cards":["AS","9H"],"total":20},"hands":[{"cards":["2C","JC"],"total":12,"soft":false,"stake":1000,"outcome":"loss","payout":0,"rake":0}],"active":null,"insurance":null},"staked":1000}]', NULL, 'upcard', '[{"id":"06637bddbb2352be727b63c63ebf0211:stake:1","kind":"debit","amount":1000}]', '{"box1":1000}', '{"box1":{"staked":1000,"payout":0}}', NULL);
INSERT INTO history.rounds VALUES ('06637bddbc56ddacd69bf05c7aee2af4', 'long-standing', 'CHIP', 'grand', 'blackjack', '1', '{"decks":8,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":false,"split_by":"value","max_hands":2,"split_aces":"one_card","surrender":false,"insurance":true,"blackjack_pays":"3:2","rake_percent":0,"hole_card":"peek_ace","boxes":3,"perfect_pairs":{"mixed":6,"coloured":12,"perfect":25},"twenty_one_plus_three":{"flush":5,"straight":10,"trips":30,"straight_flush":40,"suited_trips":100}}', 'cfb294b6124042b7', 'settled', true, 1600, 3850, 1600, 5600, 0, NULL, 'ecf9da7475ee27e005d34f2dfebda0c1a2f4f64066c0763ab1b938918ebb07d2', '', 0.9929258860050804, 0.9934258860050803, '2026-12-25 21:18:32.498909+00', '2026-12-25 21:18:32.533133+00', '[{"step":1,"action":"start","args":{},"at_ms":1798233512500,"events":[{"type":"card_dealt","to":"player","hand":0,"card":"9S","total":9},{"type":"card_dealt","to":"player","hand":1,"card":"KS","total":10},{"type":"card_dealt","to":"dealer","card":"7H","total":7},{"type":"card_dealt","to":"player","hand":0,"card":"9S","total":18},{"type":"card_dealt","to":"player","hand":1,"card":"QD","total":20},{"type":"card_dealt","to":"dealer","card":null},{"type":"side_bet_settled","spot":"box1_pairs","stake":100,"made":"perfect","payout":2600}],"view":{"dealer":{"cards":["7H",null],"total":7},"hands":[{"cards":["9S","9S"],"total":18,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0,"box":"box1"},{"cards":["KS","QD"],"total":20,"soft":false,"stake":500,"outcome":null,"payout":null,"rake":0,"box":"box3"}],"active":0,"insurance":null,"side_bets":[{"spot":"box1_pairs","stake":100,"made":"perfect","payout":2600}]},"staked":1600},{"step":2,"action":"quit","args":{},"at_ms":1798233512533,"events":[{"type":"stood","hand":0},{"type":"hand_active","hand":1},{"type":"stood","hand":1},{"type":"hole_revealed","card":"TC","total":17},{"type":"hand_settled","hand":0,"outcome":"win","payout":2000,"rake":0},{"type":"hand_settled","hand":1,"outcome":"win","payout":1000,"rake":0}],"view":{"dealer":{"cards":["7H","TC"],"total":17},"hands":[{"cards":["9S","9S"],"total":18,"soft":false,"stake":1000,"outcome":"win","payout":2000,"rake":0,"box":"box1"},{"cards":["KS","QD"],"total":20,"soft":false,"stake":500,"outcome":"win","payout":1000,"rake":0,"box":"box3"}],"active":null,"insurance":null,"side_bets":[{"spot":"box1_pairs","stake":100,"made":"perfect","payout":2600}]},"staked":1600}]', NULL, 'upcard', '[{"id":"06637bddbc56ddacd69bf05c7aee2af4:stake:1","kind":"debit","amount":1600},{"id":"06637bddbc56ddacd69bf05c7aee2af4:payout","kind":"credit","amount":5600}]', '{"box1":1000,"box1_pairs":100,"box3":500}', '{"box1":{"staked":1000,"payout":2000},"box1_pairs":{"staked":100,"payout":2600},"box3":{"staked":500,"payout":1000}}', '{"box1":{"kind":"box","max_staked":2500,"computed_rtp":0.9929258860050804,"ceiling_rtp":0.9934258860050803},"box1_pairs":{"kind":"pairs","max_staked":100,"computed_rtp":0.9590361445783133,"ceiling_rtp":0.9590361445783133},"box3":{"kind":"box","max_staked":1250,"computed_rtp":0.9929258860050804,"ceiling_rtp":0.9934258860050803}}');
INSERT INTO sim.jobs OVERRIDING SYSTEM VALUE VALUES (1, '655149ff992f', 'done', '{"table":"club","rules":{},"strategy":"basic","sweep":{},"rounds":1000,"seed":1,"hash":"127a5cb0faaede5493139bc627ddc4ee0b0d7c6782676b56669f694492ea00ee"}', '{"{\"table\":\"club\",\"title\":\"Club\",\"game\":\"blackjack\",\"game_version\":\"1\",\"rules\":{\"decks\":6,\"shuffle\":\"every_round\",\"dealer_stands_on\":17,\"dealer_hits_soft_17\":false,\"double\":\"any\",\"double_after_split\":true,\"split_by\":\"rank\",\"max_hands\":4,\"split_aces\":\"one_card\",\"surrender\":false,\"insurance\":false,\"blackjack_pays\":\"3:2\",\"rake_percent\":5,\"hole_card\":\"peek\",\"surrender_against_ace\":true,\"charlie\":0,\"penetration_percent\":75,\"boxes\":1,\"perfect_pairs\":null,\"twenty_one_plus_three\":null},\"strategy\":{\"name\":\"basic\",\"csv\":null},\"stake\":1000000,\"rounds\":1000,\"seed\":1,\"variant\":{},\"changed_rules\":{},\"bets\":{},\"counting\":null,\"spread\":[]}"}', 1000, 1000, 0.992275, '{"table":"club","title":"Club","game":"blackjack","game_version":"1","version":"1.1.0","rules":{"decks":6,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"rank","max_hands":4,"split_aces":"one_card","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":5,"hole_card":"peek","surrender_against_ace":true,"charlie":0,"penetration_percent":75,"boxes":1,"perfect_pairs":null,"twenty_one_plus_three":null},"variant":{},"strategy":"basic","seed":1,"rounds":1000,"stake":1000000,"method":"kernel","seconds":0.000605,"rtp":0.992275,"ci95":[0.9234723216134331,1.061077678386567],"std_dev":1.1100876063936886,"rtp_per_total_staked":0.9931333333333333,"ci95_per_total_staked":[0.9319654729345813,1.0543011937320854],"exact":{"rtp":0.9696357627070765,"std_dev":1.1155464315654597,"note":null,"rounding":[],"outcomes":[]},"rake":0.026225,"largest_exposure":{"staked":5.0,"payout":7.8,"player_win":3.8,"player_loss":5.0},"rates":{"win":0.435,"push":0.105,"loss":0.46,"bust":0.153,"double":0.099,"natural":0.044,"split":0.021,"surrender":0.0},"notes":[],"net_results":[{"low":-5.0,"high":-5.0,"rounds":1},{"low":-3.0,"high":-3.0,"rounds":1},{"low":-2.0,"high":-2.0,"rounds":38},{"low":-1.05,"high":-1.05,"rounds":1},{"low":-1.0,"high":-1.0,"rounds":418},{"low":-0.05,"high":-0.05,"rounds":1},{"low":0.0,"high":0.0,"rounds":105},{"low":0.9,"high":0.9,"rounds":1},{"low":0.95,"high":0.95,"rounds":330},{"low":1.425,"high":1.425,"rounds":43},{"low":1.9,"high":1.9,"rounds":58},{"low":2.85,"high":2.85,"rounds":2},{"low":3.8,"high":3.8,"rounds":1}],"marks":{"bust":{"mean":0.153,"std_dev":0.3601676286407771,"ci95":[0.1306769892971532,0.17532301070284678],"min":0,"max":1,"percentiles":{"5":0,"25":0,"50":0,"75":0,"95":1},"histogram":[{"low":0,"high":0,"rounds":847},{"low":1,"high":1,"rounds":153}]},"double":{"mean":0.099,"std_dev":0.2988114594326802,"ci95":[0.08047981418479488,0.11752018581520512],"min":0,"max":1,"percentiles":{"5":0,"25":0,"50":0,"75":0,"95":1},"histogram":[{"low":0,"high":0,"rounds":901},{"low":1,"high":1,"rounds":99}]},"natural":{"mean":0.044,"std_dev":0.20519772441746548,"ci95":[0.03128194697658544,0.05671805302341455],"min":0,"max":1,"percentiles":{"5":0,"25":0,"50":0,"75":0,"95":0},"histogram":[{"low":0,"high":0,"rounds":956},{"low":1,"high":1,"rounds":44}]},"split":{"mean":0.021,"std_dev":0.14345584540052586,"ci95":[0.012108677966570289,0.029891322033429715],"min":0,"max":1,"percentiles":{"5":0,"25":0,"50":0,"75":0,"95":0},"histogram":[{"low":0,"high":0,"rounds":979},{"low":1,"high":1,"rounds":21}]},"surrender":{"mean":0.0,"std_dev":0.0,"ci95":null,"min":0,"max":0,"percentiles":{"5":0,"25":0,"50":0,"75":0,"95":0},"histogram":[{"low":0,"high":0,"rounds":1000}]}},"convergence":[{"rounds":1000,"mean":0.992275,"ci95":[0.9234723216134331,1.061077678386567]}],"chart":{"header":["Hand","2","3","4","5","6","7","8","9","10","A"],"rows":[["Hard 5","H","H","H","H","H","H","H","H","H","H"],["Hard 6","H","H","H","H","H","H","H","H","H","H"],["Hard 7","H","H","H","H","H","H","H","H","H","H"],["Hard 8","H","H","H","H","H","H","H","H","H","H"],["Hard 9","H","Dh","Dh","Dh","Dh","H","H","H","H","H"],["Hard 10","Dh","Dh","Dh","Dh","Dh","Dh","Dh","Dh","H","H"],["Hard 11","Dh","Dh","Dh","Dh","Dh","Dh","Dh","Dh","Dh","H"],["Hard 12","H","H","S","S","S","H","H","H","H","H"],["Hard 13","S","S","S","S","S","H","H","H","H","H"],["Hard 14","S","S","S","S","S","H","H","H","H","H"],["Hard 15","S","S","S","S","S","H","H","H","H","H"],["Hard 16","S","S","S","S","S","H","H","H","H","H"],["Hard 17","S","S","S","S","S","S","S","S","S","S"],["Hard 18","S","S","S","S","S","S","S","S","S","S"],["Hard 19","S","S","S","S","S","S","S","S","S","S"],["Hard 20","S","S","S","S","S","S","S","S","S","S"],["Soft 13","H","H","H","H","Dh","H","H","H","H","H"],["Soft 14","H","H","H","H","Dh","H","H","H","H","H"],["Soft 15","H","H","H","Dh","Dh","H","H","H","H","H"],["Soft 16","H","H","H","Dh","Dh","H","H","H","H","H"],["Soft 17","H","Dh","Dh","Dh","Dh","H","H","H","H","H"],["Soft 18","S","Ds","Ds","Ds","Ds","S","S","H","H","H"],["Soft 19","S","S","S","S","S","S","S","S","S","S"],["Soft 20","S","S","S","S","S","S","S","S","S","S"],["Pair 2","P","P","P","P","P","P","H","H","H","H"],["Pair 3","H","P","P","P","P","P","H","H","H","H"],["Pair 4","H","H","H","H","H","H","H","H","H","H"],["Pair 5","Dh","Dh","Dh","Dh","Dh","Dh","Dh","Dh","H","H"],["Pair 6","P","P","P","P","P","H","H","H","H","H"],["Pair 7","P","P","P","P","P","P","H","H","H","H"],["Pair 8","P","P","P","P","P","P","P","P","P","P"],["Pair 9","P","P","P","P","P","S","P","P","S","S"],["Pair 10","S","S","S","S","S","S","S","S","S","S"],["Pair A","P","P","P","P","P","P","P","P","P","P"]],"legend":{"H":"Hit","S":"Stand","Dh":"Double if allowed, otherwise hit","Ds":"Double if allowed, otherwise stand","P":"Split if allowed, otherwise play the total"},"note":null},"changed_rules":{},"rules_in_words":{"decks":"6 decks.","shuffle":"The cards are shuffled for every round.","dealer_stands_on":"The dealer stands on 17.","dealer_hits_soft_17":"The dealer stands on soft 17.","hole_card":"The dealer checks for a blackjack under an ace or a ten.","blackjack_pays":"A blackjack pays 3:2.","double":"Double on any two cards.","max_hands":"Split to 4 hands.","surrender":"No surrender.","insurance":"No insurance.","rake_percent":"A rake of 5% of each win.","split_by":"A pair is two cards of one rank.","split_aces":"Split aces take one card each, and are not split again.","double_after_split":"Double after a split."},"deck_lasts":false,"largest_liability":15.6,"spots":{},"counting":null,"mean_staked":1.125}', NULL, '2026-12-25 21:18:34.042459+00', '2026-12-25 21:18:34.541045+00', NULL, '2026-12-25 21:18:42.860623+00', '2026-12-25 21:18:43.025482+00');
INSERT INTO sim.migrations VALUES (1, '2026-12-25 21:18:18.639208+00');
INSERT INTO sim.migrations VALUES (2, '2026-12-25 21:18:18.659749+00');
INSERT INTO wallet.accounts OVERRIDING SYSTEM VALUE VALUES (3, 'long-standing', 'CHIP', 'rake', 0);
INSERT INTO wallet.accounts OVERRIDING SYSTEM VALUE VALUES (4, 'long-standing', 'CHIP', 'cashier', -100000);
INSERT INTO wallet.accounts OVERRIDING SYSTEM VALUE VALUES (2, 'long-standing', 'CHIP', 'house', 1600);
INSERT INTO wallet.accounts OVERRIDING SYSTEM VALUE VALUES (1, 'long-standing', 'CHIP', 'player', 98400);
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (1, 4, 1, false, -100000, -100000, '2026-12-25 21:18:32.317915+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (2, 1, 1, false, 100000, 100000, '2026-12-25 21:18:32.317915+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (3, 2, 2, false, 1000, 1000, '2026-12-25 21:18:32.375943+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (4, 1, 2, false, -1000, 99000, '2026-12-25 21:18:32.375943+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (5, 2, 3, false, 1000, 2000, '2026-12-25 21:18:32.437316+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (6, 1, 3, false, -1000, 98000, '2026-12-25 21:18:32.437316+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (7, 2, 4, false, 1600, 3600, '2026-12-25 21:18:32.509863+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (8, 1, 4, false, -1600, 96400, '2026-12-25 21:18:32.509863+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (9, 2, 5, false, -5600, -2000, '2026-12-25 21:18:32.543059+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (10, 1, 5, false, 5600, 102000, '2026-12-25 21:18:32.543059+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (11, 2, 6, false, 1600, -400, '2026-12-25 21:18:32.596285+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (12, 1, 6, false, -1600, 100400, '2026-12-25 21:18:32.596285+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (13, 2, 7, false, 1000, 600, '2026-12-25 21:18:32.624729+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (14, 1, 7, false, -1000, 99400, '2026-12-25 21:18:32.624729+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (15, 2, 8, false, 1000, 1600, '2026-12-25 21:18:32.650879+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (16, 1, 8, false, -1000, 98400, '2026-12-25 21:18:32.650879+00');
INSERT INTO wallet.migrations VALUES (1, '2026-12-25 21:18:18.366556+00');
INSERT INTO wallet.migrations VALUES (2, '2026-12-25 21:18:18.419808+00');
INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE VALUES (1, 'operator', '337c7d25046bad26', 'long-standing', 'CHIP', 'deposit', 100000, 0, NULL, 'accepted', 100000, '2026-12-25 21:18:32.317915+00');
INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE VALUES (2, 'service', '06637bddba38e0a754474852261551c8:stake:1', 'long-standing', 'CHIP', 'stake', 1000, 0, '06637bddba38e0a754474852261551c8', 'accepted', 99000, '2026-12-25 21:18:32.375943+00');
INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE VALUES (3, 'service', '06637bddbb2352be727b63c63ebf0211:stake:1', 'long-standing', 'CHIP', 'stake', 1000, 0, '06637bddbb2352be727b63c63ebf0211', 'accepted', 98000, '2026-12-25 21:18:32.437316+00');
INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE VALUES (4, 'service', '06637bddbc56ddacd69bf05c7aee2af4:stake:1', 'long-standing', 'CHIP', 'stake', 1600, 0, '06637bddbc56ddacd69bf05c7aee2af4', 'accepted', 96400, '2026-12-25 21:18:32.509863+00');
INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE VALUES (5, 'service', '06637bddbc56ddacd69bf05c7aee2af4:payout', 'long-standing', 'CHIP', 'payout', 5600, 0, '06637bddbc56ddacd69bf05c7aee2af4', 'accepted', 102000, '2026-12-25 21:18:32.543059+00');
INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE VALUES (6, 'service', '06637bddbd837ce6b15ee25a51da0963:stake:1', 'long-standing', 'CHIP', 'stake', 1600, 0, '06637bddbd837ce6b15ee25a51da0963', 'accepted', 100400, '2026-12-25 21:18:32.596285+00');
INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE VALUES (7, 'service', '06637bddbe28f41860956d0a7dd132f8:stake:1', 'long-standing', 'CHIP', 'stake', 1000, 0, '06637bddbe28f41860956d0a7dd132f8', 'accepted', 99400, '2026-12-25 21:18:32.624729+00');
INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE VALUES (8, 'service', '06637bddbe28f41860956d0a7dd132f8:stake:2', 'long-standing', 'CHIP', 'stake', 1000, 0, '06637bddbe28f41860956d0a7dd132f8', 'accepted', 98400, '2026-12-25 21:18:32.650879+00');
SELECT pg_catalog.setval('game.audit_id_seq', 7, true);
SELECT pg_catalog.setval('game.keys_id_seq', 1, true);
SELECT pg_catalog.setval('game.reconciliations_id_seq', 1, false);
SELECT pg_catalog.setval('history.feed_position_seq', 4, true);
SELECT pg_catalog.setval('sim.jobs_number_seq', 1, true);
SELECT pg_catalog.setval('wallet.accounts_id_seq', 4, true);
SELECT pg_catalog.setval('wallet.entries_id_seq', 16, true);
SELECT pg_catalog.setval('wallet.transactions_number_seq', 8, true);
ALTER TABLE ONLY game.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY game.cash_requests
    ADD CONSTRAINT cash_requests_pkey PRIMARY KEY (request);
ALTER TABLE ONLY game.closures
    ADD CONSTRAINT closures_pkey PRIMARY KEY (table_id);
ALTER TABLE ONLY game.demo_signups
    ADD CONSTRAINT demo_signups_pkey PRIMARY KEY (address);
ALTER TABLE ONLY game.exclusions
    ADD CONSTRAINT exclusions_pkey PRIMARY KEY (player_id);
ALTER TABLE ONLY game.keys
    ADD CONSTRAINT keys_digest_key UNIQUE (digest);
ALTER TABLE ONLY game.keys
    ADD CONSTRAINT keys_pkey PRIMARY KEY (id);
ALTER TABLE ONLY game.limits
    ADD CONSTRAINT limits_pkey PRIMARY KEY (player_id, currency, kind);
ALTER TABLE ONLY game.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (number);
ALTER TABLE ONLY game.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (round_id);
ALTER TABLE ONLY game.reconciliations
    ADD CONSTRAINT reconciliations_pkey PRIMARY KEY (id);
ALTER TABLE ONLY game.rounds
    ADD CONSTRAINT rounds_pkey PRIMARY KEY (id);
ALTER TABLE ONLY game.rounds
    ADD CONSTRAINT rounds_request_key_key UNIQUE (request_key);
ALTER TABLE ONLY game.seats
    ADD CONSTRAINT seats_pkey PRIMARY KEY (player_id, currency, table_id);
ALTER TABLE ONLY game.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY game.shares
    ADD CONSTRAINT shares_pkey PRIMARY KEY (id);
ALTER TABLE ONLY game.shares
    ADD CONSTRAINT shares_round_id_key UNIQUE (round_id);
ALTER TABLE ONLY game.steps
    ADD CONSTRAINT steps_pkey PRIMARY KEY (round_id, step);
ALTER TABLE ONLY game.table_returns
    ADD CONSTRAINT table_returns_pkey PRIMARY KEY (rules_hash);
ALTER TABLE ONLY game.table_terms
    ADD CONSTRAINT table_terms_pkey PRIMARY KEY (table_id);
ALTER TABLE ONLY history.bet_hours
    ADD CONSTRAINT bet_hours_pkey PRIMARY KEY ("table", currency, rules_hash, forced, hour, bet);
ALTER TABLE ONLY history.feed
    ADD CONSTRAINT feed_pkey PRIMARY KEY ("position");
ALTER TABLE ONLY history.hours
    ADD CONSTRAINT hours_pkey PRIMARY KEY ("table", currency, rules_hash, forced, hour);
ALTER TABLE ONLY history.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (number);
ALTER TABLE ONLY history.rounds
    ADD CONSTRAINT rounds_pkey PRIMARY KEY (id);
ALTER TABLE ONLY sim.jobs
    ADD CONSTRAINT jobs_id_key UNIQUE (id);
ALTER TABLE ONLY sim.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (number);
ALTER TABLE ONLY sim.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (number);
ALTER TABLE ONLY sim.pieces
    ADD CONSTRAINT pieces_pkey PRIMARY KEY (job, run, kind, chunk);
ALTER TABLE ONLY wallet.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY wallet.accounts
    ADD CONSTRAINT accounts_player_id_currency_kind_key UNIQUE (player_id, currency, kind);
ALTER TABLE ONLY wallet.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (id);
ALTER TABLE ONLY wallet.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (number);
ALTER TABLE ONLY wallet.rollbacks
    ADD CONSTRAINT rollbacks_pkey PRIMARY KEY (id, caller);
ALTER TABLE ONLY wallet.transactions
    ADD CONSTRAINT transactions_id_caller_key UNIQUE (id, caller);
ALTER TABLE ONLY wallet.transactions
    ADD CONSTRAINT transactions_pkey PRIMARY KEY (number);
CREATE INDEX audit_lower_id_idx ON game.audit USING btree (lower(subject), id);
CREATE INDEX audit_subject_idx ON game.audit USING btree (subject) WHERE (action = 'void'::text);
CREATE INDEX cash_requests_expr_idx ON game.cash_requests USING btree (((request ->> 'player_id'::text))) WHERE (outcome = 'unknown'::text);
CREATE UNIQUE INDEX one_open_round_a_seat ON game.rounds USING btree (player_id, currency, table_id) WHERE (status = ANY (ARRAY['pending'::text, 'open'::text]));
CREATE UNIQUE INDEX one_runs_at_a_time ON game.reconciliations USING btree (status) WHERE (status = 'running'::text);
CREATE INDEX outbox_by_due ON game.outbox USING btree (LEAST(due_at, fenced_due_at));
CREATE INDEX outbox_due_at_idx ON game.outbox USING btree (due_at);
CREATE INDEX rounds_operator_wake_at_idx ON game.rounds USING btree (operator_wake_at) WHERE (operator_wake_at IS NOT NULL);
CREATE INDEX rounds_player_id_currency_id_idx ON game.rounds USING btree (player_id, currency, id);
CREATE INDEX rounds_player_id_currency_table_id_id_idx ON game.rounds USING btree (player_id, currency, table_id, id);
CREATE INDEX rounds_status_id_idx ON game.rounds USING btree (status, id) WHERE (status = ANY (ARRAY['pending'::text, 'settling'::text, 'void'::text]));
CREATE INDEX rounds_wake_at_idx ON game.rounds USING btree (wake_at) WHERE (wake_at IS NOT NULL);
CREATE INDEX seats_lower_idx ON game.seats USING btree (lower(player_id));
CREATE INDEX sessions_lower_idx ON game.sessions USING btree (lower(player_id));
CREATE INDEX sessions_player_id_idx ON game.sessions USING btree (player_id) WHERE (ended_at IS NULL);
CREATE INDEX bet_hours_hour_idx ON history.bet_hours USING btree (hour);
CREATE INDEX hours_hour_idx ON history.hours USING btree (hour);
CREATE INDEX rounds_finished_at_id_idx ON history.rounds USING btree (finished_at, id);
CREATE INDEX rounds_player_id_finished_at_id_idx ON history.rounds USING btree (player_id, finished_at, id);
CREATE INDEX rounds_player_id_table_finished_at_id_idx ON history.rounds USING btree (player_id, "table", finished_at, id);
CREATE INDEX rounds_table_finished_at_id_idx ON history.rounds USING btree ("table", finished_at, id);
CREATE INDEX open_pieces ON sim.pieces USING btree (job, run, kind, chunk) WHERE (output IS NULL);
CREATE INDEX unfinished_jobs ON sim.jobs USING btree (number) WHERE (finished_at IS NULL);
CREATE INDEX entries_account_id_id_idx ON wallet.entries USING btree (account_id, id);
CREATE INDEX entries_transaction_idx ON wallet.entries USING btree (transaction);
CREATE INDEX transactions_round_id_idx ON wallet.transactions USING btree (round_id) WHERE (round_id IS NOT NULL);
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON game.audit FOR EACH STATEMENT EXECUTE FUNCTION game.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON game.steps FOR EACH STATEMENT EXECUTE FUNCTION game.refuse_change();
CREATE TRIGGER add_to_feed AFTER INSERT ON history.rounds REFERENCING NEW TABLE AS stored FOR EACH STATEMENT EXECUTE FUNCTION history.add_to_feed();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON history.feed FOR EACH STATEMENT EXECUTE FUNCTION history.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON history.rounds FOR EACH STATEMENT EXECUTE FUNCTION history.refuse_change();
CREATE TRIGGER hide_from_old_workers BEFORE INSERT ON sim.pieces FOR EACH ROW EXECUTE FUNCTION sim.hide_from_old_workers();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON wallet.entries FOR EACH STATEMENT EXECUTE FUNCTION wallet.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON wallet.rollbacks FOR EACH STATEMENT EXECUTE FUNCTION wallet.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON wallet.transactions FOR EACH STATEMENT EXECUTE FUNCTION wallet.refuse_change();
ALTER TABLE ONLY sim.pieces
    ADD CONSTRAINT pieces_job_fkey FOREIGN KEY (job) REFERENCES sim.jobs(number);
ALTER TABLE ONLY wallet.entries
    ADD CONSTRAINT entries_account_id_fkey FOREIGN KEY (account_id) REFERENCES wallet.accounts(id);
ALTER TABLE ONLY wallet.entries
    ADD CONSTRAINT entries_transaction_fkey FOREIGN KEY (transaction) REFERENCES wallet.transactions(number);
