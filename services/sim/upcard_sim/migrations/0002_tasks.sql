-- Until then the piece is taken to be running, and a second delivery of it waits.
ALTER TABLE sim.pieces ADD COLUMN running_until timestamptz NOT NULL DEFAULT '-infinity';

-- A 1.0.0 worker takes any piece whose `leased_until` has passed, and would ignore the parts of
-- an order that it does not know. So the pieces of a later job are never free for it.
CREATE FUNCTION sim.hide_from_old_workers() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT request -> 'hash' IS NOT NULL FROM sim.jobs WHERE number = NEW.job) THEN
        NEW.leased_until := 'infinity';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER hide_from_old_workers BEFORE INSERT ON sim.pieces
FOR EACH ROW EXECUTE FUNCTION sim.hide_from_old_workers();
