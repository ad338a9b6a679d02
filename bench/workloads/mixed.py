"""About a second of varied work for the interpreter. The argument is the number of rounds."""

import collections
import json
import re
import sys


def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def one_round() -> None:
    table = {f"key{i}": [i, i / 7, str(i) * 3] for i in range(10000)}
    text = json.dumps(table)
    words = collections.Counter(re.findall(r"[a-z]+\d\d", text))
    sorted(json.loads(text).items(), key=lambda item: (words[item[0][:5]], item[1][2]))
    fibonacci(23)


for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 40):
    one_round()
