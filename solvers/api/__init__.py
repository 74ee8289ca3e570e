"""Every task and method as a plain function, on the user's graph and in the user's names."""
