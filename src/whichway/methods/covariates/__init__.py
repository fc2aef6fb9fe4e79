"""What the methods share when a pair has covariates."""
