"""The terms of a passage with their BM25 weights, and the terms of a question."""

from collections import Counter

from records.text.words import keywords, languages_writing, stem, terms

BM25_K1, BM25_B = 1.2, 0.75
TYPICAL_TERMS = 35  # chunks are cut to one size, so a constant serves for the mean length
LONGEST_TERM = 60
MOST_QUERY_WORDS = 40


def term_weights(text: str, lang: str) -> dict[str, float]:
    counts = Counter(term for term in terms(text, lang) if len(term) <= LONGEST_TERM)
    length = 1 - BM25_B + BM25_B * counts.total() / TYPICAL_TERMS
    return {term: count * (BM25_K1 + 1) / (count + BM25_K1 * length) for term, count in counts.items()}


def spellings(word: str) -> set[str]:
    """The terms under which a word may be indexed: a passage is stemmed in its own language, not the question's."""
    return {word, *(stem(word, lang) for lang in languages_writing(word))}


def query_terms(query: str, lang: str) -> list[tuple[int, str]]:
    """Each keyword's number, with each of its terms."""
    words = list(dict.fromkeys(keywords(query, lang)))[:MOST_QUERY_WORDS]
    return [(number, term) for number, word in enumerate(words) for term in sorted(spellings(word))]
