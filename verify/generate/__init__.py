"""Where cases come from: Hypothesis strategies, and a seeded generator and a shrinker of problem lines."""
