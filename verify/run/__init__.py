"""A run: its settings, its pool of workers, its results, the runner, and the history of runs."""
