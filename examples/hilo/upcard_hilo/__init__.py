"""Hi-Lo: call whether the next card is higher or lower."""
