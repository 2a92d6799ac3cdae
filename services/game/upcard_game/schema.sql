-- The game service's current schema. `migrations/` leads to it, and a test holds the two equal.

-- A player's place at a table, in one currency. `server_seed` deals the open round, or the next
-- one. A seed is retired, and may be shown, exactly when no seat holds it any more.
CREATE TABLE game.seats (
    player_id   text   NOT NULL,
    currency    text   NOT NULL,
    table_id    text   NOT NULL,
    revision    bigint NOT NULL DEFAULT 0,
    server_seed bytea  NOT NULL,
    next_seed   bytea  NOT NULL,
    deck        json,
    last_stake  bigint,
    best_score  bigint,
    PRIMARY KEY (player_id, currency, table_id)
) WITH (fillfactor = 70);
CREATE INDEX ON game.seats (lower(player_id));

CREATE TABLE game.rounds (
    id              text    COLLATE "C" PRIMARY KEY,
    player_id       text    NOT NULL,
    currency        text    NOT NULL,
    table_id        text    NOT NULL,
    request_hash    bytea   NOT NULL,
    -- A digest of the player, the currency and their Idempotency-Key.
    request_key     text    COLLATE "C" UNIQUE,
    -- The terms that the round began with. They hold to its end, whatever is deployed since.
    game            text    NOT NULL,
    game_version    text    NOT NULL,
    rules           json    NOT NULL,
    rules_hash      text    NOT NULL,
    timeout_seconds integer NOT NULL,
    stake           bigint  NOT NULL,
    max_staked      bigint  NOT NULL,
    server_seed     bytea   NOT NULL,
    client_seed     text    NOT NULL,
    earlier_rounds  integer NOT NULL,
    forced_deck     json,
    ends_seed       boolean NOT NULL,
    -- Where it stands. Every change is a compare-and-set on `revision`.
    revision        integer NOT NULL,
    status          text    NOT NULL
        CHECK (status IN ('pending', 'open', 'settling', 'settled', 'void')),
    step            integer NOT NULL,
    attempt         integer NOT NULL,
    intent          json    CHECK ((intent IS NOT NULL) = (status = 'pending')),
    position        json,
    staked          bigint  NOT NULL,
    payout          bigint,
    rake            bigint  NOT NULL,
    score           bigint,
    record_bytes    bigint  NOT NULL,
    created_at      timestamptz NOT NULL,
    moved_at        timestamptz NOT NULL,
    deadline_at     timestamptz,
    -- When the recovery loop should next look at it. Null once nothing is left to do.
    wake_at         timestamptz,
    -- Release 1.0.0 writes null to all the rest. A null wallet is the bundled ledger.
    wallet          text,
    session_id      text,
    bets            json,
    spots           json,
    results         json,
    transactions    json,
    rollbacks_owed  json,
    voiding         boolean,
    -- These two keep a 1.0.0 replica off the round: see `_fenced` in rounds/store.py.
    fenced          boolean,
    operator_wake_at timestamptz
) WITH (fillfactor = 85);
CREATE UNIQUE INDEX one_open_round_a_seat ON game.rounds (player_id, currency, table_id)
    WHERE status IN ('pending', 'open');
CREATE INDEX ON game.rounds (player_id, currency, id);
CREATE INDEX ON game.rounds (player_id, currency, table_id, id);
CREATE INDEX ON game.rounds (operator_wake_at) WHERE operator_wake_at IS NOT NULL;
CREATE INDEX ON game.rounds (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX ON game.rounds (status, id) WHERE status IN ('pending', 'settling', 'void');

CREATE TABLE game.steps (
    round_id text    COLLATE "C" NOT NULL,
    step     integer NOT NULL,
    action   text    NOT NULL,
    args     json    NOT NULL,
    at_ms    bigint  NOT NULL,
    events   json    NOT NULL,
    view     json    NOT NULL,
    offers   json    NOT NULL,
    staked   bigint  NOT NULL,
    PRIMARY KEY (round_id, step)
);

-- Finished rounds that history has not yet confirmed.
CREATE TABLE game.outbox (
    round_id   text   COLLATE "C" PRIMARY KEY,
    bytes      bigint NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    due_at     timestamptz NOT NULL DEFAULT now(),
    rejection  text,
    -- For a record that a 1.0.0 replica would send without its new fields. `due_at` is then never.
    fenced_due_at timestamptz
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);
CREATE INDEX ON game.outbox (due_at);
CREATE INDEX outbox_by_due ON game.outbox (least(due_at, fenced_due_at));

CREATE TABLE game.table_returns (
    rules_hash  text PRIMARY KEY,
    -- The most that any way of playing returns. Null if that is not known.
    ceiling_rtp float8,
    advertised  json NOT NULL
);

-- A finished round that its player has made public. The id is random, and is all that a link holds.
CREATE TABLE game.shares (
    id         text COLLATE "C" PRIMARY KEY,
    round_id   text COLLATE "C" NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now()
);

-- Kept for good, since a call to the operator's wallet may be owed long after its session.
CREATE TABLE game.sessions (
    id            text COLLATE "C" PRIMARY KEY,
    player_id     text NOT NULL,
    currency      text NOT NULL,
    operator_text text,
    profile       text NOT NULL,
    lobby_url     text,
    started_at    timestamptz NOT NULL,
    expires_at    timestamptz NOT NULL,
    ended_at      timestamptz
);
CREATE INDEX ON game.sessions (player_id) WHERE ended_at IS NULL;
CREATE INDEX ON game.sessions (lower(player_id));

CREATE TABLE game.demo_signups (
    address text        PRIMARY KEY,
    since   timestamptz NOT NULL,
    count   integer     NOT NULL
);

-- The operator's controls. The table id '*' stands for all play.
CREATE TABLE game.closures (table_id text PRIMARY KEY);

CREATE TABLE game.exclusions (
    player_id text PRIMARY KEY,
    until     timestamptz
);

-- A null amount is no limit. `next_amount` takes the place of `amount` at `next_at`.
CREATE TABLE game.limits (
    player_id   text NOT NULL,
    currency    text NOT NULL,
    kind        text NOT NULL CHECK (kind IN ('daily_stake', 'daily_loss')),
    amount      bigint,
    next_amount bigint,
    next_at     timestamptz,
    PRIMARY KEY (player_id, currency, kind)
);

CREATE FUNCTION game.is_restricted(player text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM game.exclusions WHERE player_id = player)
        OR EXISTS (SELECT FROM game.limits WHERE player_id = player);
END $$;

CREATE TABLE game.audit (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at      timestamptz NOT NULL,
    actor   text NOT NULL,
    by      text,
    action  text NOT NULL,
    subject text NOT NULL,
    reason  text NOT NULL,
    details json NOT NULL
);
CREATE INDEX ON game.audit (lower(subject), id);
CREATE INDEX ON game.audit (subject) WHERE action = 'void';

-- Named keys. A key is shown once, when it is made, and only its SHA-256 is kept.
CREATE TABLE game.keys (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name         text  NOT NULL,
    role         text  NOT NULL,
    digest       bytea NOT NULL UNIQUE,
    created_at   timestamptz NOT NULL,
    last_used_at timestamptz,
    revoked_at   timestamptz
);

-- What became of each deposit and withdrawal. `request` equals its audit entry's details.
CREATE TABLE game.cash_requests (
    request jsonb PRIMARY KEY,
    outcome text  NOT NULL
);
CREATE INDEX ON game.cash_requests ((request ->> 'player_id')) WHERE outcome = 'unknown';

-- Each table as the latest replica to start had it, so that the next can audit what has changed.
CREATE TABLE game.table_terms (
    table_id text PRIMARY KEY,
    terms    json NOT NULL
);

CREATE TABLE game.reconciliations (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    status     text NOT NULL CHECK (status IN ('running', 'done', 'failed')),
    started_at timestamptz NOT NULL DEFAULT now(),
    updated_at timestamptz NOT NULL DEFAULT now(),
    findings   json NOT NULL
);
CREATE UNIQUE INDEX one_runs_at_a_time ON game.reconciliations (status) WHERE status = 'running';

CREATE FUNCTION game.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'game.% is append-only', TG_TABLE_NAME;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON game.steps
    EXECUTE FUNCTION game.refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON game.audit
    EXECUTE FUNCTION game.refuse_change();
