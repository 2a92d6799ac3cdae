ALTER TABLE game.rounds
    ADD wallet text,
    ADD session_id text,
    ADD bets json,
    ADD spots json,
    ADD results json,
    ADD transactions json,
    ADD rollbacks_owed json,
    ADD voiding boolean,
    ADD fenced boolean,
    ADD operator_wake_at timestamptz,
    SET (fillfactor = 85);
CREATE INDEX ON game.rounds (player_id, currency, table_id, id);
CREATE INDEX ON game.rounds (operator_wake_at) WHERE operator_wake_at IS NOT NULL;

ALTER TABLE game.outbox ADD fenced_due_at timestamptz;
CREATE INDEX outbox_by_due ON game.outbox (least(due_at, fenced_due_at));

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

CREATE FUNCTION game.is_restricted(player text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN EXISTS (SELECT FROM game.exclusions WHERE player_id = player)
        OR EXISTS (SELECT FROM game.limits WHERE player_id = player);
END $$;
