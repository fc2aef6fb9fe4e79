"""What the search does differently for a panel or a series."""
