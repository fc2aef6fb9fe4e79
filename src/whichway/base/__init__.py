"""What every part shares: columns, pairs, notes, errors, and how outputs are written."""
