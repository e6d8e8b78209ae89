import gc
import time
from contextlib import contextmanager
from types import SimpleNamespace


@contextmanager
def processor_time():
    """`with processor_time() as spent:` leaves the block's cost in `spent.seconds`.

    Older objects are frozen meanwhile, as in the server. Otherwise a full collection, which walks all that earlier
    tests left and takes half a second, is charged to whichever block it falls in. The block's own garbage still counts.
    """
    spent = SimpleNamespace()
    gc.freeze()
    started = time.process_time()
    try:
        yield spent
    finally:
        spent.seconds = time.process_time() - started
        gc.unfreeze()
