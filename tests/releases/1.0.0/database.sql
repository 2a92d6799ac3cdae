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
CREATE FUNCTION game.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE EXCEPTION 'game.% is append-only', TG_TABLE_NAME;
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
    played tstzrange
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
CREATE FUNCTION wallet.post(t wallet.transactions, p_kind text, p_amount bigint, reversal boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF p_amount <> 0 THEN
        WITH moved AS (
            UPDATE wallet.accounts SET balance = balance + p_amount
            WHERE (player_id, currency, kind) = (t.player_id, t.currency, p_kind)
            RETURNING id, balance
        )
        INSERT INTO wallet.entries (account_id, transaction, is_reversal, amount, balance)
        SELECT id, t.number, reversal, p_amount, balance FROM moved;
    END IF;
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
CREATE FUNCTION wallet.transfer(t wallet.transactions, gain bigint, reversal boolean) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    other text := CASE WHEN t.kind IN ('stake', 'payout') THEN 'house' ELSE 'cashier' END;
BEGIN
    PERFORM wallet.post(t, 'player', gain, reversal),
            wallet.post(t, 'rake', t.rake, reversal),
            wallet.post(t, other, -gain - t.rake, reversal);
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
    rejection text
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
    CONSTRAINT rounds_check CHECK (((intent IS NOT NULL) = (status = 'pending'::text))),
    CONSTRAINT rounds_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'open'::text, 'settling'::text, 'settled'::text, 'void'::text])))
);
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
    ceiling_rtp double precision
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
    steps json NOT NULL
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
INSERT INTO game.audit OVERRIDING SYSTEM VALUE VALUES (1, '2026-12-25 07:50:50.680504+00', 'operator:e3bf5d44', NULL, 'set_limits', 'long-standing', 'Asked for', '{"currency":"CHIP","daily_loss":90000}');
INSERT INTO game.limits VALUES ('long-standing', 'CHIP', 'daily_stake', NULL, NULL, NULL);
INSERT INTO game.limits VALUES ('long-standing', 'CHIP', 'daily_loss', 90000, NULL, NULL);
INSERT INTO game.migrations VALUES (1, '2026-12-25 07:50:40.174366+00');
INSERT INTO game.migrations VALUES (2, '2026-12-25 07:50:40.265378+00');
INSERT INTO game.rounds VALUES ('0663709526a8d5eda32ba29cd65a98df', 'long-standing', 'CHIP', 'club', '\x133c9dd4ff06a431ad2f320608bb17ec2c5c93db', 'f55f88bcfbacdedb85fa10d40b803d1d1a6a9cfa', 'blackjack', '1', '{"decks":6,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"rank","max_hands":4,"split_aces":"one_card","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":5}', '86f302eb844eaa58', 86400, 1000, 8000, '\xe8c0687119086fa1bdf4437ade67be15c7dac3292d41247d083850b66ec1d202', '', 0, NULL, false, 2, 'settled', 2, 1, NULL, NULL, 1000, 0, 0, NULL, 1044, '2026-12-25 07:50:50.089685+00', '2026-12-25 07:50:50.12766+00', NULL, NULL);
INSERT INTO game.rounds VALUES ('0663709527a66c3ff51a56524782d9b2', 'long-standing', 'CHIP', 'parlour-easy', '\x570609a35c915cf6cf0ee9b9e0ec14d333d01ff3', '9e55e94f505441f66090d5d926255aa2a5b23b61', 'blackjack', '1', '{"decks":1,"shuffle":"when_low","dealer_stands_on":16,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"value","max_hands":2,"split_aces":"play","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":0}', '97e4f333d9f63065', 86400, 1000, 4000, '\x3250122cf4ae2fcf9b62a51f0da5aa4d08ab06a39b431f58a1690a5b649ecc4d', '', 0, NULL, false, 2, 'settled', 2, 1, NULL, NULL, 1000, 0, 0, NULL, 979, '2026-12-25 07:50:50.154604+00', '2026-12-25 07:50:50.176658+00', NULL, NULL);
INSERT INTO game.rounds VALUES ('06637095287a696e3d288312b6a7b1ce', 'long-standing', 'CHIP', 'club', '\x168927bc8baf384f30f359c1cf1c2ea9f13c6327', 'cf4664f4edd62da9ec82802f878926b383bea16f', 'blackjack', '1', '{"decks":6,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"rank","max_hands":4,"split_aces":"one_card","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":5}', '86f302eb844eaa58', 86400, 1000, 8000, '\x77822cae24c3e4f9bd6e8cca2d63ee2f7551a885348fed9f3b68ae8772640236', '', 0, '["8S","6H","8D","TC","3C","9D","KS","7H"]', true, 3, 'open', 2, 2, NULL, '{"state":{"stake":1000,"shoe":["7S","AS","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","2S","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","3S","6S","TD","JD","QD","KD","AC","2C","5S","4C","5C","6C","7C","8C","9C","4S","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC","AS","2S","3S","4S","5S","6S","7S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","2D","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","AC","2C","3C","4C","5C","6C","7C","8C","9C","TC","JC","QC","KC"],"hands":[{"cards":["8S","3C"],"stake":1000,"done":false,"outcome":null,"payout":null,"rake":0},{"cards":["8D","9D"],"stake":1000,"done":false,"outcome":null,"payout":null,"rake":0}],"dealer":["6H","TC"],"phase":"play","active":0,"insurance_stake":null,"insurance_payout":null,"ran_out":false},"state_version":1,"words_used":0,"forced":["KS","7H"],"staked":2000}', 2000, NULL, 0, NULL, 1160, '2026-12-25 07:50:50.208873+00', '2026-12-25 07:50:50.2389+00', '2026-12-26 07:50:50.2389+00', '2026-12-26 07:50:50.2389+00');
INSERT INTO game.rounds VALUES ('0663709529b54a51098ddf232b95b6c5', 'long-standing', 'CHIP', 'grid21', '\x0241155459934bec95b55816aac29c8cfdeeee0d', 'd5ce4b17b8365be3a0c3f1d0f417bd30ffa87165', 'grid21', '1', '{"adjacency":"chain","min_cards":2,"max_cards":7,"levels":15,"grids_per_level":3,"points_to_clear":100,"first_level_seconds":75,"seconds_less_per_level":5,"pause":true,"prizes":[]}', '90e3085378bd224c', 86400, 0, 0, '\xe06d4840fff7db44c80f09c3206026c543bccc0a582655930b207f245becb1a6', '', 0, NULL, false, 2, 'open', 2, 1, NULL, '{"state":{"stake":0,"level":1,"grid_number":1,"grid":["4S","8H","7D","3C","TH","QH","2S","JS","3S","6S","7S","8C","6C","2C","8S","4C"],"hands_total":45,"found":[],"phase":"paused","clock_ms":74621,"started_at_ms":1798185050289,"level_points":0,"level_result":null,"levels_cleared":0,"score":0},"state_version":1,"words_used":16,"forced":[],"staked":0}', 0, NULL, 0, NULL, 1119, '2026-12-25 07:50:50.289482+00', '2026-12-25 07:50:50.668165+00', '2026-12-26 07:50:50.668165+00', '2026-12-26 07:50:50.668165+00');
INSERT INTO game.seats VALUES ('long-standing', 'CHIP', 'parlour-easy', 2, '\x3250122cf4ae2fcf9b62a51f0da5aa4d08ab06a39b431f58a1690a5b649ecc4d', '\x9776ecd73756586639431cdd7ffb97d1220d1118d76055f0fa37952203b55800', '{"carry":["5S","6S","4S","8S","9S","TS","JS","QS","KS","AH","2H","3H","4H","5H","6H","7H","8H","9H","TH","JH","QH","KH","AD","3S","3D","4D","5D","6D","7D","8D","9D","TD","JD","QD","KD","2S","2C","3C","4C","5C","6C","AS","8C","9C","TC","JC","QC","KC"],"client_seed":"","words_used":4,"rounds_dealt":1,"rules_hash":"97e4f333d9f63065","state_version":1}', 1000, NULL);
INSERT INTO game.seats VALUES ('long-standing', 'CHIP', 'club', 3, '\x77822cae24c3e4f9bd6e8cca2d63ee2f7551a885348fed9f3b68ae8772640236', '\xc8aaa8013a4777558796ec778f6c16fd75fb1fd6d8367bed7498b39c32fce9fb', NULL, 1000, NULL);
INSERT INTO game.seats VALUES ('long-standing', 'CHIP', 'grid21', 1, '\xe06d4840fff7db44c80f09c3206026c543bccc0a582655930b207f245becb1a6', '\x33351584bdb72401660fb2c7c16d9fec2ef38c5f1680abcc4d51cac7aeb71f11', NULL, NULL, NULL);
INSERT INTO game.steps VALUES ('0663709526a8d5eda32ba29cd65a98df', 1, 'start', '{}', 1798185050090, '[{"type":"card_dealt","to":"player","hand":0,"card":"3H","total":3},{"type":"card_dealt","to":"dealer","card":"5H","total":5},{"type":"card_dealt","to":"player","hand":0,"card":"7S","total":10},{"type":"card_dealt","to":"dealer","card":null}]', '{"dealer":{"cards":["5H",null],"total":5},"hands":[{"cards":["3H","7S"],"total":10,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null}', '{"hit":0,"stand":0,"double":1000}', 1000);
INSERT INTO game.steps VALUES ('0663709526a8d5eda32ba29cd65a98df', 2, 'quit', '{}', 1798185050127, '[{"type":"stood","hand":0},{"type":"hole_revealed","card":"5H","total":10},{"type":"card_dealt","to":"dealer","card":"KS","total":20},{"type":"hand_settled","hand":0,"outcome":"loss","payout":0,"rake":0}]', '{"dealer":{"cards":["5H","5H","KS"],"total":20},"hands":[{"cards":["3H","7S"],"total":10,"soft":false,"stake":1000,"outcome":"loss","payout":0,"rake":0}],"active":null,"insurance":null}', '{}', 1000);
INSERT INTO game.steps VALUES ('0663709527a66c3ff51a56524782d9b2', 1, 'start', '{}', 1798185050154, '[{"type":"card_dealt","to":"player","hand":0,"card":"7C","total":7},{"type":"card_dealt","to":"dealer","card":"AC","total":11},{"type":"card_dealt","to":"player","hand":0,"card":"2D","total":9},{"type":"card_dealt","to":"dealer","card":null}]', '{"dealer":{"cards":["AC",null],"total":11},"hands":[{"cards":["7C","2D"],"total":9,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null}', '{"hit":0,"stand":0,"double":1000}', 1000);
INSERT INTO game.steps VALUES ('0663709527a66c3ff51a56524782d9b2', 2, 'quit', '{}', 1798185050176, '[{"type":"stood","hand":0},{"type":"hole_revealed","card":"7S","total":18},{"type":"hand_settled","hand":0,"outcome":"loss","payout":0,"rake":0}]', '{"dealer":{"cards":["AC","7S"],"total":18},"hands":[{"cards":["7C","2D"],"total":9,"soft":false,"stake":1000,"outcome":"loss","payout":0,"rake":0}],"active":null,"insurance":null}', '{}', 1000);
INSERT INTO game.steps VALUES ('06637095287a696e3d288312b6a7b1ce', 1, 'start', '{}', 1798185050208, '[{"type":"card_dealt","to":"player","hand":0,"card":"8S","total":8},{"type":"card_dealt","to":"dealer","card":"6H","total":6},{"type":"card_dealt","to":"player","hand":0,"card":"8D","total":16},{"type":"card_dealt","to":"dealer","card":null}]', '{"dealer":{"cards":["6H",null],"total":6},"hands":[{"cards":["8S","8D"],"total":16,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null}', '{"hit":0,"stand":0,"double":1000,"split":1000}', 1000);
INSERT INTO game.steps VALUES ('06637095287a696e3d288312b6a7b1ce', 2, 'split', '{}', 1798185050238, '[{"type":"split","hand":0,"stake":1000,"total":8},{"type":"card_dealt","to":"player","hand":0,"card":"3C","total":11},{"type":"card_dealt","to":"player","hand":1,"card":"9D","total":17}]', '{"dealer":{"cards":["6H",null],"total":6},"hands":[{"cards":["8S","3C"],"total":11,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0},{"cards":["8D","9D"],"total":17,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null}', '{"hit":0,"stand":0,"double":1000}', 2000);
INSERT INTO game.steps VALUES ('0663709529b54a51098ddf232b95b6c5', 1, 'start', '{}', 1798185050289, '[{"type":"grid_dealt","level":1,"grid_number":1,"grid":["4S","8H","7D","3C","TH","QH","2S","JS","3S","6S","7S","8C","6C","2C","8S","4C"]}]', '{"phase":"playing","grid":["4S","8H","7D","3C","TH","QH","2S","JS","3S","6S","7S","8C","6C","2C","8S","4C"],"level":1,"grid_number":1,"grid_ms":75000,"remaining_ms":75000,"paused":false,"found":[],"hands_found":0,"hands_total":45,"missed":null,"level_points":0,"level_result":null,"levels_cleared":0,"score":0,"pays":0,"points_to_clear":100,"adjacency":"chain","min_cards":2,"max_cards":7}', '{"claim":0,"pause":0,"end":0,"next":0}', 0);
INSERT INTO game.steps VALUES ('0663709529b54a51098ddf232b95b6c5', 2, 'pause', '{}', 1798185050668, '[{"type":"paused"}]', '{"phase":"paused","grid":null,"level":1,"grid_number":1,"grid_ms":75000,"remaining_ms":74621,"paused":true,"found":[],"hands_found":0,"hands_total":45,"missed":null,"level_points":0,"level_result":null,"levels_cleared":0,"score":0,"pays":0,"points_to_clear":100,"adjacency":"chain","min_cards":2,"max_cards":7}', '{"resume":0,"end":0,"next":0}', 0);
INSERT INTO game.table_returns VALUES ('97e4f333d9f63065', NULL, '{"rtp":1.0136588383722678,"strategy":"optimal","method":"exact","note":"The deck lasts here, and this figure is for its first round. Later ones differ.","upper_bound":null,"by_strategy":{"stick-on:14":0.9341631409501845,"stick-on:15":0.9596219680660488,"stick-on:16":0.9823997969219135,"stick-on:17":0.9831669485430801,"stick-on:18":0.9358396408627145,"stick-on:19":0.835747372298209,"stick-on:20":0.6720444266122764}}');
INSERT INTO game.table_returns VALUES ('86f302eb844eaa58', 0.9696575990876698, '{"rtp":0.9696575990876698,"strategy":"optimal","method":"exact","note":null,"upper_bound":0.9696575990876698,"by_strategy":{"stick-on:14":0.9201470688497482,"stick-on:15":0.9254923036044572,"stick-on:16":0.9260050430310383,"stick-on:17":0.9215396991047596,"stick-on:18":0.8884839768163115,"stick-on:19":0.8007851848216865,"stick-on:20":0.6505363303658689}}');
INSERT INTO history.hours VALUES ('club', 'CHIP', '86f302eb844eaa58', false, '2026-12-25 07:00:00+00', 1, 1000, 1000, 0, 0, 1000000, 1000000, -1000000, 8000, 0.9696575990876698, 0.9696575990876698);
INSERT INTO history.hours VALUES ('parlour-easy', 'CHIP', '97e4f333d9f63065', false, '2026-12-25 07:00:00+00', 1, 1000, 1000, 0, 0, 1000000, 1000000, -1000000, 4000, 1.0136588383722678, NULL);
INSERT INTO history.migrations VALUES (1, '2026-12-25 07:50:40.301899+00');
INSERT INTO history.rounds VALUES ('0663709526a8d5eda32ba29cd65a98df', 'long-standing', 'CHIP', 'club', 'blackjack', '1', '{"decks":6,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"rank","max_hands":4,"split_aces":"one_card","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":5}', '86f302eb844eaa58', 'settled', false, 1000, 8000, 1000, 0, 0, NULL, '13cb55a1c794945e44bf35247cccf9e3df618d4ba231ff8c5d547bd021f3b9b1', '', 0.9696575990876698, 0.9696575990876698, '2026-12-25 07:50:50.089685+00', '2026-12-25 07:50:50.12766+00', '[{"step":1,"action":"start","args":{},"at_ms":1798185050090,"events":[{"type":"card_dealt","to":"player","hand":0,"card":"3H","total":3},{"type":"card_dealt","to":"dealer","card":"5H","total":5},{"type":"card_dealt","to":"player","hand":0,"card":"7S","total":10},{"type":"card_dealt","to":"dealer","card":null}],"view":{"dealer":{"cards":["5H",null],"total":5},"hands":[{"cards":["3H","7S"],"total":10,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null},"staked":1000},{"step":2,"action":"quit","args":{},"at_ms":1798185050127,"events":[{"type":"stood","hand":0},{"type":"hole_revealed","card":"5H","total":10},{"type":"card_dealt","to":"dealer","card":"KS","total":20},{"type":"hand_settled","hand":0,"outcome":"loss","payout":0,"rake":0}],"view":{"dealer":{"cards":["5H","5H","KS"],"total":20},"hands":[{"cards":["3H","7S"],"total":10,"soft":false,"stake":1000,"outcome":"loss","payout":0,"rake":0}],"active":null,"insurance":null},"staked":1000}]');
INSERT INTO history.rounds VALUES ('0663709527a66c3ff51a56524782d9b2', 'long-standing', 'CHIP', 'parlour-easy', 'blackjack', '1', '{"decks":1,"shuffle":"when_low","dealer_stands_on":16,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"value","max_hands":2,"split_aces":"play","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":0}', '97e4f333d9f63065', 'settled', false, 1000, 4000, 1000, 0, 0, NULL, 'e49157d48c1002c882f13d1b7f4d69ebcb8f87ebcccebf1ee98ed060335ca353', '', 1.0136588383722678, NULL, '2026-12-25 07:50:50.154604+00', '2026-12-25 07:50:50.176658+00', '[{"step":1,"action":"start","args":{},"at_ms":1798185050154,"events":[{"type":"card_dealt","to":"player","hand":0,"card":"7C","total":7},{"type":"card_dealt","to":"dealer","card":"AC","total":11},{"type":"card_dealt","to":"player","hand":0,"card":"2D","total":9},{"type":"card_dealt","to":"dealer","card":null}],"view":{"dealer":{"cards":["AC",null],"total":11},"hands":[{"cards":["7C","2D"],"total":9,"soft":false,"stake":1000,"outcome":null,"payout":null,"rake":0}],"active":0,"insurance":null},"staked":1000},{"step":2,"action":"quit","args":{},"at_ms":1798185050176,"events":[{"type":"stood","hand":0},{"type":"hole_revealed","card":"7S","total":18},{"type":"hand_settled","hand":0,"outcome":"loss","payout":0,"rake":0}],"view":{"dealer":{"cards":["AC","7S"],"total":18},"hands":[{"cards":["7C","2D"],"total":9,"soft":false,"stake":1000,"outcome":"loss","payout":0,"rake":0}],"active":null,"insurance":null},"staked":1000}]');
INSERT INTO sim.jobs OVERRIDING SYSTEM VALUE VALUES (1, '7d792fed0883', 'done', '{"table":"club","rules":{},"strategy":"basic","sweep":{},"rounds":1000,"seed":1}', '{"{\"table\":\"club\",\"title\":\"Club\",\"game\":\"blackjack\",\"game_version\":\"1\",\"rules\":{\"decks\":6,\"shuffle\":\"every_round\",\"dealer_stands_on\":17,\"dealer_hits_soft_17\":false,\"double\":\"any\",\"double_after_split\":true,\"split_by\":\"rank\",\"max_hands\":4,\"split_aces\":\"one_card\",\"surrender\":false,\"insurance\":false,\"blackjack_pays\":\"3:2\",\"rake_percent\":5},\"strategy\":{\"name\":\"basic\",\"csv\":null},\"stake\":1000000,\"rounds\":1000,\"seed\":1,\"variant\":{}}"}', 1000, 1000, 0.9401, '{"table":"club","title":"Club","game":"blackjack","game_version":"1","version":"1.0.0","rules":{"decks":6,"shuffle":"every_round","dealer_stands_on":17,"dealer_hits_soft_17":false,"double":"any","double_after_split":true,"split_by":"rank","max_hands":4,"split_aces":"one_card","surrender":false,"insurance":false,"blackjack_pays":"3:2","rake_percent":5},"variant":{},"strategy":"basic","seed":1,"rounds":1000,"stake":1000000,"method":"kernel","seconds":0.005112,"rtp":0.9401,"ci95":[0.8705045353875243,1.0096954646124758],"std_dev":1.122878709655053,"rtp_per_total_staked":0.9474561403508772,"ci95_per_total_staked":[0.8863056311619503,1.008606649539804],"exact":{"rtp":0.9696357627070765,"std_dev":1.1155464315654597,"note":null},"rake":0.0259,"largest_exposure":{"staked":4.0,"payout":5.85,"player_win":2.85,"player_loss":3.0},"rates":{"win":0.422,"push":0.08,"loss":0.498,"double":0.114,"natural":0.037,"split":0.022},"notes":[],"net_results":[{"low":-3.0,"high":-3.0,"rounds":3},{"low":-2.0,"high":-2.0,"rounds":44},{"low":-1.05,"high":-1.05,"rounds":1},{"low":-1.0,"high":-1.0,"rounds":446},{"low":-0.1,"high":-0.1,"rounds":1},{"low":-0.05,"high":-0.05,"rounds":3},{"low":0.0,"high":0.0,"rounds":80},{"low":0.9,"high":0.9,"rounds":2},{"low":0.95,"high":0.95,"rounds":316},{"low":1.425,"high":1.425,"rounds":34},{"low":1.9,"high":1.9,"rounds":69},{"low":2.85,"high":2.85,"rounds":1}],"marks":{"double":{"mean":0.114,"std_dev":0.31797028965786267,"ci95":[0.09429235940496142,0.1337076405950386],"min":0,"max":1,"percentiles":{"5":0,"25":0,"50":0,"75":0,"95":1},"histogram":[{"low":0,"high":0,"rounds":886},{"low":1,"high":1,"rounds":114}]},"natural":{"mean":0.037,"std_dev":0.1888562063228706,"ci95":[0.025294786150119944,0.04870521384988005],"min":0,"max":1,"percentiles":{"5":0,"25":0,"50":0,"75":0,"95":0},"histogram":[{"low":0,"high":0,"rounds":963},{"low":1,"high":1,"rounds":37}]},"split":{"mean":0.022,"std_dev":0.1467567291047928,"ci95":[0.012904090834358315,0.031095909165641682],"min":0,"max":1,"percentiles":{"5":0,"25":0,"50":0,"75":0,"95":0},"histogram":[{"low":0,"high":0,"rounds":978},{"low":1,"high":1,"rounds":22}]}},"convergence":[{"rounds":1000,"mean":0.9401,"ci95":[0.8705045353875243,1.0096954646124758]}],"chart":{"header":["Hand","2","3","4","5","6","7","8","9","10","A"],"rows":[["Hard 5","H","H","H","H","H","H","H","H","H","H"],["Hard 6","H","H","H","H","H","H","H","H","H","H"],["Hard 7","H","H","H","H","H","H","H","H","H","H"],["Hard 8","H","H","H","H","H","H","H","H","H","H"],["Hard 9","H","Dh","Dh","Dh","Dh","H","H","H","H","H"],["Hard 10","Dh","Dh","Dh","Dh","Dh","Dh","Dh","Dh","H","H"],["Hard 11","Dh","Dh","Dh","Dh","Dh","Dh","Dh","Dh","Dh","H"],["Hard 12","H","H","S","S","S","H","H","H","H","H"],["Hard 13","S","S","S","S","S","H","H","H","H","H"],["Hard 14","S","S","S","S","S","H","H","H","H","H"],["Hard 15","S","S","S","S","S","H","H","H","H","H"],["Hard 16","S","S","S","S","S","H","H","H","H","H"],["Hard 17","S","S","S","S","S","S","S","S","S","S"],["Hard 18","S","S","S","S","S","S","S","S","S","S"],["Hard 19","S","S","S","S","S","S","S","S","S","S"],["Hard 20","S","S","S","S","S","S","S","S","S","S"],["Soft 13","H","H","H","H","Dh","H","H","H","H","H"],["Soft 14","H","H","H","H","Dh","H","H","H","H","H"],["Soft 15","H","H","H","Dh","Dh","H","H","H","H","H"],["Soft 16","H","H","H","Dh","Dh","H","H","H","H","H"],["Soft 17","H","Dh","Dh","Dh","Dh","H","H","H","H","H"],["Soft 18","S","Ds","Ds","Ds","Ds","S","S","H","H","H"],["Soft 19","S","S","S","S","S","S","S","S","S","S"],["Soft 20","S","S","S","S","S","S","S","S","S","S"],["Pair 2","P","P","P","P","P","P","H","H","H","H"],["Pair 3","H","P","P","P","P","P","H","H","H","H"],["Pair 4","H","H","H","H","H","H","H","H","H","H"],["Pair 5","Dh","Dh","Dh","Dh","Dh","Dh","Dh","Dh","H","H"],["Pair 6","P","P","P","P","P","H","H","H","H","H"],["Pair 7","P","P","P","P","P","P","H","H","H","H"],["Pair 8","P","P","P","P","P","P","P","P","P","P"],["Pair 9","P","P","P","P","P","S","P","P","S","S"],["Pair 10","S","S","S","S","S","S","S","S","S","S"],["Pair A","P","P","P","P","P","P","P","P","P","P"]],"legend":{"H":"Hit","S":"Stand","Dh":"Double if allowed, otherwise hit","Ds":"Double if allowed, otherwise stand","P":"Split if allowed, otherwise play the total"},"note":null}}', NULL, '2026-12-25 07:50:51.745001+00', '2026-12-25 07:50:52.036723+00', '2026-12-25 07:50:58.200366+00', '2026-12-25 07:50:58.197735+00', '2026-12-25 07:50:58.209406+00');
INSERT INTO sim.migrations VALUES (1, '2026-12-25 07:50:40.362291+00');
INSERT INTO wallet.accounts OVERRIDING SYSTEM VALUE VALUES (3, 'long-standing', 'CHIP', 'rake', 0);
INSERT INTO wallet.accounts OVERRIDING SYSTEM VALUE VALUES (4, 'long-standing', 'CHIP', 'cashier', -100000);
INSERT INTO wallet.accounts OVERRIDING SYSTEM VALUE VALUES (1, 'long-standing', 'CHIP', 'player', 96000);
INSERT INTO wallet.accounts OVERRIDING SYSTEM VALUE VALUES (2, 'long-standing', 'CHIP', 'house', 4000);
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (1, 1, 1, false, 100000, 100000, '2026-12-25 07:50:50.058839+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (2, 4, 1, false, -100000, -100000, '2026-12-25 07:50:50.058839+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (3, 1, 2, false, -1000, 99000, '2026-12-25 07:50:50.105218+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (4, 2, 2, false, 1000, 1000, '2026-12-25 07:50:50.105218+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (5, 1, 3, false, -1000, 98000, '2026-12-25 07:50:50.163003+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (6, 2, 3, false, 1000, 2000, '2026-12-25 07:50:50.163003+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (7, 1, 4, false, -1000, 97000, '2026-12-25 07:50:50.220193+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (8, 2, 4, false, 1000, 3000, '2026-12-25 07:50:50.220193+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (9, 1, 5, false, -1000, 96000, '2026-12-25 07:50:50.261781+00');
INSERT INTO wallet.entries OVERRIDING SYSTEM VALUE VALUES (10, 2, 5, false, 1000, 4000, '2026-12-25 07:50:50.261781+00');
INSERT INTO wallet.migrations VALUES (1, '2026-12-25 07:50:40.09192+00');
INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE VALUES (1, 'operator', 'cf1aed71ac346e80', 'long-standing', 'CHIP', 'deposit', 100000, 0, NULL, 'accepted', 100000, '2026-12-25 07:50:50.058839+00');
INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE VALUES (2, 'service', '0663709526a8d5eda32ba29cd65a98df:stake:1', 'long-standing', 'CHIP', 'stake', 1000, 0, '0663709526a8d5eda32ba29cd65a98df', 'accepted', 99000, '2026-12-25 07:50:50.105218+00');
INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE VALUES (3, 'service', '0663709527a66c3ff51a56524782d9b2:stake:1', 'long-standing', 'CHIP', 'stake', 1000, 0, '0663709527a66c3ff51a56524782d9b2', 'accepted', 98000, '2026-12-25 07:50:50.163003+00');
INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE VALUES (4, 'service', '06637095287a696e3d288312b6a7b1ce:stake:1', 'long-standing', 'CHIP', 'stake', 1000, 0, '06637095287a696e3d288312b6a7b1ce', 'accepted', 97000, '2026-12-25 07:50:50.220193+00');
INSERT INTO wallet.transactions OVERRIDING SYSTEM VALUE VALUES (5, 'service', '06637095287a696e3d288312b6a7b1ce:stake:2', 'long-standing', 'CHIP', 'stake', 1000, 0, '06637095287a696e3d288312b6a7b1ce', 'accepted', 96000, '2026-12-25 07:50:50.261781+00');
SELECT pg_catalog.setval('game.audit_id_seq', 1, true);
SELECT pg_catalog.setval('game.reconciliations_id_seq', 1, false);
SELECT pg_catalog.setval('sim.jobs_number_seq', 1, true);
SELECT pg_catalog.setval('wallet.accounts_id_seq', 4, true);
SELECT pg_catalog.setval('wallet.entries_id_seq', 10, true);
SELECT pg_catalog.setval('wallet.transactions_number_seq', 5, true);
ALTER TABLE ONLY game.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);
ALTER TABLE ONLY game.closures
    ADD CONSTRAINT closures_pkey PRIMARY KEY (table_id);
ALTER TABLE ONLY game.demo_signups
    ADD CONSTRAINT demo_signups_pkey PRIMARY KEY (address);
ALTER TABLE ONLY game.exclusions
    ADD CONSTRAINT exclusions_pkey PRIMARY KEY (player_id);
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
ALTER TABLE ONLY game.shares
    ADD CONSTRAINT shares_pkey PRIMARY KEY (id);
ALTER TABLE ONLY game.shares
    ADD CONSTRAINT shares_round_id_key UNIQUE (round_id);
ALTER TABLE ONLY game.steps
    ADD CONSTRAINT steps_pkey PRIMARY KEY (round_id, step);
ALTER TABLE ONLY game.table_returns
    ADD CONSTRAINT table_returns_pkey PRIMARY KEY (rules_hash);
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
CREATE UNIQUE INDEX one_open_round_a_seat ON game.rounds USING btree (player_id, currency, table_id) WHERE (status = ANY (ARRAY['pending'::text, 'open'::text]));
CREATE UNIQUE INDEX one_runs_at_a_time ON game.reconciliations USING btree (status) WHERE (status = 'running'::text);
CREATE INDEX outbox_due_at_idx ON game.outbox USING btree (due_at);
CREATE INDEX rounds_player_id_currency_id_idx ON game.rounds USING btree (player_id, currency, id);
CREATE INDEX rounds_status_id_idx ON game.rounds USING btree (status, id) WHERE (status = ANY (ARRAY['pending'::text, 'settling'::text, 'void'::text]));
CREATE INDEX rounds_wake_at_idx ON game.rounds USING btree (wake_at) WHERE (wake_at IS NOT NULL);
CREATE INDEX hours_hour_idx ON history.hours USING btree (hour);
CREATE INDEX rounds_finished_at_id_idx ON history.rounds USING btree (finished_at, id);
CREATE INDEX rounds_player_id_finished_at_id_idx ON history.rounds USING btree (player_id, finished_at, id);
CREATE INDEX rounds_table_finished_at_id_idx ON history.rounds USING btree ("table", finished_at, id);
CREATE INDEX open_pieces ON sim.pieces USING btree (job, run, kind, chunk) WHERE (output IS NULL);
CREATE INDEX unfinished_jobs ON sim.jobs USING btree (number) WHERE (finished_at IS NULL);
CREATE INDEX entries_account_id_id_idx ON wallet.entries USING btree (account_id, id);
CREATE INDEX entries_transaction_idx ON wallet.entries USING btree (transaction);
CREATE INDEX transactions_round_id_idx ON wallet.transactions USING btree (round_id) WHERE (round_id IS NOT NULL);
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON game.audit FOR EACH STATEMENT EXECUTE FUNCTION game.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON game.steps FOR EACH STATEMENT EXECUTE FUNCTION game.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON history.rounds FOR EACH STATEMENT EXECUTE FUNCTION history.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON wallet.entries FOR EACH STATEMENT EXECUTE FUNCTION wallet.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON wallet.rollbacks FOR EACH STATEMENT EXECUTE FUNCTION wallet.refuse_change();
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON wallet.transactions FOR EACH STATEMENT EXECUTE FUNCTION wallet.refuse_change();
ALTER TABLE ONLY sim.pieces
    ADD CONSTRAINT pieces_job_fkey FOREIGN KEY (job) REFERENCES sim.jobs(number);
ALTER TABLE ONLY wallet.entries
    ADD CONSTRAINT entries_account_id_fkey FOREIGN KEY (account_id) REFERENCES wallet.accounts(id);
ALTER TABLE ONLY wallet.entries
    ADD CONSTRAINT entries_transaction_fkey FOREIGN KEY (transaction) REFERENCES wallet.transactions(number);
