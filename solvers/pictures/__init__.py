"""Graphs and charts as SVG, for results, the command and the report."""
