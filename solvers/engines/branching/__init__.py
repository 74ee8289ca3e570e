"""What the two branch-and-bound engines share: vector operations, a first solution, and the threads."""
