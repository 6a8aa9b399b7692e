"""Times a peer as entry-time.js times an entry."""
import statistics
import time


def in_batches(call, wait=lambda: None):
    """Milliseconds for each call: the median of 5 batches, each long enough to hide the `wait` for the device at its end."""

    def batch(count):
        wait()
        start = time.perf_counter()
        for _ in range(count):
            call()
        wait()
        return 1000 * (time.perf_counter() - start) / count

    batch(1)
    count = max(1, min(int(20 / batch(1)), 50))
    return statistics.median(batch(count) for _ in range(5))
