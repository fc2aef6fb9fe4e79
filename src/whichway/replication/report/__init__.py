"""A study's tables and figures, and the measures behind them. Nothing here fits anything."""
