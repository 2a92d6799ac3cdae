-- A finished round that its player has made public. The id is random, and is all that a link holds.
CREATE TABLE game.shares (
    id         text COLLATE "C" PRIMARY KEY,
    round_id   text COLLATE "C" NOT NULL UNIQUE,
    created_at timestamptz NOT NULL DEFAULT now()
);
