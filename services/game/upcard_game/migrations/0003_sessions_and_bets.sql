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

CREATE INDEX ON game.seats (lower(player_id));
CREATE INDEX ON game.sessions (lower(player_id));
CREATE INDEX ON game.audit (lower(subject), id);
CREATE INDEX ON game.audit (subject) WHERE action = 'void';
