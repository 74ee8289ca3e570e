"""The oracle: exact answers, whatever the engine."""
