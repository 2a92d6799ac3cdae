"""What the analyst's commands share."""
