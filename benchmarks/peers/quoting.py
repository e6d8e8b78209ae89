"""Quote mode's three models under sentence-transformers: search, rerank, choose sentences and judge them."""

import json
import re
import sys
import time
from pathlib import Path
from typing import Any

from sentence_transformers import CrossEncoder, SentenceTransformer
from torch.nn import Identity

# As in assistant/evidence:
TOP, MOST_QUOTED, MOST_SENTENCES = 8, 3, 3
NEARLY_AS_RELEVANT, NEARLY_AS_GOOD = 2.5, 2.0


def main(models: dict[str, str], passages: list[dict[str, Any]], questions: list[str]) -> dict[str, object]:
    options = {"device": "cpu", "model_kwargs": {"dtype": "float32"}}  # the stored float16 is far slower on a CPU
    encoder = SentenceTransformer(models["embedder"], **options)
    ranker, judge = (CrossEncoder(models[name], **options) for name in ("reranker", "entailer"))
    vectors = encoder.encode([one["text"] for one in passages], normalize_embeddings=True, convert_to_tensor=True)

    def best(question: str, texts: list[str], most: int, behind: float) -> list[int]:
        ranked = ranker.rank(question, texts, top_k=most, activation_fn=Identity())
        return [one["corpus_id"] for one in ranked if one["score"] >= ranked[0]["score"] - behind]

    def answer(question: str) -> None:
        nearest = (vectors @ encoder.encode(question, convert_to_tensor=True)).topk(TOP).indices.tolist()
        near = best(question, [passages[n]["text"] for n in nearest], MOST_QUOTED, NEARLY_AS_RELEVANT)
        sentences = [(passages[nearest[n]]["title"], one) for n in near for one in passages[nearest[n]]["sentences"]]
        chosen = best(question, [f"{title}: {one}" for title, one in sentences], MOST_SENTENCES, NEARLY_AS_GOOD)
        title = sentences[chosen[0]][0]
        quoted = " ".join(sentences[n][1] for n in sorted(chosen) if sentences[n][0] == title)
        judge.predict([(f"{title}. {quoted}", question)])

    seconds = []
    for question in [questions[-1], *questions]:
        began = time.monotonic()
        answer(question)
        seconds.append(time.monotonic() - began)
    kilobytes = re.findall(r"^Pss: +(\d+)", Path("/proc/self/smaps_rollup").read_text(), re.M)[0]
    return {"seconds": seconds[1:], "memory": int(kilobytes) * 1024}


if __name__ == "__main__":
    print(json.dumps(main(**json.load(sys.stdin))))
