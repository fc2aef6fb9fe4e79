"""`graph`: the direct causes in a whole table."""
