"""Statistics that several methods and questions use: regression, tests and intervals."""
