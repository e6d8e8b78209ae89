import weakref

from content import tasks
from content.local_models.runtime import sentence_encoder
from content.vectors.pending import pending_count


def test_the_worker_lets_go_of_its_embedder_when_nothing_is_pending(write):
    write(title="Gannets", body="They nest on cliffs.")
    before, held = sentence_encoder().embed(["cliffs"]), weakref.ref(sentence_encoder())
    tasks.embed()
    assert (pending_count(), held()) == (0, None)
    assert (sentence_encoder().embed(["cliffs"]) == before).all()


def test_a_vector_does_not_depend_on_the_texts_beside_it():
    texts = ["tide", "harbour wall", "kiln", "A longer sentence about the northern coast.", "rope", "tide"]
    together = sentence_encoder().embed(texts)
    assert [vector.tolist() for vector in together] == [sentence_encoder().embed([text])[0].tolist() for text in texts]
