"""Moments that users write, as seconds since the epoch."""

from datetime import UTC, date, datetime, time

_DAY_SECONDS = 24 * 60 * 60


def timestamp(text: str) -> float | None:
    """None unless `text` is a time with a zone. Without one it would differ between a laptop and the server."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    return moment.timestamp() if moment.tzinfo else None


def end_of(text: str) -> float | None:
    """Like `timestamp`, but a date is allowed too, and lasts to the end of that day in UTC."""
    try:
        day = date.fromisoformat(text)
    except ValueError:
        return timestamp(text)
    return datetime.combine(day, time(), UTC).timestamp() + _DAY_SECONDS
