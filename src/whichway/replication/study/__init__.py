"""What the workflow's rules do: plan a study, fit its shards, collect the scores."""
