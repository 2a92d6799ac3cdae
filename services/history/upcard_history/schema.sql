-- History's schema as it stands. A test holds it equal to what `migrations/` builds.

CREATE TABLE history.rounds (
    id           text    COLLATE "C" PRIMARY KEY,
    player_id    text    NOT NULL,
    currency     text    NOT NULL,
    "table"      text    NOT NULL,
    game         text    NOT NULL,
    game_version text    NOT NULL,
    rules        json    NOT NULL,
    rules_hash   text    NOT NULL,
    status       text    NOT NULL,
    forced       boolean NOT NULL,
    stake        bigint  NOT NULL,
    max_staked   bigint  NOT NULL,
    staked       bigint  NOT NULL,
    payout       bigint  NOT NULL,
    rake         bigint  NOT NULL,
    score        bigint,
    commitment   text    NOT NULL,
    client_seed  text    NOT NULL,
    computed_rtp float8,
    ceiling_rtp  float8,
    created_at   timestamptz NOT NULL,
    finished_at  timestamptz NOT NULL,
    steps        json    NOT NULL,
    -- The rest are null in a record from release 1.0.0.
    session_id   text,
    wallet       text,
    transactions json,
    bets         json,
    results      json,
    spots        json
);
CREATE INDEX ON history.rounds (finished_at, id);
CREATE INDEX ON history.rounds (player_id, finished_at, id);
CREATE INDEX ON history.rounds ("table", finished_at, id);
CREATE INDEX ON history.rounds (player_id, "table", finished_at, id);

-- Sums over settled rounds, kept in the statement that stores them, so that no report scans rounds.
CREATE TABLE history.hours (
    "table"         text    NOT NULL,
    currency        text    NOT NULL,
    rules_hash      text    NOT NULL,
    forced          boolean NOT NULL,
    hour            timestamptz NOT NULL,
    rounds          bigint  NOT NULL,
    stake           numeric NOT NULL,
    staked          numeric NOT NULL,
    payout          numeric NOT NULL,
    rake            numeric NOT NULL,
    stake_squared   numeric NOT NULL,
    net_squared     numeric NOT NULL,
    net_times_stake numeric NOT NULL,
    max_staked      bigint  NOT NULL,
    computed_rtp    float8,
    ceiling_rtp     float8,
    -- What a round may return depends on its stake and its bets, so the figures are summed by stake.
    -- `rated_stake` is the part of `stake` that the two sums cover.
    rated_stake     numeric NOT NULL DEFAULT 0,
    computed_return numeric NOT NULL DEFAULT 0,
    ceiling_return  numeric NOT NULL DEFAULT 0,
    bet             text    NOT NULL DEFAULT '',
    PRIMARY KEY ("table", currency, rules_hash, forced, hour)
) WITH (fillfactor = 70);
CREATE INDEX ON history.hours (hour);

CREATE FUNCTION history.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'history.% is append-only', TG_TABLE_NAME;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON history.rounds
    EXECUTE FUNCTION history.refuse_change();

-- The same sums for each kind of bet, at tables with several spots. In `hours`, `bet` is empty.
CREATE TABLE history.bet_hours (
    LIKE history.hours INCLUDING DEFAULTS,
    PRIMARY KEY ("table", currency, rules_hash, forced, hour, bet)
) WITH (fillfactor = 70);
CREATE INDEX ON history.bet_hours (hour);

-- Rounds in the order of their commits. A trigger fills it, whichever release stores the round.
CREATE TABLE history.feed (
    position bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    round_id text COLLATE "C" NOT NULL
);

-- The lock lasts until the commit, so a reader never sees a position before all those below it.
-- It is the last that a batch takes, and so cannot deadlock.
CREATE FUNCTION history.add_to_feed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('history.feed'));
    INSERT INTO history.feed (round_id) SELECT id FROM stored ORDER BY finished_at, id;
    RETURN NULL;
END $$;

CREATE TRIGGER add_to_feed AFTER INSERT ON history.rounds REFERENCING NEW TABLE AS stored
    EXECUTE FUNCTION history.add_to_feed();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON history.feed
    EXECUTE FUNCTION history.refuse_change();
