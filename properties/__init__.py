"""The claims of both papers, as properties."""
