"""A wrong solver of `dlp`: it puts every node in class 0."""

import json
import sys

for line in sys.stdin:
    print(json.dumps({"solutions": [[0] * json.loads(line)["nodes"]]}), flush=True)
