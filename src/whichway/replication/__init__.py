"""What only the workflow needs: benchmarks, studies, the papers' tables, and training."""
