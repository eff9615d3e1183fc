"""What a user would write in place of `keyjury extract --methods tfidf`. It reads documents and prints keyphrases."""

import json
import sys

from benchmarks.peer_extractors import scikit_learn

if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        texts = [json.loads(line)["text"] for line in file]
    for number, phrases in enumerate(scikit_learn(texts), 1):
        print(json.dumps({"id": number, "keyphrases": phrases}))
