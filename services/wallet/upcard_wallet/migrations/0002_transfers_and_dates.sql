-- Writes entries that sum to zero: `gain` to the player, any rake, and the rest to the other side.
CREATE OR REPLACE FUNCTION wallet.transfer(t wallet.transactions, gain bigint, reversal boolean)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    other text := CASE WHEN t.kind IN ('stake', 'payout') THEN 'house' ELSE 'cashier' END;
    kinds text[] := ARRAY['player', 'rake', other];
    amounts bigint[] := ARRAY[gain, t.rake, -gain - t.rake];
BEGIN
    WITH moved AS (
        UPDATE wallet.accounts SET balance = balance + amounts[array_position(kinds, kind)]
        WHERE (player_id, currency) = (t.player_id, t.currency)
          AND amounts[array_position(kinds, kind)] <> 0
        RETURNING id, amounts[array_position(kinds, kind)] AS amount, balance
    )
    INSERT INTO wallet.entries (account_id, transaction, is_reversal, amount, balance)
    SELECT id, t.number, reversal, amount, balance FROM moved;
END $$;

DROP FUNCTION wallet.post;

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
