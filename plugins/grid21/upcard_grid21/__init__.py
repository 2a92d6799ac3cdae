"""Grid 21: find totals of 21 against the clock."""
