-- All are null in a record from release 1.0.0.
ALTER TABLE history.rounds
    ADD session_id   text,
    ADD wallet       text,
    ADD transactions json,
    ADD bets         json,
    ADD results      json,
    ADD spots        json;
CREATE INDEX ON history.rounds (player_id, "table", finished_at, id);

-- What a round may return depends on its stake and its bets, so the figures are summed by stake.
-- `rated_stake` is the part of `stake` that the two sums cover.
ALTER TABLE history.hours
    ADD rated_stake     numeric NOT NULL DEFAULT 0,
    ADD computed_return numeric NOT NULL DEFAULT 0,
    ADD ceiling_return  numeric NOT NULL DEFAULT 0,
    ADD bet             text    NOT NULL DEFAULT '';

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
INSERT INTO history.feed (round_id) SELECT id FROM history.rounds ORDER BY finished_at, id;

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
