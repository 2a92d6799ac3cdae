"""What `upcard rtp`, `upcard sim` and `upcard jobs` share."""
