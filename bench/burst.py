"""Plants a passing burst of papers on one topic into a corpus of JSON lines."""

import gzip
import json
import random
from collections import Counter
from pathlib import Path

TOPIC_TERMS = 200
SHARE_OF_YEAR = 0.3
# So many of the burst's papers name its subject.
SHARE_WITH_SUBJECT = 0.7


def plant_burst(source: Path, target: Path, first_year: int, seed: int = 0) -> int:
    """Copies the corpus, with a burst in `first_year` and the next. Returns how many papers it adds.

    The topic is drawn from the terms that had three papers before, so most of its pairs are unlinked and
    stay so afterwards. Its terms' shares fall by Zipf's law, and its papers are as long as the real ones.
    """
    with gzip.open(source, "rt", encoding="utf-8") as lines:
        papers = [json.loads(line) for line in lines]
    chance = random.Random(seed)
    counts = Counter(term for paper in papers if paper["year"] < first_year for term in paper["terms"])
    subject, *topic = chance.sample(sorted(term for term, n in counts.items() if n >= 3), TOPIC_TERMS)
    shares = [1 / rank for rank in range(1, len(topic) + 1)]
    burst = []
    for year in (first_year, first_year + 1):
        sizes = [len(paper["terms"]) for paper in papers if paper["year"] == year and len(paper["terms"]) > 1]
        for k, size in enumerate(chance.sample(sizes, round(SHARE_OF_YEAR * len(sizes)))):
            terms = {subject} if chance.random() < SHARE_WITH_SUBJECT else set()
            while len(terms) < min(size, len(topic)):
                terms.update(chance.choices(topic, shares))
            burst.append({"id": f"burst-{year}-{k}", "year": year, "terms": sorted(terms)})
    with target.open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(paper) + "\n" for paper in papers + burst)
    return len(burst)
