"""The report of a run: one offline page, with JSON, JUnit XML and Markdown beside it."""
