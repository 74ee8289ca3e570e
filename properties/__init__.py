"""The papers' claims. Each is stated once, and `lpsbm.verify` samples it, exhausts it and proves it."""
