"""The engines that sum e^−E over all assignments, for an energy whose tables hold exact `Log`s."""
