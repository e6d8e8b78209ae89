"""The same two models under sentence-transformers: embed the question, take the nearest eight, rerank them."""

import json
import re
import sys
import time
from pathlib import Path

from sentence_transformers import CrossEncoder, SentenceTransformer

TOP = 8


def main(embedder: str, reranker: str, passages: list[str], questions: list[str]) -> dict[str, object]:
    encoder, ranker = SentenceTransformer(embedder, device="cpu"), CrossEncoder(reranker, device="cpu")
    vectors = encoder.encode(passages, normalize_embeddings=True, convert_to_tensor=True)
    seconds = []
    for question in [questions[-1], *questions]:
        began = time.monotonic()
        nearest = (vectors @ encoder.encode(question, convert_to_tensor=True)).topk(TOP).indices
        ranker.predict([(question, passages[n]) for n in nearest.tolist()])
        seconds.append(time.monotonic() - began)
    kilobytes = re.findall(r"^Pss: +(\d+)", Path("/proc/self/smaps_rollup").read_text(), re.M)[0]
    return {"seconds": seconds[1:], "memory": int(kilobytes) * 1024}


if __name__ == "__main__":
    print(json.dumps(main(**json.load(sys.stdin))))
