-- Where `p_time` falls among an account's entry ids, found by halving, which needs no index on time.
-- Ids follow the clock but for waits, so a caller allows a margin.
CREATE FUNCTION wallet.entry_id_at(p_account bigint, p_time timestamptz) RETURNS bigint
LANGUAGE plpgsql STABLE STRICT AS $$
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
