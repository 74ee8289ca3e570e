"""Every limit on input and memory, in one place."""

MAX_NODES = 20_000_000
MAX_CLASSES = 1_000
MAX_DIGITS = 4_000
"""Of one number, its exponent included, and of the common denominator of a graph's weights."""
MAX_CELLS = 200_000_000
"""Of a problem's tables: nodes × classes, or distinct weights × classes²."""
MEMORY = 2 * 2**30
"""Bytes that a tuned engine may spend on its tables."""
LISTED_CELLS = 20_000_000
"""By default, at most this many optima × (nodes + edges) are listed."""
MAX_SOLUTIONS = 1_000
TIME_LIMIT = 60.0
MAX_FILE_BYTES = 2**30
"""Of a network file or a label file, also after it is decompressed."""
MAX_LINE_BYTES = 2**28
"""Of one problem line."""
MAX_NESTING = 100
"""Of the lists of a GML file and the elements of an XML file."""
MAX_COLUMNS = 10_000
"""Of an edge list, a matrix as text or a label file."""
MAX_EXPORTED = 2_000_000
"""Variables of an exported program: (nodes + edges) × classes²."""
