"""CPU a turn: embed the question, find eight passages, stream an answer. In one process, with no HTTP server."""

import json
import sys
import time
from collections.abc import Callable

TOP = 8
Ask = Callable[[str], str]


def llama_index(url: str, passages: list[str]) -> Ask:
    from llama_index.core import VectorStoreIndex
    from llama_index.core.schema import TextNode
    from llama_index.embeddings.openai import OpenAIEmbedding
    from llama_index.llms.openai_like import OpenAILike

    embedder = OpenAIEmbedding(model_name="scripted", api_base=url)
    model = OpenAILike(model="scripted", api_base=url, is_chat_model=True, context_window=128_000)
    index = VectorStoreIndex([TextNode(text=text) for text in passages], embed_model=embedder)
    engine = index.as_query_engine(llm=model, similarity_top_k=TOP, streaming=True)
    return lambda question: "".join(engine.query(question).response_gen)


def haystack(url: str, passages: list[str]) -> Ask:
    from haystack import Document, Pipeline
    from haystack.components.builders import ChatPromptBuilder
    from haystack.components.embedders import OpenAIDocumentEmbedder, OpenAITextEmbedder
    from haystack.components.generators.chat import OpenAIChatGenerator
    from haystack.components.retrievers.in_memory import InMemoryEmbeddingRetriever
    from haystack.dataclasses import ChatMessage
    from haystack.document_stores.in_memory import InMemoryDocumentStore

    server = {"model": "scripted", "api_base_url": url}
    store = InMemoryDocumentStore()
    documents = [Document(content=text) for text in passages]
    store.write_documents(OpenAIDocumentEmbedder(**server, progress_bar=False).run(documents)["documents"])
    template = "{% for source in documents %}{{ source.content }}\n\n{% endfor %}{{ question }}"
    pipeline = Pipeline()
    pipeline.add_component("embed", OpenAITextEmbedder(**server))
    pipeline.add_component("find", InMemoryEmbeddingRetriever(store, top_k=TOP))
    pipeline.add_component("prompt", ChatPromptBuilder([ChatMessage.from_user(template)], required_variables="*"))
    pipeline.add_component("write", OpenAIChatGenerator(**server, streaming_callback=lambda chunk: None))
    pipeline.connect("embed.embedding", "find.query_embedding")
    pipeline.connect("find.documents", "prompt.documents")
    pipeline.connect("prompt.prompt", "write.messages")

    def ask(question: str) -> str:
        return pipeline.run({"embed": {"text": question}, "prompt": {"question": question}})["write"]["replies"][0].text

    return ask


def sdk(url: str, passages: list[str]) -> Ask:
    import numpy as np
    from openai import OpenAI

    client = OpenAI(base_url=url)

    def embed(texts: list[str]) -> np.ndarray:
        rows = client.embeddings.create(model="scripted", input=texts).data
        return np.array([row.embedding for row in rows], dtype=np.float32)

    vectors = embed(passages)

    def ask(question: str) -> str:
        best = np.argsort(-np.einsum("ij,j", vectors, embed([question])[0]))[:TOP]  # no BLAS threads to spin
        messages = [{"role": "user", "content": "\n\n".join([*(passages[n] for n in best), question])}]
        chunks = client.chat.completions.create(model="scripted", messages=messages, stream=True)
        return "".join(chunk.choices[0].delta.content or "" for chunk in chunks if chunk.choices)

    return ask


def main(peer: str, url: str, passages: list[str], warm_up: list[str], questions: list[str]) -> float:
    ask = {"LlamaIndex": llama_index, "Haystack": haystack, "the bare SDK": sdk}[peer](url, passages)
    for question in warm_up:
        ask(question)
    began = time.process_time()
    answers = [ask(question) for question in questions]
    assert all(answers)
    return (time.process_time() - began) / len(questions)


if __name__ == "__main__":
    print(json.dumps(main(**json.load(sys.stdin))))
