"""Long runs: shards over cores or machines, the history of runs, and the cross-checks between engines."""
