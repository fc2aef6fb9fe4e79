"""Each design changes the outcome, the weights, what is held fixed, or the rows of the average."""
