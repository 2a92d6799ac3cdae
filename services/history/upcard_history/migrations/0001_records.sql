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
    steps        json    NOT NULL
);
CREATE INDEX ON history.rounds (finished_at, id);
CREATE INDEX ON history.rounds (player_id, finished_at, id);
CREATE INDEX ON history.rounds ("table", finished_at, id);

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
    PRIMARY KEY ("table", currency, rules_hash, forced, hour)
) WITH (fillfactor = 70);
CREATE INDEX ON history.hours (hour);

CREATE FUNCTION history.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'history.% is append-only', TG_TABLE_NAME;
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON history.rounds
    EXECUTE FUNCTION history.refuse_change();
