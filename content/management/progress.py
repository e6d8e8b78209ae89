from rich.console import Console
from rich.progress import Progress

from config.errors import SetupError
from content.vectors.embedder import EmbedderDown
from content.vectors.pending import embed_pending, pending_count


def embed_with_progress() -> int:
    """Embed what is pending, here and now, with a bar on standard error."""
    if not (total := pending_count()):
        return 0
    with Progress(console=Console(stderr=True)) as bar:
        task = bar.add_task(f"Embedding {total} passages", total=total)
        try:
            return embed_pending(lambda done: bar.advance(task, done))
        except EmbedderDown as error:
            raise SetupError(
                f"The text is saved, and the worker will embed it when the embedder is back: {error}"
            ) from error
